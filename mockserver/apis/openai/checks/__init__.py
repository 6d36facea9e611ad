"""The checks that several APIs share."""

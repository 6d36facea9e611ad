"""What travels over HTTP, whichever API it belongs to."""

"""Recorded traffic: reading it, replaying it, recording it and turning it into scripts."""

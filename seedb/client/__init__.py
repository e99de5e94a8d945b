"""Reaches the daemon, and starts, replaces or stops it."""

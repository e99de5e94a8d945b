"""The commands that take data out of a page."""

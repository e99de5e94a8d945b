"""The commands that see a page, act on it and take data from it."""

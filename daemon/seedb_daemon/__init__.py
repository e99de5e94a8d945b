"""The daemon: it holds browsers, tabs and workers between commands. Nothing here is public."""

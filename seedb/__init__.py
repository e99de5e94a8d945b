"""Use the web through your own logged-in Chrome."""

__version__ = "0.1.0"

"""Handlers that join several packages."""

"""Turns words into a request, and a result into text. The CLI and the daemon both run this."""

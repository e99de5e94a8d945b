"""Errors, limits, stored files, folders and settings. It imports nothing, for the launcher's sake."""

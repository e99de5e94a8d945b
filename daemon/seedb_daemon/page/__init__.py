"""Tabs and frames: seeing a page and acting on it."""

"""Tabs, frames, the page model and the scripts that run in a page."""

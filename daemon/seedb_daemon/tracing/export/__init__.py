"""Writes Python from a trace. All recorded text enters the code through `python.literal`."""

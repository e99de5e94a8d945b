"""Turns HTML, PDF and other formats into a document. It is pure, and runs in workers."""

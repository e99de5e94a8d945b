"""Traces: the recorder, and the pure digest, report and export of what it wrote."""

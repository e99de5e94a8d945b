"""Watching agents and stepping in: events, pauses, live pictures, takeover and video."""

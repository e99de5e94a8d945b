"""Small helpers that depend on no other part of the daemon."""

"""What callers and the daemon agree on: one request type for each command, and the framing."""

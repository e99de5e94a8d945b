"""What callers and the daemon agree on: one request type a command, error codes and framing."""

"""The socket, the daemon's lifetime, and the wiring of handlers and interceptors."""

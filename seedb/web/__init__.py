"""HTTP and HTML facts that the SDK and the daemon both need."""

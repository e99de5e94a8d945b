"""The command line. The launcher imports this package, so it imports nothing."""

"""The process that runs one job of user code for the daemon."""

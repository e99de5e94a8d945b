"""What a tab asks of the network: the log, routes, injected scripts and HAR files."""

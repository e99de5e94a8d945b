"""The `read` command: it loads a page, and hands it to an extraction worker."""

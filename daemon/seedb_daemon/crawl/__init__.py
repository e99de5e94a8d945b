"""The `crawl` command."""

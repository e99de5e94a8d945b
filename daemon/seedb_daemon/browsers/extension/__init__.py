"""The user's own browser, reached through the extension."""

"""Cookies: the browser's jar, and the files that other tools keep them in."""

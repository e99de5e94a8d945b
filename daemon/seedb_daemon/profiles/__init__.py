"""Named, separate logins: their settings, and `login`."""

"""Jobs: long commands that keep their progress, and spread over browsers and machines."""

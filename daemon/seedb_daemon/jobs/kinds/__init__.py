"""What each command does for one item of a job."""

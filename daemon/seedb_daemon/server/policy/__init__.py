"""What agents may do on each site, the user's approvals, and the record of what was done."""

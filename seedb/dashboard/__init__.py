"""The dashboard's web server, a client of the daemon. The page's source is in `dashboard/` of a checkout."""

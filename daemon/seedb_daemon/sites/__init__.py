"""Site modules: finding them, reading their signatures, and running them in workers."""

"""One `Browser` interface, its kinds, and the CDP connection under them."""

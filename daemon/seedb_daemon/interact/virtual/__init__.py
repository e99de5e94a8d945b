"""Content that a page draws only in part: grids, long lists, feeds and code editors."""

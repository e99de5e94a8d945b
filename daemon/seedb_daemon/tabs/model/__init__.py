"""One model of the page, shared by snapshots, locators, refs and change reports."""

"""What `import seedb` gives to site modules, scripts and other programs."""

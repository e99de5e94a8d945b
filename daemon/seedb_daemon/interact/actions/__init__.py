"""The commands that send input, and what they check before and after."""

"""The native `seedb` command, and what builds it. None of this is installed as Python."""

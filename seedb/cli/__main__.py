"""How the one-file program starts the Python launcher."""

from seedb.cli.launcher import main

main()

"""`python -m polish_cli`."""

from polish_cli.cli.app import main

main()

"""Lets `python -m pi_companion` run the command."""

from pi_companion.cli import main

main()

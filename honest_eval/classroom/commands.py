"""This package's subcommands of `honest-teach`."""

import argparse


def declare(subcommands: argparse._SubParsersAction) -> None:
    """Add a parser for each, with `run` set to the function that takes its options."""

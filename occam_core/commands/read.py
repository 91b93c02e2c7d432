"""`occam read`: the import summary of a network file."""

import argparse

from occam_core.commands.network import add_network_arguments, load_network
from occam_core.io.network import Network
from occam_core.progress import OnProgress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_network_arguments(parser)


def run(options: argparse.Namespace, progress: OnProgress) -> Network:
    return load_network(options)

"""`occam describe`: a network's features."""

import argparse

from occam_core.commands.network import add_network_arguments, load_network
from occam_core.features.describe import Description, describe
from occam_core.features.table import FEATURES
from occam_core.progress import OnProgress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_network_arguments(parser)
    parser.add_argument(
        "--features",
        nargs="+",
        metavar="NAME",
        help=f"by default, all that suit the network. From: {', '.join(FEATURES)}",
    )


def run(options: argparse.Namespace, progress: OnProgress) -> Description:
    return describe(load_network(options).graph, options.features, progress=progress)

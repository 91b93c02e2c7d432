"""The arguments that name a network and say how to read it, shared by the commands."""

import argparse
from pathlib import Path
from typing import Any

from occam_core.errors import InputError
from occam_core.io.examples import EXAMPLES, load_example
from occam_core.io.network import Network
from occam_core.io.options import OPTIONS, ReadOptions
from occam_core.io.read import import_network


def add_network_arguments(parser: argparse.ArgumentParser) -> None:
    """The file, its node table, and every reading option."""
    parser.add_argument(
        "network", metavar="FILE", help=f"a network file, or an example: {', '.join(EXAMPLES)}"
    )
    parser.add_argument("--nodes", metavar="FILE", help="a table of node attributes")
    add_reading_arguments(parser)


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    """A flag for each reading option."""
    group = parser.add_argument_group("reading the network")
    for name, about in OPTIONS.items():
        if about["kind"] is bool:
            how: dict[str, Any] = {"action": argparse.BooleanOptionalAction}
        else:
            how = {"type": about["kind"], "metavar": "|".join(about["choices"]) or name.upper()}
        flag = "--" + name.replace("_", "-")
        group.add_argument(flag, dest=f"read_{name}", help=about["help"], **how)


def reading_options(options: argparse.Namespace) -> dict[str, Any]:
    """The reading flags that were given, as keywords of `read_network`."""
    given = {name: getattr(options, f"read_{name}") for name in OPTIONS}
    return ReadOptions.checked(**given).chosen()


def load_network(options: argparse.Namespace) -> Network:
    """The network that the arguments name. A file takes precedence over an example."""
    reading = reading_options(options)
    if options.network not in EXAMPLES or Path(options.network).is_file():
        return import_network(options.network, nodes=options.nodes, **reading)
    if reading or options.nodes:
        raise InputError(f"{options.network!r} is an example, so leave the reading options out.")
    return load_example(options.network)

"""The `occam` command: find the subcommand, run it, and print its result."""

import argparse
import atexit
import gc
import json
import os
import sys
from importlib import import_module
from typing import NoReturn

from occam_core.errors import InputError

# Each is a module of `occam_core.commands`, imported only when it is called.
COMMANDS = {
    "read": "what a network file holds, and every change made in reading it",
    "describe": "a network's features",
    "evidence": "which model explains a network, and by how much",
    "simulate": "the features of graphs drawn from a model",
    "elicit": "the broadest priors that meet ranges of features",
    "compare": "which model best reproduces a network's features",
    "cohort": "the same questions for many networks",
    "reproduce": "rerun an experiment of either paper",
    "run": "recompute a saved study",
}
_BETWEEN_FULL_COLLECTIONS = 1000


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


def main(arguments: list[str] | None = None) -> int:
    """Run the command line, and return the exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    # Our own threads fill the cores; BLAS's would only fight them.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # Each full collection, and the one on exit, would search all that the libraries have loaded.
    gc.set_threshold(*gc.get_threshold()[:2], _BETWEEN_FULL_COLLECTIONS)
    atexit.register(gc.freeze)
    try:
        if not arguments or arguments[0].startswith("--server."):
            return import_module("occam_core.ui.launch").launch(arguments)
        _run(arguments)
    except InputError as error:
        print("occam:", " ".join(str(error).splitlines()), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return 0


def _run(arguments: list[str]) -> None:
    parser = _Parser(
        prog="occam",
        description="Which random-graph model explains your network? With no command, opens the "
        "dashboard and passes on Streamlit's --server.* flags.",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    parsers = {
        name: commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        for name, summary in COMMANDS.items()
    }
    if arguments[0] not in parsers:
        parser.parse_args(arguments)
    command = import_module(f"occam_core.commands.{arguments[0]}")
    command.add_arguments(parsers[arguments[0]])
    parsers[arguments[0]].add_argument("--json", action="store_true", help="print JSON")
    options = parser.parse_args(arguments)
    with import_module("occam_core.commands.terminal").progress_bar() as progress:
        result = command.run(options, progress)
    print(json.dumps(result.to_dict(), indent=2, allow_nan=False) if options.json else result)

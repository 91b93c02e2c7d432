"""Options that several commands share: the seed, a report, a cluster."""

import argparse
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from importlib.util import find_spec

from occam_core.errors import InputError
from occam_core.files import write_atomically
from occam_core.report.document import Report, to_html


def add_seed_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, help="the random seed (default: 0)")


def add_report_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--report", metavar="FILE.html", help="also write a self-contained report")


def write_report(options: argparse.Namespace, make_report: Callable[[], Report]) -> None:
    """Write the report, if `--report` asked for one."""
    if options.report:
        write_atomically(options.report, to_html(make_report()).encode())


def add_scheduler_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


@contextmanager
def executor_for(options: argparse.Namespace) -> Iterator[Executor | None]:
    """The cluster that `--scheduler` names, or None for this machine's threads."""
    if not options.scheduler:
        yield None
        return
    if find_spec("distributed") is None:
        raise InputError('--scheduler needs Dask. Install it with pip install ".[cluster]".')
    from distributed import Client

    try:
        client = Client(options.scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {options.scheduler!r}. Check the address."
        ) from error
    with client:
        yield client.get_executor()

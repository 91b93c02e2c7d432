"""Features as users reach them: from a networkx graph, and from a command line started cold."""

import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import igraph as ig
import networkx as nx
import numpy as np
import rustworkx as rx

from benchmarks.panel import PANEL, panel_by
from benchmarks.timing import Row, Table, format_seconds, race, ratio_table, seconds
from occam_core.features.describe import describe

_FROM_NETWORKX: dict[str, Any] = {
    "igraph": lambda graph: ig.Graph(len(graph), list(graph.edges)),
    "rustworkx": rx.networkx_converter,
}


def run() -> Iterator[Table]:
    yield ratio_table(
        "`describe` on a networkx graph: the panel's five features, with the conversion",
        map(_describe, (100, 1000, 3000)),
    )
    with TemporaryDirectory() as folder:
        for n in (100, 10_000):
            nx.write_edgelist(_graph(n), Path(folder) / f"{n}.txt", data=False)
        commands = [
            "--help",
            "describe 100.txt",
            "describe 10000.txt --features " + " ".join(PANEL[2:4]),
            "describe 10000.txt",
        ]
        yield Table(
            "A cold command line, by the wall clock (a file is named for its number of nodes)",
            ["Command", "Time"],
            [[f"`occam {command}`", _cold(command, folder)] for command in commands],
        )


def _graph(n: int) -> nx.Graph:
    return nx.gnm_random_graph(n, 5 * n, seed=1)


def _describe(n: int) -> Row:
    graph = _graph(n)
    return race(
        f"{n:,} nodes",
        partial(describe, graph, PANEL),
        {peer: partial(_convert_and_measure, peer, graph) for peer in _FROM_NETWORKX},
        same=lambda ours, theirs: np.allclose(list(ours.values()), theirs),
        target=2,
    )


def _convert_and_measure(peer: str, graph: nx.Graph) -> tuple[float, ...]:
    return panel_by(peer, _FROM_NETWORKX[peer](graph))


def _cold(command: str, folder: str) -> str:
    arguments = [str(Path(sys.executable).with_name("occam")), *command.split()]
    call = partial(subprocess.run, arguments, cwd=folder, check=True, capture_output=True)
    return format_seconds(seconds(call, clock=time.perf_counter))

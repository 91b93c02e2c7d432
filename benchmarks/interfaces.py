"""Features as users reach them: from a network in memory, and from a command line started cold."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import igraph as ig
import networkx as nx
import numpy as np
import rustworkx as rx
from scipy import sparse

from benchmarks.panel import PANEL, panel_by
from benchmarks.timing import Row, Table, format_seconds, race, ratio_table, seconds
from occam_core.features.describe import describe
from occam_core.io.warm_up import compile_readers


def _upper_pairs(matrix: sparse.csr_array) -> list[tuple[int, int]]:
    rows = np.arange(matrix.shape[0]).repeat(np.diff(matrix.indptr))
    is_upper = rows < matrix.indices
    return [*zip(rows[is_upper].tolist(), matrix.indices[is_upper].tolist(), strict=True)]


def _rustworkx_of(matrix: sparse.csr_array) -> rx.PyGraph:
    graph: rx.PyGraph = rx.PyGraph()
    graph.add_nodes_from(range(matrix.shape[0]))
    graph.add_edges_from_no_data(_upper_pairs(matrix))
    return graph


# How to make each kind of input from a networkx graph, and each peer's quickest way to take it.
_INPUTS: dict[str, tuple[Callable[[nx.Graph], Any], dict[str, Callable[[Any], Any]]]] = {
    "networkx": (
        lambda graph: graph,
        {
            "igraph": lambda graph: ig.Graph(len(graph), list(graph.edges)),
            "rustworkx": rx.networkx_converter,
        },
    ),
    "NumPy": (
        nx.to_numpy_array,
        {
            "igraph": lambda matrix: ig.Graph(len(matrix), np.argwhere(np.triu(matrix)).tolist()),
            "rustworkx": rx.PyGraph.from_adjacency_matrix,
        },
    ),
    "Sparse": (
        nx.to_scipy_sparse_array,
        {
            "igraph": lambda matrix: ig.Graph(matrix.shape[0], _upper_pairs(matrix)),
            "rustworkx": _rustworkx_of,
        },
    ),
}


def run() -> Iterator[Table]:
    # Small inputs are interpreted until they add up, and the tables are of compiled kernels.
    compile_readers()
    yield ratio_table(
        "`describe` on a network in memory: the panel's five features, with the conversion",
        (_describe(kind, n) for kind in _INPUTS for n in (20, 100, 1000)),
    )
    with TemporaryDirectory() as folder:
        for n in (100, 10_000):
            nx.write_edgelist(_graph(n), Path(folder) / f"{n}.txt", data=False)
        commands = [
            "--help",
            "read 100.txt",
            "read 10000.txt",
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


def _describe(kind: str, n: int) -> Row:
    make, converters = _INPUTS[kind]
    network = make(_graph(n))

    def by(peer: str) -> tuple[float, ...]:
        return panel_by(peer, converters[peer](network))

    return race(
        f"{kind}, {n:,} nodes",
        partial(describe, network, PANEL),
        {peer: partial(by, peer) for peer in converters},
        same=lambda ours, theirs: np.allclose(list(ours.values()), theirs),
        target=2,
    )


def _cold(command: str, folder: str) -> str:
    arguments = [str(Path(sys.executable).with_name("occam")), *command.split()]
    call = partial(subprocess.run, arguments, cwd=folder, check=True, capture_output=True)
    return format_seconds(seconds(call, clock=time.perf_counter))

"""Reading edge lists, beside the peers; and how the cost grows with the file."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import igraph
import networkit
import networkx as nx
import numpy as np
import pandas as pd
import rustworkx

from benchmarks.timing import Table, format_seconds, race, ratio_table
from occam_core.io.read import read_network

# A fresh process, so that the peak is this file's alone. VmHWM is Linux's peak resident memory.
# Kernels, and the libraries that the first file needs, are loaded beforehand.
_MEASURE = """
import ctypes, re, sys, time, timeit
from pathlib import Path
import pyarrow
from occam_core import read_network
from occam_core.io.warm_up import compile_readers

def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1]) / 1000

compile_readers()
read_network(sys.argv[1])
for path in sys.argv[1:]:
    pyarrow.default_memory_pool().release_unused()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before = peak()
    seconds = min(timeit.repeat(lambda: read_network(path), "gc.enable()", time.process_time, 2, 1))
    print(seconds, peak() - before)
"""


def _write(path: Path, n_edges: int, *, named: bool = False) -> Path:
    """Random pairs among a tenth as many nodes; `named` gives text names and weights."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(n_edges // 10, size=(n_edges, 2)))
    if named:
        frame = ("gene_" + frame.astype(str)).assign(
            weight=random.uniform(0.1, 1, n_edges).round(4)
        )
    frame.to_csv(path, sep=" ", header=False, index=False)
    return path


def run() -> Iterator[Table]:
    networkit.setNumberOfThreads(1)
    with TemporaryDirectory() as name:
        folder = Path(name)
        plain = str(_write(folder / "plain.txt", 10**6))
        named = str(_write(folder / "named.txt", 10**6, named=True))

        def simple(graph: networkit.Graph) -> networkit.Graph:
            graph.removeSelfLoops()
            return graph

        def by_networkit() -> networkit.Graph:
            return networkit.graphio.EdgeListReader(" ", 0).read(plain)

        def by_rustworkx() -> rustworkx.PyGraph:
            return rustworkx.PyGraph.read_edge_list(plain)

        rows = [
            race(
                "Numbered nodes; peers may keep repeats and self-loops",
                lambda: read_network(plain).n_nodes,
                {
                    "igraph": lambda: igraph.Graph.Read_Edgelist(plain, False).vcount(),
                    "rustworkx": lambda: len(by_rustworkx()),
                    "NetworKit": lambda: by_networkit().numberOfNodes(),
                },
                same=int.__eq__,
                target=2,
            ),
            race(
                "Numbered nodes, to a simple graph",
                lambda: read_network(plain).n_edges,
                {
                    "igraph": lambda: igraph.Graph.Read_Edgelist(plain, False).simplify().ecount(),
                    "rustworkx": lambda: _simplified(by_rustworkx()).num_edges(),
                    "NetworKit": lambda: simple(by_networkit()).numberOfEdges(),
                },
                same=int.__eq__,
                target=2,
            ),
            race(
                "Named nodes with weights, to a simple graph",
                lambda: read_network(named).n_edges,
                {
                    "igraph": lambda: (
                        igraph.Graph.Read_Ncol(named, directed=False).simplify().ecount()
                    )
                },
                same=int.__eq__,
                target=2,
            ),
            race(
                "Numbered nodes",
                lambda: read_network(plain).n_nodes,
                {"networkx": lambda: len(nx.read_edgelist(plain))},
                same=int.__eq__,
                target=5,
            ),
        ]
        yield ratio_table("Reading a million edges", rows)
        if sys.platform == "linux":
            sizes = [10**5, 10**6, 10**7]
            costs = fresh_costs([_write(folder / f"{size}.txt", size) for size in sizes])
            lines = [
                [f"{size:,}", f"{size // 10:,}", format_seconds(seconds), f"{megabytes:,.0f} MB"]
                for size, (seconds, megabytes) in zip(sizes, costs, strict=True)
            ]
            yield Table("Reading larger files", ["Edges", "Nodes", "Time", "Peak memory"], lines)


def _simplified(graph: rustworkx.PyGraph) -> rustworkx.PyGraph:
    """Its reader cannot merge repeats, but a graph that allows none can be filled from it."""
    simple: rustworkx.PyGraph = rustworkx.PyGraph(multigraph=False)
    simple.extend_from_edge_list([(i, j) for i, j in graph.edge_list() if i != j])
    return simple


def fresh_costs(paths: Sequence[Path]) -> list[tuple[float, ...]]:
    """The seconds and the peak megabytes that reading each file takes. Linux only."""
    output = subprocess.check_output([sys.executable, "-c", _MEASURE, *paths], text=True)
    return [tuple(map(float, line.split())) for line in output.splitlines()]

"""Reading edge lists, beside the peers; and how the cost grows with the file."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import rustworkx

from benchmarks.timing import Table, format_seconds, race, ratio_table
from occam_core.io.read import read_network

# A fresh process, so that the peak is this file's alone. VmHWM is Linux's peak resident memory.
_MEASURE = """
import re, sys, time
from pathlib import Path
from occam_core import read_network

def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1]) / 1000

read_network(("first.csv", b"a,b"))
before, start = peak(), time.process_time()
read_network(sys.argv[1])
print(time.process_time() - start, peak() - before)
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
    with TemporaryDirectory() as name:
        folder = Path(name)
        plain = _write(folder / "plain.txt", 10**6)
        named = _write(folder / "named.txt", 10**6, named=True)
        yield ratio_table(
            "Reading a million edges",
            [
                race(
                    "Numbered nodes",
                    lambda: read_network(plain).n_nodes,
                    {"networkx": lambda: len(nx.read_edgelist(plain))},
                    same=int.__eq__,
                    target=5,
                ),
                race(
                    "Named nodes, with weights",
                    lambda: read_network(named).n_nodes,
                    {"networkx": lambda: len(nx.read_weighted_edgelist(named))},
                    same=int.__eq__,
                    target=5,
                ),
                race(
                    "Named nodes, with weights",
                    lambda: read_network(named).n_nodes,
                    {"igraph": lambda: igraph.Graph.Read_Ncol(str(named)).simplify().vcount()},
                    same=int.__eq__,
                    target=2,
                ),
                # It takes whole numbers only, and leaves repeats and self-loops in.
                race(
                    "Numbered nodes",
                    lambda: read_network(plain).n_nodes,
                    {"rustworkx": lambda: len(rustworkx.PyGraph.read_edge_list(str(plain)))},
                    same=int.__eq__,
                    target=2,
                ),
            ],
        )
        if sys.platform == "linux":
            rows = [
                _cost(_write(folder / "sized.txt", 10**power), 10**power) for power in (5, 6, 7)
            ]
            yield Table("Reading larger files", ["Edges", "Nodes", "Time", "Peak memory"], rows)


def _cost(path: Path, n_edges: int) -> list[str]:
    output = subprocess.check_output([sys.executable, "-c", _MEASURE, path], text=True)
    seconds, megabytes = map(float, output.split())
    return [f"{n_edges:,}", f"{n_edges // 10:,}", format_seconds(seconds), f"{megabytes:,.0f} MB"]

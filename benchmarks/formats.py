"""Every format beside the peers that read it; and its time and memory at ten times the size.

Each side goes from a path to its own weighted graph. Where no graph library reads a format, the
peer is the usual reader of its tables or matrices, followed by the quickest way into a graph.
"""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import igraph as ig
import networkit as nk
import networkx as nx
import numpy as np
import pandas as pd
import rustworkx as rx
import scipy.io
from scipy import sparse

from benchmarks.reading import fresh_costs
from benchmarks.samples import WRITERS, Sample
from benchmarks.timing import Call, Row, Table, format_ratio, format_seconds, race, timed
from occam_core.graph import Graph
from occam_core.io.read import read_network
from occam_core.io.warm_up import compile_readers

_TARGET = 2


def _from_matrix(matrix: Any) -> nk.Graph:
    upper = sparse.triu(matrix)
    ends = tuple(end.astype(np.uint64) for end in upper.coords)
    return nk.GraphFromCoo((upper.data, ends), n=matrix.shape[0], weighted=True)


def _from_frame(frame: pd.DataFrame) -> nk.Graph:
    codes, names = pd.factorize(pd.concat([frame.iloc[:, 0], frame.iloc[:, 1]]))
    ends = tuple(codes.astype(np.uint64).reshape(2, -1))
    weights = frame["weight"].to_numpy(copy=True) if "weight" in frame else np.ones(len(frame))
    return nk.GraphFromCoo((weights, ends), n=len(names), weighted=True)


def _from_dense(matrix: np.ndarray) -> rx.PyGraph:
    return rx.PyGraph.from_adjacency_matrix(matrix)


_FORMATS: dict[str, tuple[str, dict[str, Callable[[str], Any]]]] = {
    "edges.txt": (
        "Numbered edges",
        {
            "igraph": lambda path: ig.Graph.Read_Ncol(path, directed=False),
            "rustworkx": rx.PyGraph.read_edge_list,
            "NetworKit": lambda path: nk.graphio.EdgeListReader(" ", 0).read(path),
        },
    ),
    "edges.csv": (
        "CSV, quoted names",
        {"pandas + NetworKit": lambda path: _from_frame(pd.read_csv(path))},
    ),
    "edges.sif": (
        "SIF",
        {
            "pandas + NetworKit": lambda path: _from_frame(
                pd.read_csv(path, sep=" ", header=None, usecols=[0, 2])
            )
        },
    ),
    "edges.xlsx": (
        "Excel",
        {"calamine + NetworKit": lambda path: _from_frame(pd.read_excel(path, engine="calamine"))},
    ),
    "graph.graphml": (
        "GraphML",
        {"igraph": ig.Graph.Read_GraphML, "rustworkx": lambda path: rx.read_graphml(path)[0]},
    ),
    "graph.gexf": ("GEXF", {"networkx": nx.read_gexf}),
    "graph.gml": (
        "GML",
        {
            "igraph": ig.Graph.Read_GML,
            "NetworKit (drops weights and labels)": lambda p: nk.graphio.GMLGraphReader().read(p),
        },
    ),
    "graph.net": ("Pajek", {"igraph": ig.Graph.Read_Pajek}),
    "graph.dl": ("UCINET DL", {"igraph": lambda path: ig.Graph.Read_DL(path, directed=False)}),
    "graph.json": (
        "Node-link JSON",
        {
            "networkx": lambda path: nx.node_link_graph(
                json.loads(Path(path).read_text()), edges="links"
            ),
            "rustworkx (drops weights)": rx.from_node_link_json_file,
        },
    ),
    "sparse.mtx": (
        "Matrix Market",
        {
            "SciPy + NetworKit": lambda path: _from_matrix(scipy.io.mmread(path, spmatrix=False)),
            "rustworkx": rx.read_matrix_market_file,
        },
    ),
    "sparse.npz": (
        "Sparse .npz",
        {"SciPy + NetworKit": lambda path: _from_matrix(sparse.load_npz(path))},
    ),
    "sparse.mat": (
        "Sparse .mat",
        {"SciPy + NetworKit": lambda p: _from_matrix(scipy.io.loadmat(p, spmatrix=False)["A"])},
    ),
    "dense.csv": (
        "CSV matrix",
        {"NumPy + rustworkx": lambda path: _from_dense(np.loadtxt(path, delimiter=","))},
    ),
    "dense.npy": ("Dense .npy", {"NumPy + rustworkx": lambda path: _from_dense(np.load(path))}),
}


def run() -> Iterator[Table]:
    nk.setNumberOfThreads(1)
    compile_readers()
    with TemporaryDirectory() as name:
        folder = Path(name)
        yield Table(
            f"Each format, at 100,000 weighted edges (target {_TARGET}×)",
            ["Format", "Occam", "Peers", "Ratio", "At 1,000 edges"],
            [_races(file, folder) for file in _FORMATS],
        )
        if sys.platform == "linux":
            yield Table(
                "Each format's time and memory, and their growth from a tenth of the edges",
                ["Format", "Edges", "File", "Time", "Peak memory", "Time grew", "Memory grew"],
                _growth(folder),
            )


@cache
def _sample(n_edges: int, is_dense: bool) -> Sample:
    """A mean degree of 20; or a tenth of all pairs, for dense matrices."""
    return Sample.random(int((20 * n_edges) ** 0.5) if is_dense else n_edges // 10, n_edges)


def _written(file: str, n_edges: int, folder: Path) -> Path:
    path = folder / f"{n_edges}-{file}"
    WRITERS[file](_sample(n_edges, file.startswith("dense")), path)
    return path


def _races(file: str, folder: Path) -> list[str]:
    small, large = (_race(file, _written(file, size, folder)) for size in (10**3, 10**5))
    peers = (f"{name} {format_seconds(own)}" for name, own in large.peers.items())
    ratios = (format_ratio(row.ratio, _TARGET) for row in (large, small))
    return [large.work, format_seconds(large.ours), ", ".join(peers), *ratios]


def _race(file: str, path: Path) -> Row:
    label, peers = _FORMATS[file]
    ours = partial(read_network, path)
    theirs: dict[str, Call] = {name: partial(read, str(path)) for name, read in peers.items()}
    row = race(label, ours, theirs, same=_is_same)
    return replace(row, ours=timed(ours, clock=_with_children)[0]) if file == "sparse.mat" else row


def _with_children() -> float:
    """The CPU time of this process and of those it started, as it does for a MATLAB file."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def _is_same(ours: Graph, theirs: Any) -> bool:
    """The same degrees, and the same weights where both kept them. Nodes may differ in order."""
    if isinstance(theirs, ig.Graph):
        rows = [(*edge.tuple, edge["weight"]) for edge in theirs.es]
    elif isinstance(theirs, nx.Graph):
        rows = list(theirs.edges(data="weight"))
    elif isinstance(theirs, nk.Graph):
        rows = list(theirs.iterEdgesWeights())
    else:
        rows = [(i, j, _weight(value)) for i, j, value in theirs.weighted_edge_list()]
    edges = {frozenset((i, j)): float(weight) for i, j, weight in rows}
    degrees = np.unique_counts([end for edge in edges for end in edge]).counts
    weights = sorted(edges.values())
    return sorted(degrees) == sorted(ours.degrees[ours.degrees > 0]) and (
        set(weights) == {1} or np.allclose(weights, np.sort(np.asarray(ours.weights)))
    )


def _weight(value: Any) -> Any:
    return value["weight"] if isinstance(value, dict) else value or 1


def _growth(folder: Path) -> list[list[str]]:
    sizes = {file: 30_000 if file == "edges.xlsx" else 300_000 for file in _FORMATS}
    del sizes["sparse.mat"]  # Its second process would go uncounted.
    # The smallest of each format loads the libraries.
    paths = [_written(file, n, folder) for file, m in sizes.items() for n in (1000, m // 10, m)]
    costs, rows = fresh_costs(paths), []
    for file, path, (less_time, memory), (more_time, more_memory) in zip(
        sizes, paths[2::3], costs[1::3], costs[2::3], strict=True
    ):
        amounts = [f"{sizes[file]:,}", f"{path.stat().st_size / 1e6:,.0f} MB"]
        amounts += [format_seconds(more_time), f"{more_memory:,.0f} MB"]
        factors = [f"{more_time / less_time:.0f}×", f"{more_memory / memory:.0f}×"]
        rows.append([_FORMATS[file][0], *amounts, *factors])
    return rows

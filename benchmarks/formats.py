"""Every format beside the peers that read it; and its time and memory at ten times the size.

Each side goes from a path to its own weighted graph. Where no graph library reads a format, the
peer is the usual reader of its tables or matrices, followed by the quickest way into a graph.
"""

import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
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
from benchmarks.timing import Row, Table, format_ratio, format_seconds, race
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
    races, costs = [], []
    with TemporaryDirectory() as folder:
        samples = {size: _samples(size) for size in (10**3, 10**5, 10**6)}
        for file, (label, _) in _FORMATS.items():
            paths = []
            for size, (thin, dense) in samples.items():
                paths.append(Path(folder) / f"{size}-{file}")
                WRITERS[file](dense if file.startswith("dense") else thin, paths[-1])
            small, large = _race(file, paths[0]), _race(file, paths[1])
            peers = (f"{name} {format_seconds(time)}" for name, time in large.peers.items())
            ratios = (format_ratio(row.ratio, _TARGET) for row in (large, small))
            races.append([label, format_seconds(large.ours), ", ".join(peers), *ratios])
            if sys.platform == "linux":
                costs.append([label, *_growth(*paths[1:])])
            for path in paths:
                path.unlink()
    header = ["Format", "Occam", "Peers", "Ratio", "At 1,000 edges"]
    yield Table(f"Each format, at 100,000 weighted edges (target {_TARGET}×)", header, races)
    header = ["Format", "File", "Time", "Peak memory", "Time grew", "Memory grew"]
    yield Table("Each format at a million edges, and its growth from 100,000", header, costs)


def _samples(n_edges: int) -> tuple[Sample, Sample]:
    """One with a mean degree of 20, and one with a tenth of all pairs, for dense matrices."""
    return Sample.random(n_edges // 10, n_edges), Sample.random(int((20 * n_edges) ** 0.5), n_edges)


def _race(file: str, path: Path) -> Row:
    label, peers = _FORMATS[file]
    return race(
        label,
        partial(read_network, path),
        {name: partial(read, str(path)) for name, read in peers.items()},
        same=_is_same,
    )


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


def _growth(path: Path, larger: Path) -> list[str]:
    (time, memory), (more_time, more_memory) = fresh_costs([path, larger])
    return [
        f"{larger.stat().st_size / 1e6:,.0f} MB",
        format_seconds(more_time),
        f"{more_memory:,.0f} MB",
        f"{more_time / time:.0f}×",
        f"{more_memory / memory:.0f}×",
    ]

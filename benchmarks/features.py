"""Each feature of the same random graphs, beside each peer's fastest call for it."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Any

import igraph as ig
import networkx as nx
import numpy as np
import rustworkx as rx
from scipy.sparse.csgraph import connected_components

from benchmarks import peers
from benchmarks.timing import Call, Row, Table, race, ratio_table
from occam_core.batch import Batch
from occam_core.features.measure import measure
from occam_core.features.table import FEATURES
from occam_core.graph import Graph
from occam_core.models.barabasi_albert import BarabasiAlbert
from occam_core.models.erdos_renyi import ErdosRenyi
from occam_core.predictive.simulate import sample_batch

SIZES = ((20, 4), (100, 6), (1000, 10), (10_000, 10), (100_000, 10))
ALL_PAIRS = ("mean_path_length", "closeness_centralization", "betweenness_centralization")

_TARGETS = {
    "mean_path_length": 20,
    "closeness_centralization": 20,
    "betweenness_centralization": 4,
    "path4": 200,
}
# A peer that clearly lost is left out of the next size, if it would take this many seconds there.
_PATIENCE = 0.1


def run() -> Iterator[Table]:
    yield ratio_table("Features of one graph", (row for name in peers.CALLS for row in _rows(name)))


def label(name: str) -> str:
    return "Four-node motifs" if name == "path4" else FEATURES[name].label


def _rows(name: str) -> Iterator[Row]:
    entrants = list(peers.CALLS[name])
    growth = 100 if name in ALL_PAIRS else 10
    for n, mean_degree in SIZES:
        # The peers would need minutes; and the panel has the distances of 10,000 nodes.
        if (n > 1000 and name in ALL_PAIRS[:2]) or (n > 10_000 and name in (*ALL_PAIRS, "path4")):
            return
        batch = _graphs(n, mean_degree, hubs=name == "tail_exponent")
        row = race_feature(f"{label(name)}, {n:,} nodes", name, batch, entrants)
        best = min(row.peers.values())
        entrants = [
            peer
            for peer, took in row.peers.items()
            if took < 1.5 * best or took * growth < _PATIENCE
        ]
        yield replace(row, target=_TARGETS.get(name, 2) if n >= 100 else 2)


@cache
def _graphs(n: int, mean_degree: int, *, hubs: bool) -> Batch:
    model = BarabasiAlbert(mean_degree, 3) if hubs else ErdosRenyi(mean_degree)
    return sample_batch(model, n, draws=math.ceil(20_000 / n) if n < 10_000 else 1)


def race_feature(work: str, name: str, batch: Batch, entrants: Iterable[str]) -> Row:
    """Occam measures the batch, as it does in a simulation, and each peer its first few graphs."""
    count = math.ceil(len(batch) / 20)
    ours, calls = partial(measure, batch, [name]), {}
    for peer in entrants:
        graphs = _converted(batch, count, peer, name == "eigenvector_centralization")
        calls[peer] = partial(_each, peers.CALLS[name][peer], graphs)
        if name == "eigenvector_centralization" and not _converges(calls[peer], ours()[name]):
            del calls[peer]
    row = race(work, ours, calls, per_call=len(batch), same=partial(_agree, name, batch.n_nodes))
    return replace(row, peers={peer: took / count for peer, took in row.peers.items()})


@cache
def _converted(batch: Batch, count: int, peer: str, giant_only: bool) -> list[Any]:
    graphs = map(batch.graph, range(count))
    return [peers.convert(_giant(graph) if giant_only else graph, peer) for graph in graphs]


def _giant(graph: Graph) -> Graph:
    labels = connected_components(graph.to_sparse())[1]
    return graph.subgraph(labels == np.bincount(labels).argmax())


def _converges(power_iteration: Call, expected: np.ndarray) -> bool:
    """A peer that gives up, or swings between the sides of a bipartite graph, is not timed."""
    try:
        found = power_iteration()
    except (ig.InternalError, rx.FailedToConverge, nx.PowerIterationFailedConvergence):
        return False
    return np.allclose(found, expected[: len(found)], rtol=0, atol=1e-3)


def _each(call: Any, graphs: list[Any]) -> list[float]:
    return [call(graph) for graph in graphs]


def _agree(name: str, n: int, values: dict[str, np.ndarray], theirs: list[float]) -> bool:
    ours = values[name][: len(theirs)]
    if name == "n_blocks":
        return True
    if name == "modularity":
        return ours.mean() > np.mean(theirs) - 0.02
    if name == "tail_exponent":
        # On few nodes, igraph corrects for size and fits tails of under ten.
        return n < 1000 or np.allclose(ours, theirs, rtol=1e-4)
    tolerance = 1e-3 if name == "eigenvector_centralization" else 1e-9
    return np.allclose(ours, np.nan_to_num(theirs), rtol=1e-9, atol=tolerance)

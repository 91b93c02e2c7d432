"""One draw of a simulation: an Erdős–Rényi graph, and five of its features."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import igraph as ig
import networkit as nk
import networkx as nx
import numpy as np
import rustworkx as rx

from benchmarks import peers
from benchmarks.timing import Row, Table, race, ratio_table
from occam_core.models.erdos_renyi import ErdosRenyi
from occam_core.predictive.simulate import prior_predictive, sample_graph

PANEL = ("degree_entropy", "degree_centralization", "transitivity", "mean_path_length", "diameter")

_GENERATORS: dict[str, Callable[[int, float], Any]] = {
    "igraph": ig.Graph.Erdos_Renyi,
    "rustworkx": rx.undirected_gnp_random_graph,
    "NetworKit": lambda n, p: nk.generators.ErdosRenyiGenerator(n, p).generate(),
    "networkx": nx.fast_gnp_random_graph,
}


def run() -> Iterator[Table]:
    everyone = list(_GENERATORS)
    rows = [
        _row(20, 4, 2000, 2, everyone),
        _row(100, 6, 2000, 20, everyone),
        _row(1000, 10, 200, 50, everyone),
        # The others hold all the distances at once, and here are over twice as slow as igraph.
        _row(10_000, 10, 4, 80, ["igraph"]),
    ]
    yield ratio_table("The panel: draw a graph, and measure five features", rows)


def _row(n: int, mean_degree: int, draws: int, target: float, names: list[str]) -> Row:
    model = ErdosRenyi(mean_degree)
    with ThreadPoolExecutor(1) as one_thread:
        ours = partial(prior_predictive, model, n, None, PANEL, draws, 0, one_thread)
        calls = {peer: partial(_draw_and_measure, peer, n, mean_degree / (n - 1)) for peer in names}
        row = race(f"{n:,} nodes", ours, calls, per_call=draws, target=target)
        first = [column[0] for column in ours().features.values()]
    # Each side drew its own graphs, so the values are checked on the first of Occam's.
    for peer in names:
        theirs = panel_by(peer, peers.convert(sample_graph(model, n), peer))
        np.testing.assert_allclose(first, theirs, rtol=1e-9, err_msg=peer)
    return row


def _draw_and_measure(peer: str, n: int, p: float) -> tuple[float, ...]:
    return panel_by(peer, _GENERATORS[peer](n, p))


def panel_by(peer: str, graph: Any) -> tuple[float, ...]:
    """The values of `PANEL`, for a graph in a peer's own type."""
    degrees, counts = peers.DEGREES[peer](graph), peers.DISTANCE_COUNTS[peer](graph)
    n = len(degrees)
    return (
        peers.entropy(degrees),
        (n * max(degrees) - sum(degrees)) / ((n - 1) * (n - 2)),
        peers.CALLS["transitivity"][peer](graph),
        peers.mean_distance(counts),
        len(counts) - 1,
    )

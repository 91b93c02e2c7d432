"""One graph from each model, beside each peer's fastest call for the same model.

Occam's time includes drawing the parameters and building the adjacency lists, in batches as a
simulation makes them. Graphs are random, so the two sides are checked by their mean edge counts.
"""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import igraph as ig
import networkit as nk
import networkx as nx
import numpy as np
import rustworkx as rx

from benchmarks.timing import (
    Call,
    Row,
    Table,
    format_ratio,
    format_seconds,
    race,
)
from occam_core.models.barabasi_albert import BarabasiAlbert
from occam_core.models.batching import longest_batch
from occam_core.models.block_model import BlockModel
from occam_core.models.degree_corrected import DegreeCorrectedBlockModel
from occam_core.models.erdos_renyi import ErdosRenyi
from occam_core.models.geometric import RandomGeometric
from occam_core.models.holme_kim import HolmeKim
from occam_core.models.model import Model
from occam_core.models.size import Size
from occam_core.models.watts_strogatz import WattsStrogatz
from occam_core.predictive.simulate import sample_batch

SIZES = ((20, 4), (100, 6), (1000, 10), (10_000, 10), (100_000, 10), (400, 100))
_EDGE_COUNTS = ("ecount", "num_edges", "numberOfEdges", "number_of_edges")
_QUADRATIC_IN_RUSTWORKX = ("SBM", "RGG")
_BLOCKS, _MIXING, _REWIRING, _SPREAD = 4, 0.2, 0.1, 0.7


def run() -> Iterator[Table]:
    # igraph's own generator is much quicker than its default, which calls Python's.
    ig.set_random_number_generator(None)
    nk.setNumberOfThreads(1)
    columns = {f"{n:,} nodes, degree {k}": list(_rows(n, k)) for n, k in SIZES}
    lines = [
        [rows[0].work, *map(_cell, rows), f"{rows[0].target:g}×"]
        for rows in zip(*columns.values(), strict=True)
    ]
    title = "Drawing one graph: Occam's time, and its speed over the fastest peer"
    yield Table(title, ["Model", *columns, "Target"], lines)


def _cell(row: Row) -> str:
    return f"{format_seconds(row.ours)}, {format_ratio(row.ratio, row.target)} {row.fastest_peer}"


def _rows(n: int, degree: int) -> Iterator[Row]:
    p, m = degree / (n - 1), degree // 2
    row = partial(_row, n)
    yield row(
        "ER",
        ErdosRenyi(degree),
        igraph=lambda: ig.Graph.Erdos_Renyi(n, p),
        rustworkx=lambda: rx.undirected_gnp_random_graph(n, p),
        NetworKit=nk.generators.ErdosRenyiGenerator(n, p).generate,
    )
    yield row(
        "ER, exact count",
        ErdosRenyi(),
        n_edges=n * m,
        igraph=lambda: ig.Graph.Erdos_Renyi(n, m=n * m),
        rustworkx=lambda: rx.undirected_gnm_random_graph(n, n * m),
    )
    sizes = [n // _BLOCKS] * _BLOCKS
    within, between = degree * (1 - _MIXING) / (sizes[0] - 1), degree * _MIXING / (n - sizes[0])
    matrix = np.where(np.eye(_BLOCKS), within, between)
    listed = matrix.tolist()
    yield row(
        "SBM",
        BlockModel(_BLOCKS, degree, _MIXING),
        target=4,
        igraph=lambda: ig.Graph.SBM(listed, sizes),
        rustworkx=lambda: rx.undirected_sbm_random_graph(sizes, matrix, False),
    )
    yield row(
        "BA",
        BarabasiAlbert(degree, 3),
        target=4,
        igraph=lambda: ig.Graph.Barabasi(n, m, outpref=True, implementation="bag"),
        rustworkx=lambda: rx.barabasi_albert_graph(n, m),
        NetworKit=nk.generators.BarabasiAlbertGenerator(m, n).generate,
    )
    yield row(
        "WS",
        WattsStrogatz(degree, _REWIRING),
        igraph=lambda: ig.Graph.Watts_Strogatz(1, n, m, _REWIRING / 2),
        NetworKit=nk.generators.WattsStrogatzGenerator(n, m, _REWIRING).generate,
    )
    yield row(
        "HK",
        HolmeKim(degree, 3, 0.5),
        networkx=lambda: nx.powerlaw_cluster_graph(n, m, 0.5),
    )
    radius = math.sqrt(p / math.pi)
    yield row(
        "RGG",
        RandomGeometric(degree),
        igraph=lambda: ig.Graph.GRG(n, radius, torus=True),
        rustworkx=lambda: rx.random_geometric_graph(n, radius),
    )
    # No peer has blocks with activities; these draw one block, from activities drawn beforehand.
    activity = np.random.default_rng(0).lognormal(0, _SPREAD, n)
    degrees = activity * degree / activity.mean()
    # igraph's form loses the ties that would repeat, which on small graphs are many.
    raised = degrees * (1 + 2 * degree / n)
    yield row(
        "DCSBM, one block",
        DegreeCorrectedBlockModel(1, degree, degree_spread=_SPREAD),
        igraph=partial(ig.Graph.Chung_Lu, raised.tolist(), loops=False, variant="nr"),
        NetworKit=nk.generators.ChungLuGenerator([round(d) for d in degrees.tolist()]).generate,
    )


def _row(
    n: int,
    name: str,
    model: Model,
    n_edges: int | None = None,
    target: float = 2,
    **peers: Call,
) -> Row:
    draws = longest_batch(model, Size.of(n, n_edges), ["edges"])
    if n > 10_000 and name in _QUADRATIC_IN_RUSTWORKX:
        del peers["rustworkx"]
    ours = partial(sample_batch, model, n, n_edges, draws)
    edges = len(ours().indices) / 2 / draws
    for peer, call in peers.items():
        theirs = np.mean([_n_edges(call()) for _ in range(math.ceil(2000 / n))])
        if not math.isclose(edges, theirs, rel_tol=0.3):
            raise AssertionError(f"{name}: Occam drew {edges} edges a graph, and {peer} {theirs}.")
    return race(name, ours, peers, per_call=draws, target=target)


def _n_edges(graph: Any) -> int:
    return next(filter(None, (getattr(graph, name, None) for name in _EDGE_COUNTS)))()

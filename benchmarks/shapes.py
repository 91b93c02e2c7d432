"""Each feature on graphs unlike the random ones: no peer may be faster on any of them."""

import math
from collections.abc import Callable, Iterator

import networkx as nx
import numpy as np

from benchmarks import peers
from benchmarks.features import label, race_feature
from benchmarks.timing import NETWORKS, Row, Table, format_ratio
from occam_core.batch import Batch
from occam_core.features.measure import measure
from occam_core.features.table import MOTIFS
from occam_core.graph import Graph
from occam_core.io.convert import as_graph
from occam_core.io.read import read_network

N_NODES = 1600
SHAPES: dict[str, Callable[[int], nx.Graph]] = {
    "Ring": nx.cycle_graph,
    "Tree": lambda n: nx.random_labeled_tree(n, seed=1),
    "Lattice": lambda n: nx.grid_2d_graph(math.isqrt(n), math.isqrt(n)),
    "Fragments": lambda n: nx.gnm_random_graph(n, n // 2, seed=1),
    "Hubs": lambda n: nx.barabasi_albert_graph(n, 3, seed=1),
    "Small world": lambda n: nx.watts_strogatz_graph(n, 10, 0.1, seed=1),
    "Dense": lambda n: nx.gnp_random_graph(n // 10, 0.5, seed=1),
}
# igraph visits every four-node subgraph, at about 50 ns each.
_MOST_SUBGRAPHS = 1e7
_COPIES = 8
_REAL = ("polbooks.gml", "email-Eu-core.txt", "netscience.mtx", "YeastS.net")


def run() -> Iterator[Table]:
    yield _table(
        f"Speed over the fastest peer, by shape ({N_NODES:,} nodes; dense: {N_NODES // 10})",
        {shape: _copies(as_graph(build(N_NODES))) for shape, build in SHAPES.items()},
    )
    if NETWORKS.is_dir():
        graphs = {name: as_graph(read_network(NETWORKS / name)) for name in _REAL}
        yield _table(
            "Speed over the fastest peer, on real networks",
            {f"`{name}` ({g.n_nodes:,} nodes)": _copies(g) for name, g in graphs.items()},
        )


def _table(title: str, batches: dict[str, Batch]) -> Table:
    lines = []
    for name in peers.CALLS:
        # No peer fits a tail as Occam does where the degrees have none.
        if name != "tail_exponent":
            rows = (_row(shape, name, batch) for shape, batch in batches.items())
            lines.append([label(name), *(format_ratio(r.ratio, 1) if r else "–" for r in rows)])
    return Table(title, ["Feature", *batches], lines)


def _copies(graph: Graph) -> Batch:
    """A small batch, so that a call's own few microseconds do not decide the quickest rows."""
    one = Batch.of(graph)
    starts = np.arange(_COPIES, dtype=np.uint32)[:, None] * len(one.indices)
    return Batch(one.indptr + starts, np.tile(one.indices, _COPIES))


def _row(shape: str, name: str, batch: Batch) -> Row | None:
    entrants = [peer for peer in peers.CALLS[name] if peer != "networkx"]
    if name in MOTIFS and sum(v[0] for v in measure(batch, MOTIFS).values()) > _MOST_SUBGRAPHS:
        return None
    return race_feature(f"{label(name)}, {shape}", name, batch, entrants)

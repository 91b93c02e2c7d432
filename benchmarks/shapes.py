"""Each feature on graphs unlike the random ones: no peer may be faster on any of them."""

import math
import operator
from collections.abc import Callable, Iterator
from functools import partial

import networkx as nx
import numpy as np

from benchmarks import peers
from benchmarks.features import ALL_PAIRS, label, race_feature
from benchmarks.timing import NETWORKS, Row, Table, format_ratio, race
from occam_core.batch import Batch
from occam_core.features.measure import measure
from occam_core.features.table import MOTIFS
from occam_core.graph import Graph
from occam_core.io.convert import as_graph
from occam_core.io.read import read_network

SHAPES: dict[str, Callable[[int], nx.Graph]] = {
    "Ring": nx.cycle_graph,
    "Tree": lambda n: nx.random_labeled_tree(n, seed=1),
    "Lattice": lambda n: nx.grid_2d_graph(math.isqrt(n), math.isqrt(n)),
    "Fragments": lambda n: nx.gnm_random_graph(n, n // 2, seed=1),
    "Hubs": lambda n: nx.barabasi_albert_graph(n, 3, seed=1),
    "Small world": lambda n: nx.watts_strogatz_graph(n, 10, 0.1, seed=1),
    "Geometric": lambda n: nx.random_geometric_graph(n, math.sqrt(3 / n), seed=1),
    "Dense": lambda n: nx.gnp_random_graph(4 * math.isqrt(n), 0.5, seed=1),
}
# igraph visits every four-node subgraph, at about 50 ns each.
_MOST_SUBGRAPHS = 1e7
_LARGE = 10_000
_REAL = ("polbooks.gml", "email-Eu-core.txt", "netscience.mtx", "YeastS.net")


def run() -> Iterator[Table]:
    # No peer fits a tail as Occam does where the degrees have none.
    names = [name for name in peers.CALLS if name != "tail_exponent"]
    quicker = [name for name in names if name not in ALL_PAIRS[1:]]
    for n, features in ((1600, names), (16_000, quicker)):
        yield _table(
            f"Speed over the fastest peer, by shape ({n:,} nodes; dense: {4 * math.isqrt(n)})",
            features,
            {shape: _copies(as_graph(build(n))) for shape, build in SHAPES.items()},
        )
    if NETWORKS.is_dir():
        graphs = {name: as_graph(read_network(NETWORKS / name)) for name in _REAL}
        yield _table(
            "Speed over the fastest peer, on real networks",
            names,
            {f"`{name}` ({g.n_nodes:,} nodes)": _copies(g) for name, g in graphs.items()},
        )


def _table(title: str, names: list[str], batches: dict[str, Batch]) -> Table:
    rows = {
        label(name) + ", beside Louvain" * (name == "n_blocks"): [
            _row(shape, name, batch) for shape, batch in batches.items()
        ]
        for name in names
    }
    # SuperLU would take minutes on the large graphs that fill in.
    if all(batch.n_nodes <= _LARGE for batch in batches.values()):
        rows["Detectable blocks, beside SciPy's count"] = list(map(_same_count, batches.values()))
    lines = [
        [work, *(format_ratio(row.ratio, 1) if row else "–" for row in cells)]
        for work, cells in rows.items()
    ]
    return Table(title, ["Feature", *batches], lines)


def _copies(graph: Graph) -> Batch:
    """A small batch, so that a call's own few microseconds do not decide the quickest rows."""
    one, copies = Batch.of(graph), 1 if graph.n_nodes > _LARGE else 8
    starts = np.arange(copies, dtype=np.uint32)[:, None] * len(one.indices)
    return Batch(one.indptr + starts, np.tile(one.indices, copies))


def _row(shape: str, name: str, batch: Batch) -> Row | None:
    entrants = [peer for peer in peers.CALLS[name] if peer != "networkx"]
    if name in ALL_PAIRS and batch.n_nodes > _LARGE:
        # The others lost to it at a tenth of the size, and would take minutes.
        entrants = ["igraph"]
    if name in MOTIFS and sum(v[0] for v in measure(batch, MOTIFS).values()) > _MOST_SUBGRAPHS:
        return None
    row = race_feature(f"{label(name)}, {shape}", name, batch, entrants)
    return row if row.peers else None


def _same_count(batch: Batch) -> Row:
    return race(
        "Detectable blocks",
        lambda: measure(batch, ["n_blocks"])["n_blocks"][0],
        {"SciPy": partial(peers.count_blocks_by_scipy, batch.graph(0))},
        per_call=len(batch),
        same=operator.eq,
    )

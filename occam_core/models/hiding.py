"""Turn whole graphs into observed ones: hide the unobserved pairs, and thin to an exact count."""

from collections.abc import Callable

import numpy as np

from occam_core.kernel import kernel
from occam_core.models.edges import Edges, offsets_of
from occam_core.models.pair_set import contains
from occam_core.models.size import Size
from occam_core.streams import branch, uniform_at

# Draws the graphs at some positions of the batch, from new keys, aiming at these edge counts.
Generate = Callable[[np.ndarray, np.ndarray, np.ndarray | None], Edges]


def observe(generate: Generate, keys: np.ndarray, size: Size) -> Edges:
    """The observed part of each graph, with exactly `size.n_edges` edges if that is given.

    A graph that shows too few edges is drawn again with a few more, and one that shows too many
    loses some at random. For Erdős–Rényi graphs that is exact; for the rest it touches about
    1/√edges of the edges.
    """
    pending = np.arange(len(keys))
    if size.n_edges is None:
        return hide(generate(pending, keys, None), keys, size)
    graphs = [np.empty(0)] * len(keys)
    totals = np.full(len(keys), round(size.n_edges_before_hiding))
    step = 1 + int(np.sqrt(totals[0]) / 2)
    while len(pending):
        edges = hide(generate(pending, keys, totals), keys, size)
        shortfall = size.n_edges - edges.counts
        if len(pending) == len(graphs) and not shortfall.any():
            return edges
        for index in np.flatnonzero(shortfall <= 0).tolist():
            graphs[pending[index]] = edges[index]
        # The same keys again, so that a draw's parameters and latent structure stay its own.
        short = shortfall > 0
        pending, keys = pending[short], keys[short]
        totals = np.minimum(totals[short] + shortfall[short] + step, size.n_pairs)
        step *= 2
    return Edges.of(graphs)


def hide(edges: Edges, keys: np.ndarray, size: Size) -> Edges:
    """Drop the unobserved pairs, and any edges beyond `size.n_edges`; `edges` is overwritten.

    Nodes are shuffled first: a model's own numbering has meaning, as hubs come first.
    """
    most = size.n_pairs if size.n_edges is None else size.n_edges
    if not len(size.unobserved) and edges.counts.max() <= most:
        return edges
    labels, shuffle = np.empty(size.n_nodes, np.uint32), len(size.unobserved) > 0
    graphs = branch(keys, "hiding"), edges.offsets, edges.ends
    counts = _hide(*graphs, size.first_side, shuffle, *size.hidden_set, labels, most)
    return Edges(edges.ends[: counts.sum()], offsets_of(counts))


@kernel
def _hide(
    keys: np.ndarray,
    offsets: np.ndarray,
    ends: np.ndarray,
    first_side: int,
    shuffle: bool,
    table: np.ndarray,
    layout: int,
    labels: np.ndarray,
    most: int,
) -> np.ndarray:
    """Pack the kept edges to the front of `ends`, and count them; a reservoir does the thinning."""
    n = len(labels)
    counts = np.empty(len(keys), np.int64)
    first = 0
    for graph in range(len(keys)):
        key, seen = keys[graph], 0
        for node in range(n):
            start = first_side if node >= first_side else 0
            other = start + int(uniform_at(key, node) * (node - start + 1)) if shuffle else node
            labels[node] = labels[other]
            labels[other] = node
        for edge in range(offsets[graph], offsets[graph + 1]):
            i, j = np.int64(labels[ends[edge, 0]]), np.int64(labels[ends[edge, 1]])
            if not contains(table, layout, min(i, j) * n + max(i, j)):
                slot = seen if seen < most else int(uniform_at(key, n + seen) * (seen + 1))
                if slot < most:
                    ends[first + slot, 0], ends[first + slot, 1] = i, j
                seen += 1
        counts[graph] = min(seen, most)
        first += counts[graph]
    return counts

"""Triangles, and the clustering coefficients made from them."""

from collections.abc import Collection

import numpy as np

from occam_core.batch import Batch
from occam_core.features.bit_rows import MOST_NODES, n_vectors, triangles_by_bits
from occam_core.features.lanes import count_ones, load, repeat, store
from occam_core.features.structure import degree
from occam_core.kernel import inline, inner, kernel, signed, unsigned

RUN = 16
_COUNTING = np.arange(RUN, dtype=np.uint32)


def triangle_features(batch: Batch, names: Collection[str]) -> dict[str, np.ndarray]:
    """The number of triangles, the transitivity and the mean clustering coefficient."""
    values = _triangle_features(batch.indptr, batch.indices, "mean_clustering" in names)
    return dict(zip(("triangles", "transitivity", "mean_clustering"), values, strict=True))


@kernel
def _triangle_features(indptr: np.ndarray, indices: np.ndarray, by_node: bool) -> np.ndarray:
    n = indptr.shape[1] - 1
    values = np.zeros((3, len(indptr)))
    for g in range(len(indptr)):
        ptr = indptr[g]
        tails, heads = oriented_edges(ptr, indices)
        wedges = closed = 0
        for node in range(n):
            wedges += degree(ptr, node) * (degree(ptr, node) - 1) // 2
        counts = edge_triangles(n, tails, heads)
        for count in counts:
            closed += count
        values[0, g], values[1, g] = closed // 3, closed / max(wedges, 1)
        if by_node:
            twice = np.zeros(n, np.int64)
            for edge in range(len(tails)):
                twice[tails[edge]] += counts[edge]
                twice[heads[edge]] += counts[edge]
            clustering = 0.0
            for node in range(n):
                clustering += twice[node] / max(degree(ptr, node) * (degree(ptr, node) - 1), 1)
            values[2, g] = clustering / n
    return values


@inner
def oriented_edges(ptr: np.ndarray, indices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each edge once, grouped by its tail, which is the end of lower degree. O(n + m).

    No node is then the tail of more than √(2m) edges.
    """
    n, start = len(ptr) - 1, signed(ptr[0])
    size = signed(ptr[n]) - start
    tails, heads = np.empty(size + RUN, np.uint32), np.empty(size // 2 + 1, np.uint32)
    ranks = np.empty(n, np.int64)
    for node in range(n):
        ranks[node] = degree(ptr, node) << 32 | node
        # Whole runs are written, and the next node's overwrite the excess: few loops end by
        # surprise, and the loop below is one straight pass.
        at = ptr[node] - start
        while True:
            store(tails, at, repeat(unsigned(node), RUN))
            at += RUN
            if at >= ptr[node + 1] - start:
                break
    others = indices[start : start + size]
    count = 0
    for entry in range(size):
        tail, head = tails[entry], others[entry]
        tails[unsigned(count)], heads[unsigned(count)] = tail, head
        count += ranks[tail] < ranks[head]
    return tails[:count], heads[:count]


@inner
def edge_triangles(n: int, tails: np.ndarray, heads: np.ndarray) -> np.ndarray:
    """The number of triangles on each oriented edge, by the cheaper of two methods."""
    # Rows of bits cost a step for each block of nodes; lists cost one for each neighbour.
    blocks, m = n_vectors(n), len(tails)
    if n <= MOST_NODES and (blocks - 1) * (n + 2 * m) <= m * (6 + 2 * m // n):
        return triangles_by_bits(n, tails, heads)
    return triangles_by_lists(n, tails, heads, signed(0))[0]


@inline
def _append_range(buffer: np.ndarray, size: int, start: int, length: int) -> int:
    at = 0
    while True:
        store(buffer, size + at, load(_COUNTING, 0, RUN) + repeat(unsigned(start + at), RUN))
        at += RUN
        if at >= length:
            return size + length


@inner
def triangles_by_lists(
    n: int, tails: np.ndarray, heads: np.ndarray, with_cliques: int
) -> tuple[np.ndarray, int]:
    """The triangles on each oriented edge, and the four-cliques if asked for. O(m^1.5).

    Each triangle is met once, as an edge between two heads of one tail (Chiba and Nishizeki, 1985).
    Those edges make a small graph, whose own triangles are the four-cliques.
    """
    out = np.zeros(n + 1, np.uint32)
    for tail in tails:
        out[tail + unsigned(1)] += 1
    widest = 0
    for node in range(n):
        widest = max(widest, signed(out[node + 1]))
        out[node + 1] += out[node]
    counts, places = np.zeros(len(tails), np.uint32), np.zeros(n, np.uint32)
    onward = np.empty(len(tails) + RUN, np.uint32)
    among = np.zeros((widest + 1) * (widest // 64 + 1), np.int64)
    cliques = 0
    for node in range(n):
        first, width, size = signed(out[node]), degree(out, node), 0
        if width < 2:
            continue
        for place in range(width):
            head = heads[unsigned(first + place)]
            places[head] = place + 1
            size = _append_range(onward, size, signed(out[head]), degree(out, head))
        found = 0
        for at in range(size):
            edge = onward[unsigned(found)] = onward[at]
            found += places[heads[edge]] > 0
        for at in range(found):
            edge = onward[at]
            counts[edge] += 1
            counts[unsigned(first + places[tails[edge]] - 1)] += 1
            counts[unsigned(first + places[heads[edge]] - 1)] += 1
        if with_cliques and found > 2:
            words = width // 64 + 1
            for at in range((width + 1) * words):
                among[at] = 0
            for at in range(found):
                one, two = places[tails[onward[at]]], signed(places[heads[onward[at]]])
                among[unsigned(one * words + (two >> 6))] |= 1 << (two & 63)
            for at in range(found):
                one, two = places[tails[onward[at]]], places[heads[onward[at]]]
                word = 0
                while word < words:
                    both = among[unsigned(one * words + word)] & among[unsigned(two * words + word)]
                    cliques += count_ones(both)
                    word += 1
        for place in range(width):
            places[heads[unsigned(first + place)]] = 0
    return counts, cliques

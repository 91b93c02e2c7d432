"""Counts of the six connected induced subgraphs on four nodes, by formula."""

from collections.abc import Collection

import numpy as np

from occam_core.batch import Batch
from occam_core.features.bit_rows import MOST_NODES, four_cliques_by_bits, four_cycles_by_bits
from occam_core.features.lanes import load, store
from occam_core.features.structure import all_nodes, by_degree, degree, entries
from occam_core.features.triangles import RUN, edge_triangles, oriented_edges, triangles_by_lists
from occam_core.kernel import inner, kernel, signed, unsigned

MOTIFS = ("path4", "star4", "cycle4", "paw4", "diamond4", "clique4")


def motif_features(batch: Batch, names: Collection[str]) -> dict[str, np.ndarray]:
    """All six counts. They are exact up to 2⁵³."""
    return dict(zip(MOTIFS, _motifs(batch.indptr, batch.indices), strict=True))


@kernel
def _motifs(indptr: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """Count each shape whether or not it is induced, then take away those inside denser shapes.

    The formulas are those of Pinar, Seshadhri and Vishal (2017).
    """
    n = indptr.shape[1] - 1
    values = np.empty((len(MOTIFS), len(indptr)))
    nodes = all_nodes(indptr[0])
    for g in range(len(indptr)):
        ptr = indptr[g]
        tails, heads = oriented_edges(ptr, indices)
        triangles = edge_triangles(n, tails, heads)
        steps = 0
        for tail in tails:
            steps += degree(ptr, tail)
        # Lists take about this many steps, and rows of bits one for every few pairs of nodes.
        is_dense = n <= MOST_NODES and n * n * (0.4 + n / 800) < steps
        if is_dense:
            cycles = four_cycles_by_bits(n, tails, heads)
        else:
            cycles = _four_cycles(ptr, indices, by_degree(ptr, nodes))
        paths = paws = diamonds = kept = 0
        for edge in range(len(tails)):
            one, two = degree(ptr, tails[edge]), degree(ptr, heads[edge])
            shared = signed(triangles[edge])
            paths += (one - 1) * (two - 1) - shared
            paws += shared * (one + two - 4)
            diamonds += shared * (shared - 1)
            # Only an edge on two triangles or more can lie in a four-clique.
            tails[unsigned(kept)], heads[unsigned(kept)] = tails[edge], heads[edge]
            kept += shared > 1
        if is_dense:
            cliques = four_cliques_by_bits(n, tails[:kept], heads[:kept])
        else:
            cliques = triangles_by_lists(n, tails[:kept], heads[:kept], signed(1))[1]
        stars = 0.0
        for node in range(n):
            k = degree(ptr, node)
            stars += k * (k - 1) * (k - 2.0) / 6
        diamonds = diamonds // 2 - 6 * cliques
        paws = paws // 2 - 4 * diamonds - 12 * cliques
        cycles -= diamonds + 3 * cliques
        values[0, g] = paths - 4 * cycles - 2 * paws - 6 * diamonds - 12 * cliques
        values[1, g] = stars - (paws + 2 * diamonds + 4 * cliques)
        values[2, g], values[3, g], values[4, g], values[5, g] = cycles, paws, diamonds, cliques
    return values


@inner
def _four_cycles(ptr: np.ndarray, indices: np.ndarray, order: np.ndarray) -> int:
    """Cycles of four nodes, induced or not. O(m^1.5) when `order` is by degree.

    Each is counted at its last node, as a pair of two-step paths through earlier nodes.
    """
    n, start = len(order), signed(ptr[0])
    size = signed(ptr[n]) - start + RUN
    earlier, ends = np.empty(size, np.uint32), np.empty(size, np.uint32)
    filled, done, tally = np.zeros(n, np.uint32), np.zeros(n, np.uint32), np.zeros(n, np.uint32)
    cycles = floor = 0
    for node in order:
        count = 0
        for entry in entries(ptr, node):
            middle = indices[entry]
            first, length = ptr[middle] - start, signed(filled[middle] * done[middle])
            at = 0
            while True:
                store(ends, count + at, load(earlier, first + at, RUN))
                at += RUN
                if at >= length:
                    break
            count += length
            earlier[unsigned(first + filled[middle])] = node
            filled[middle] += 1
        # Tallies count up from a floor that rises past them all, so they are never cleared.
        for at in range(count):
            before = max(signed(tally[ends[at]]), floor)
            cycles += before - floor
            tally[ends[at]] = before + 1
        floor += degree(ptr, node)
        done[node] = 1
    return cycles

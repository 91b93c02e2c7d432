"""A graph as the block kernels read it, and the counts between blocks that they keep."""

from typing import NamedTuple

import numpy as np

from occam_core.evidence.problem import Problem
from occam_core.evidence.vectors import WIDTH, Floats, floats, read, write
from occam_core.features.lanes import load, padded
from occam_core.graph import Graph
from occam_core.kernel import borrowing, inner, kernel


class Ties(NamedTuple):
    """Edges and unobserved pairs, both as CSR rows.

    `loop` is 1 for a node whose self-loop counts, and `own_pair` is 1 if a node can tie to itself.
    A pair counts for the product of its nodes' `weight`, which is 1 unless degrees are corrected.
    """

    indptr: np.ndarray
    indices: np.ndarray
    hidden_ptr: np.ndarray
    hidden: np.ndarray
    side: np.ndarray
    loop: np.ndarray
    weight: np.ndarray
    own_pair: float
    two_mode: bool

    @property
    def n_nodes(self) -> int:
        return len(self.side)

    @property
    def n_sides(self) -> int:
        return 1 + self.two_mode


class Tally(NamedTuple):
    """Symmetric counts of edges and possible pairs, and each block's nodes, weight and side."""

    edges: np.ndarray
    pairs: np.ndarray
    size: np.ndarray
    mass: np.ndarray
    side: np.ndarray


def read_ties(problem: Problem) -> Ties:
    """The problem's graph, with every node of weight 1."""
    graph, n_nodes = problem.graph, problem.graph.n_nodes
    two_mode = graph.sides is not None
    self_loops = problem.self_loops and not two_mode
    hidden_ptr, hidden = np.zeros(n_nodes + 1), np.zeros(0)
    if len(graph.unobserved):
        unobserved = Graph.from_edges(n_nodes, graph.unobserved)
        hidden_ptr, hidden = unobserved.indptr, unobserved.indices
    loop = np.zeros(n_nodes)
    loop[graph.loops] = self_loops
    return Ties(
        indptr=graph.indptr.astype(np.uint32),
        indices=graph.indices.astype(np.uint32),
        hidden_ptr=hidden_ptr.astype(np.uint32),
        hidden=hidden.astype(np.uint32),
        side=problem.no_groups.astype(np.uint32),
        loop=loop,
        weight=np.ones(n_nodes),
        own_pair=float(self_loops),
        two_mode=two_mode,
    )


def degrees_and_chances(ties: Ties) -> tuple[np.ndarray, np.ndarray]:
    """Each node's edges and the pairs in which it could have had one; a loop counts twice."""
    partners = np.bincount(ties.side)[1 - ties.side] if ties.two_mode else ties.n_nodes - 1
    chances = partners + 2.0 * ties.own_pair - np.diff(ties.hidden_ptr)
    return np.diff(ties.indptr) + 2.0 * ties.loop, chances


def activity(ties: Ties) -> np.ndarray:
    """The share of each node's possible pairs that have an edge."""
    degrees, chances = degrees_and_chances(ties)
    return degrees / np.maximum(chances, 1.0)


@kernel
def tally(ties: Ties, labels: np.ndarray, n_slots: int) -> Tally:
    """Count between `n_slots` blocks, and empty ones to fill the lanes. O(edges + n_slots²)."""
    n_slots = padded(n_slots, WIDTH)
    edges, pairs = np.zeros((n_slots, n_slots)), np.zeros((n_slots, n_slots))
    size, mass, side = np.zeros(n_slots), np.zeros(n_slots), np.zeros(n_slots)
    # Adding to the same cell again and again is several times as quick in whole numbers.
    ends = np.zeros((n_slots, n_slots), np.uint32)
    indptr, indices, weight = ties.indptr, ties.indices, ties.weight
    for node in range(len(labels)):
        own = labels[node]
        size[own] += 1.0
        mass[own] += weight[node]
        side[own] = ties.side[node]
        for slot in range(indptr[node], indptr[node + 1]):
            ends[own, labels[indices[slot]]] += 1
        for slot in range(ties.hidden_ptr[node], ties.hidden_ptr[node + 1]):
            other = ties.hidden[slot]
            pairs[own, labels[other]] -= weight[node] * weight[other]
        if not ties.two_mode:
            ends[own, own] += 2 * int(ties.loop[node])
            pairs[own, own] += (2.0 * ties.own_pair - 1.0) * weight[node] * weight[node]
    for row in range(n_slots):
        for at in range(0, n_slots, WIDTH):
            partners = can_tie(ties.two_mode, side[row], load(side, at, WIDTH))
            partners *= load(mass, at, WIDTH)
            write(pairs, row, at, read(pairs, row, at) + mass[row] * partners)
        for column in range(n_slots):
            edges[row, column] = ends[row, column]
        edges[row, row] /= 2.0
        pairs[row, row] /= 2.0
    return Tally(edges, pairs, size, mass, side)


@inner
def can_tie(two_mode: bool, side: float, other_sides: Floats) -> Floats:
    """1 in each lane whose side's nodes could have an edge with this side's, and else 0."""
    return (other_sides - side) * (other_sides - side) if two_mode else floats(1.0)


@kernel
def compact(labels: np.ndarray) -> int:
    """Renumber the blocks in place so that none is empty, and return their number."""
    number = np.zeros(2 * len(labels) + 2, np.uint32)
    n_blocks = 0
    for node in range(len(labels)):
        if number[labels[node]] == 0:
            n_blocks += 1
            number[labels[node]] = n_blocks
        labels[node] = number[labels[node]] - 1
    return n_blocks


@borrowing
def blocks_by_side(counts: Tally) -> tuple[int, int]:
    """The numbers of occupied blocks on each side."""
    first = second = 0
    for block in range(len(counts.size)):
        if counts.size[block] > 0:
            second += int(counts.side[block])
            first += 1 - int(counts.side[block])
    return first, second

"""What the sampler knows about the node whose block it is drawing.

The chain changes only when the node moves, so the processor can start on the next node meanwhile.
"""

from typing import NamedTuple

import numpy as np

from occam_core.evidence.blocks.ties import Ties, can_tie
from occam_core.evidence.vectors import WIDTH, floats, lane_of, read
from occam_core.features.lanes import load, select, store
from occam_core.kernel import borrowing, inner


class Visit(NamedTuple):
    """For each slot: its other nodes, and the node's edges and observed pairs with them.

    `neighbours` and `unobserved` count those of every node in every slot. The second has no rows if
    all pairs were observed.
    """

    others: np.ndarray
    links: np.ndarray
    partners: np.ndarray
    neighbours: np.ndarray
    unobserved: np.ndarray


@inner
def count_by_slot(
    indptr: np.ndarray, indices: np.ndarray, labels: np.ndarray, n_rows: int, n_slots: int
) -> np.ndarray:
    """For each of the first `n_rows` nodes, how many of those on its list are in each slot."""
    table = np.zeros((n_rows, n_slots))
    for node in range(n_rows):
        for slot in range(indptr[node], indptr[node + 1]):
            table[node, labels[indices[slot]]] += 1.0
    return table


@borrowing
def look_around(
    ties: Ties, visit: Visit, size: np.ndarray, side: np.ndarray, node: int, own: int, end: int
) -> None:
    """Fill in a node's view of the slots before `end`."""
    for at in range(0, end, WIDTH):
        others = load(size, at, WIDTH) - select(lane_of(own, at), floats(1.0), floats(0.0))
        partners = others * can_tie(ties.two_mode, float(ties.side[node]), load(side, at, WIDTH))
        if len(visit.unobserved):
            partners -= read(visit.unobserved, node, at)
        store(visit.others, at, others)
        store(visit.links, at, read(visit.neighbours, node, at))
        store(visit.partners, at, partners)


@borrowing
def tell_of_move(ties: Ties, visit: Visit, node: int, source: int, target: int) -> None:
    """Update the counts of the nodes that have this one on their lists."""
    for slot in range(ties.indptr[node], ties.indptr[node + 1]):
        visit.neighbours[ties.indices[slot], np.uint64(source)] -= 1.0
        visit.neighbours[ties.indices[slot], np.uint64(target)] += 1.0
    for slot in range(ties.hidden_ptr[node], ties.hidden_ptr[node + 1]):
        visit.unobserved[ties.hidden[slot], np.uint64(source)] -= 1.0
        visit.unobserved[ties.hidden[slot], np.uint64(target)] += 1.0

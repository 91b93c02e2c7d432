"""Join whole blocks."""

import math

import numpy as np

from occam_core.evidence.blocks.objective import (
    Cells,
    cell_evidence,
    cell_evidences,
    closing_gain,
    fill_row,
    log_gamma,
    log_joint,
)
from occam_core.evidence.blocks.ties import Tally, Ties, blocks_by_side, compact, tally
from occam_core.evidence.vectors import WIDTH, floats, lane_of, largest, read, write
from occam_core.features.lanes import select, total
from occam_core.kernel import inline, inner, kernel, signed

_PARTNERS = 3


@kernel
def merge_blocks(
    ties: Ties, cells: Cells, log_v: np.ndarray, labels: np.ndarray, fewest: int, most: int
) -> tuple[float, int]:
    """Merge, best first, while that gains or there are over `most` blocks, but not below `fewest`.

    Each block is tried with the few that look most like it, and a gain is computed again only when
    it leads: O(K²) evaluations of ln Γ. Returns the objective and the number of blocks.
    """
    n_slots = n_blocks = compact(labels)
    counts = tally(ties, labels, n_slots)
    values = cell_evidences(cells, counts)
    partner = _look_alikes(counts, n_slots)
    gains = np.zeros(len(partner))
    home = np.zeros(n_slots, np.uint32)
    for block in range(n_slots):
        home[block] = block
    for index in range(len(partner)):
        gains[index] = _gain(
            cells, log_v, counts, values, index // _PARTNERS, signed(partner[index])
        )
    checked = -1
    while n_blocks > fewest:
        best = 0
        for index in range(len(gains)):
            if gains[index] > gains[best]:
                best = index
        if gains[best] == -np.inf or (gains[best] <= 0.0 and n_blocks <= most):
            break
        kept, closed = signed(home[best // _PARTNERS]), signed(home[partner[best]])
        if best != checked:
            gains[best], checked = _gain(cells, log_v, counts, values, kept, closed), best
            continue
        _merge(cells, counts, values, kept, closed)
        for block in range(n_slots):
            if home[block] == closed:
                home[block] = kept
        gains[best], checked, n_blocks = -np.inf, -1, n_blocks - 1
    for node in range(len(labels)):
        labels[node] = home[labels[node]]
    return log_joint(values, counts, log_v), compact(labels)


@inline
def _look_alikes(counts: Tally, n_slots: int) -> np.ndarray:
    """Each block's nearest on its side (or itself), by Ward's cost on root densities."""
    root, mass = np.zeros(counts.edges.shape), counts.mass
    for row in range(n_slots):
        for column in range(n_slots):
            root[row, column] = math.sqrt(
                counts.edges[row, column] / max(counts.pairs[row, column], 1e-6)
            )
    squares = np.zeros(root.shape)
    for at in range(0, n_slots, WIDTH):
        for block in range(at, n_slots):
            lanes = floats(0.0)
            for row in range(n_slots):
                gap = read(root, row, at) - root[block, row]
                lanes += mass[row] * gap * gap
            write(squares, block, at, lanes)
    partner, cost = np.zeros(n_slots * _PARTNERS, np.uint32), np.zeros(n_slots)
    for block in range(n_slots):
        for other in range(n_slots):
            is_open = other != block and counts.side[other] == counts.side[block]
            cost[other] = squares[max(block, other), min(block, other)] if is_open else np.inf
            cost[other] *= mass[other] / (mass[other] + mass[block])
        for rank in range(_PARTNERS):
            nearest = block
            for other in range(n_slots):
                if cost[other] < cost[nearest]:
                    nearest = other
            partner[block * _PARTNERS + rank], cost[nearest] = nearest, np.inf
    return partner


@inner
def _gain(
    cells: Cells, log_v: np.ndarray, counts: Tally, values: np.ndarray, kept: int, closed: int
) -> float:
    if kept == closed:
        return -np.inf
    edges, pairs, size = counts.edges, counts.pairs, counts.size
    first, second = blocks_by_side(counts)
    gain = closing_gain(log_v, first, second, counts.side[kept])
    gain += log_gamma(size[kept] + size[closed] + 1.0)
    gain -= log_gamma(size[kept] + 1.0) + log_gamma(size[closed] + 1.0)
    gains, none = floats(0.0), floats(0.0)
    for at in range(0, len(size), WIDTH):
        joined = read(edges, kept, at) + read(edges, closed, at)
        new = cell_evidence(cells, joined, read(pairs, kept, at) + read(pairs, closed, at))
        new -= read(values, kept, at) + read(values, closed, at)
        gains += select(lane_of(kept, at) | lane_of(closed, at), none, new)
    inside = edges[kept, kept] + edges[kept, closed] + edges[closed, closed]
    possible = pairs[kept, kept] + pairs[kept, closed] + pairs[closed, closed]
    gain += total(gains) + largest(cell_evidence(cells, floats(inside), floats(possible)))
    return gain - values[kept, kept] - values[kept, closed] - values[closed, closed]


@inline
def _merge(cells: Cells, counts: Tally, values: np.ndarray, kept: int, closed: int) -> None:
    _add_row(counts.edges, kept, closed)
    _add_row(counts.pairs, kept, closed)
    for row in (kept, closed):
        fill_row(cells, counts, values, row, len(values))
    counts.size[kept] += counts.size[closed]
    counts.mass[kept] += counts.mass[closed]
    counts.size[closed] = counts.mass[closed] = 0.0


@inner
def _add_row(matrix: np.ndarray, kept: int, closed: int) -> None:
    inside = matrix[kept, kept] + matrix[kept, closed] + matrix[closed, closed]
    for block in range(len(matrix)):
        matrix[kept, block] = matrix[block, kept] = matrix[kept, block] + matrix[closed, block]
    for block in range(len(matrix)):
        matrix[closed, block] = matrix[block, closed] = 0.0
    matrix[kept, kept] = inside

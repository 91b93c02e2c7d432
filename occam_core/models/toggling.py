"""A Metropolis chain that adds, removes and moves edges, with its statistics kept up to date."""

import math

import numpy as np

from occam_core.features.lanes import count_ones
from occam_core.kernel import kernel
from occam_core.models.tilt import score_one_range
from occam_core.streams import uniform_at

# The features that a toggle can update in O(nodes / 64), in the order of `_score`.
TRACKED = (
    "edges",
    "density",
    "mean_degree",
    "max_degree",
    "degree_entropy",
    "degree_centralization",
    "triangles",
    "transitivity",
)
# Running totals, and then the rows of the counts by node or by degree.
EDGES, MAX_DEGREE, TRIANGLES, TRIPLES, CROWDING, DISTANCE, LISTED, N_TOTALS = range(8)
_DEGREE, _WITH_DEGREE, _UP_TO_DEGREE = range(3)
_DRAWS_A_STEP = 8


@kernel
def walk(
    key: np.uint64,
    steps: int,
    ends: np.ndarray,
    n_edges: int,
    level: int,
    levels: np.ndarray,
    ranges: np.ndarray,
    by_degree: np.ndarray,
    degree_pull: float,
    gains: np.ndarray,
    rows: np.ndarray,
    counts: np.ndarray,
    totals: np.ndarray,
) -> int:
    """Advance the graph in `ends[:n_edges]`, and return the density's level.

    A row of `levels` is (log odds of an edge, log probability of the empty graph) at one of the
    prior's equally likely densities; with none, the edge count is fixed. `by_degree` holds k ln k
    and the wanted cumulative counts. `rows`, `counts` and `totals` come in zeroed.
    """
    n, pairs = len(rows), len(rows) * (len(rows) - 1) // 2
    counts[_WITH_DEGREE, 0], totals[CROWDING] = n, by_degree[0, n]
    for degree in range(n):
        counts[_UP_TO_DEGREE, degree] = n
        totals[DISTANCE] += abs(n - by_degree[1, degree])
    for edge in range(n_edges):
        _toggle(ends[edge, 0], ends[edge, 1], rows, counts, totals, by_degree, gains)
    score = _score(totals, n, ranges, degree_pull)
    for step in range(steps):
        at = _DRAWS_A_STEP * step
        move = uniform_at(key, at) if len(levels) else 0.5
        threshold = math.log(uniform_at(key, at + 1))
        if move >= 0.9:
            jump = int(len(levels) ** uniform_at(key, at + 2))
            other = level + (jump if move < 0.95 else -jump)
            if 0 <= other < len(levels):
                change = n_edges * (levels[other, 0] - levels[level, 0])
                if threshold < change + levels[other, 1] - levels[level, 1]:
                    level = other
            continue
        # A third each: add a random pair, move a random edge to it, or remove that edge.
        adds, removes = move < 0.6, move >= 0.3
        i, j = int(uniform_at(key, at + 2) * n), int(uniform_at(key, at + 3) * (n - 1))
        j += j >= i
        edge = int(uniform_at(key, at + 4) * n_edges)
        if (adds and rows[i, j >> 6] >> (j & 63) & 1) or (removes and n_edges == 0):
            continue
        if not removes:
            threshold -= levels[level, 0] + math.log(pairs / (n_edges + 1))
        elif not adds:
            threshold += levels[level, 0] + math.log(pairs / n_edges)
        # Toggling again undoes a move that is refused.
        for is_undoing in range(2):
            for end in range(1 - removes, 1 + adds):
                u, v = (i, j) if end else (ends[edge, 0], ends[edge, 1])
                _toggle(u, v, rows, counts, totals, by_degree, gains)
            if is_undoing:
                break
            proposed = _score(totals, n, ranges, degree_pull)
            if threshold < proposed - score:
                score = proposed
                if not adds:
                    i, j = ends[n_edges - 1, 0], ends[n_edges - 1, 1]
                edge = edge if removes else n_edges
                ends[edge, 0], ends[edge, 1] = i, j
                n_edges += int(adds) - int(removes)
                break
    return level


@kernel
def _toggle(
    i: int,
    j: int,
    rows: np.ndarray,
    counts: np.ndarray,
    totals: np.ndarray,
    by_degree: np.ndarray,
    gains: np.ndarray,
) -> None:
    sign, shared = 1 - 2 * (rows[i, j >> 6] >> (j & 63) & 1), 0
    for word in range(rows.shape[1]):
        shared += count_ones(rows[i, word] & rows[j, word])
    rows[i, j >> 6] ^= 1 << (j & 63)
    rows[j, i >> 6] ^= 1 << (i & 63)
    totals[EDGES] += sign
    totals[TRIANGLES] += sign * shared
    totals[LISTED] += sign * gains[i, j]
    for node in (i, j):
        old = counts[_DEGREE, node]
        new, lower = old + sign, min(old, old + sign)
        counts[_DEGREE, node] = new
        totals[TRIPLES] += sign * lower
        left, joined = counts[_WITH_DEGREE, old], counts[_WITH_DEGREE, new]
        counts[_WITH_DEGREE, old], counts[_WITH_DEGREE, new] = left - 1, joined + 1
        totals[CROWDING] += (by_degree[0, left - 1] - by_degree[0, left]) + (
            by_degree[0, joined + 1] - by_degree[0, joined]
        )
        gap = counts[_UP_TO_DEGREE, lower] - by_degree[1, lower]
        counts[_UP_TO_DEGREE, lower] -= sign
        totals[DISTANCE] += abs(gap - sign) - abs(gap)
        if new > totals[MAX_DEGREE] or (old == totals[MAX_DEGREE] and left == 1):
            totals[MAX_DEGREE] = new


@kernel
def _score(totals: np.ndarray, n: int, ranges: np.ndarray, degree_pull: float) -> float:
    """The log weight. A row of `ranges` is (low, high, width, pull) for each of `TRACKED`."""
    edges = totals[EDGES]
    values = (
        edges,
        2 * edges / (n * (n - 1)),
        2 * edges / n,
        totals[MAX_DEGREE],
        math.log(n) - totals[CROWDING] / n if ranges[4, 3] else 0.0,
        (n * totals[MAX_DEGREE] - 2 * edges) / ((n - 1) * (n - 2)),
        totals[TRIANGLES],
        3 * totals[TRIANGLES] / max(totals[TRIPLES], 1.0),
    )
    score = totals[LISTED] - degree_pull * totals[DISTANCE] / n
    for row in range(len(values)):
        if ranges[row, 3]:
            low, high, width, pull = ranges[row, 0], ranges[row, 1], ranges[row, 2], ranges[row, 3]
            score += score_one_range(values[row], low, high, width, pull)
    return score

"""Cut every block in two."""

import math

import numpy as np

from occam_core.evidence.blocks.objective import Cells, plug_in
from occam_core.evidence.blocks.ties import Ties, compact, tally
from occam_core.kernel import borrowing, inline, kernel
from occam_core.streams import uniform

_SORTING_PASSES = 3


@kernel
def split_blocks(
    ties: Ties,
    cells: Cells,
    labels: np.ndarray,
    activity: np.ndarray,
    by_activity: float,
    steps: int,
    stream: np.ndarray,
) -> None:
    """Halve each block, then let its nodes change halves. O(steps · edges + K²).

    A share `by_activity` of the blocks is cut at its mean `activity`, and the others by the sign of
    a spectral direction.
    """
    n_blocks = compact(labels)
    direction = _residual_direction(ties, labels, n_blocks, steps, stream)
    use_activity, moments = np.zeros(n_blocks), np.zeros((n_blocks, 5))
    for block in range(n_blocks):
        use_activity[block] = uniform(stream) < by_activity
    for node in range(len(labels)):
        if use_activity[labels[node]]:
            direction[node] = activity[node] * (1.0 + 1e-6 * uniform(stream))
        _count_in(moments, labels[node], direction[node])
    _standardise(direction, labels, moments)
    for node in range(len(labels)):
        labels[node] = 2 * labels[node] + (direction[node] > 0.0)
    for _ in range(_SORTING_PASSES):
        _sort_halves(ties, cells, labels, 2 * n_blocks)


@inline
def _residual_direction(
    ties: Ties, labels: np.ndarray, n_blocks: int, steps: int, stream: np.ndarray
) -> np.ndarray:
    """Power iteration on the regularised random walk, with the blocks' means taken out.

    It finds eigenvalues of either sign, so blocks that avoid themselves too. Adding the mean degree
    to each degree keeps it from settling on a dangling tree (Qin and Rohe, 2013).
    """
    indptr, indices, n_nodes = ties.indptr, ties.indices, len(labels)
    vector, following = np.zeros(n_nodes), np.zeros(n_nodes)
    for node in range(n_nodes):
        vector[node] = uniform(stream) - 0.5
    mean_degree = max(len(indices) / n_nodes, 1.0)
    moments = np.zeros((n_blocks, 5))
    for _ in range(steps):
        for node in range(n_nodes):
            total = 0.0
            for slot in range(indptr[node], indptr[node + 1]):
                total += vector[indices[slot]]
            following[node] = total / (indptr[node + 1] - indptr[node] + mean_degree)
            _count_in(moments, labels[node], following[node])
        vector, following = following, vector
        _standardise(vector, labels, moments)
    return vector


@borrowing
def _count_in(moments: np.ndarray, block: int, value: float) -> None:
    moments[block, 0] += 1.0
    moments[block, 1] += value
    moments[block, 2] += value * value


@borrowing
def _standardise(vector: np.ndarray, labels: np.ndarray, moments: np.ndarray) -> None:
    """Give each block a mean of 0 and a variance of 1, and clear its count, sum and squares."""
    for block in range(len(moments)):
        size = moments[block, 0]
        mean = moments[block, 3] = moments[block, 1] / size
        moments[block, 4] = 1.0 / math.sqrt(max(moments[block, 2] / size - mean * mean, 1e-12))
        moments[block, 0] = moments[block, 1] = moments[block, 2] = 0.0
    for node in range(len(labels)):
        vector[node] = (vector[node] - moments[labels[node], 3]) * moments[labels[node], 4]


@inline
def _sort_halves(ties: Ties, cells: Cells, labels: np.ndarray, n_slots: int) -> None:
    """Put each node in the half of its block that is the likelier, by plug-in likelihoods."""
    counts = tally(ties, labels, n_slots)
    per_edge, per_pair, all_pairs = plug_in(ties, cells, counts)
    indptr, indices, weight, size = ties.indptr, ties.indices, ties.weight, counts.size
    for row in range(0, n_slots, 2):
        for column in range(n_slots):
            per_edge[row, column] -= per_edge[row + 1, column]
            per_pair[row, column] -= per_pair[row + 1, column]
    for node in range(len(labels)):
        even = labels[node] & np.uint32(0xFFFFFFFE)
        if size[even] == 0 or size[even + 1] == 0:
            continue
        pairs = all_pairs[even] - all_pairs[even + 1]
        if not ties.two_mode:
            pairs -= weight[node] * per_pair[even, labels[node]]
        for slot in range(ties.hidden_ptr[node], ties.hidden_ptr[node + 1]):
            pairs -= weight[ties.hidden[slot]] * per_pair[even, labels[ties.hidden[slot]]]
        lead = weight[node] * pairs
        for slot in range(indptr[node], indptr[node + 1]):
            lead += per_edge[even, labels[indices[slot]]]
        labels[node] = even + (lead < 0.0)

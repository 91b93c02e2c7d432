"""Where to draw each node: springs along edges, repulsion between nodes, a pull into blocks."""

import math

import numpy as np

from occam_core.graph import Graph
from occam_core.kernel import kernel
from occam_core.streams import below, open_stream

_ROUNDS = 100
_PAIRS_A_ROUND = 120_000
_FEWEST_RIVALS = 12
_SPRING = 3.0
_GRAVITY = 0.6
_BLOCK_PULL = 0.9
_BETWEEN_BLOCKS = 0.25


def node_positions(graph: Graph, labels: np.ndarray | None = None) -> np.ndarray:
    """An (n, 2) array within [−1, 1], the same at every call, with the long axis across.

    `labels` numbers each node's block from 0; nodes of one block are drawn near each other.
    """
    n = graph.n_nodes
    blocks = np.zeros(n, np.int64) if labels is None else np.array(labels, np.int64)
    random = np.random.default_rng(0)
    centres = random.normal(size=(blocks.max() + 1, 2))
    positions = 0.7 * centres[blocks] + 0.3 * random.normal(size=(n, 2))
    rivals = min(n, max(_PAIRS_A_ROUND // n, _FEWEST_RIVALS))
    _relax(graph.indptr, graph.indices, blocks, len(centres), rivals, positions)
    positions -= positions.mean(axis=0)
    positions = positions @ np.linalg.eigh(positions.T @ positions)[1][:, ::-1]
    positions -= (positions.min(axis=0) + positions.max(axis=0)) / 2
    return positions / (np.abs(positions).max() or 1)


@kernel
def _relax(
    indptr: np.ndarray,
    indices: np.ndarray,
    blocks: np.ndarray,
    n_blocks: int,
    rivals: int,
    positions: np.ndarray,
) -> None:
    """Force-directed layout, in place, in O(edges + n × rivals) a round.

    Each node is repelled by `rivals` others: all of them in a small graph, else a fresh sample.
    """
    n = len(blocks)
    stream = open_stream(0, 0, 0)
    softening = 0.3 / rivals
    pull = _BLOCK_PULL if n_blocks > 1 else 0.0
    for round_ in range(_ROUNDS):
        rate = 1 - round_ / _ROUNDS
        sums = np.zeros((n_blocks, 3))
        for i in range(n):
            sums[blocks[i], 0] += positions[i, 0]
            sums[blocks[i], 1] += positions[i, 1]
            sums[blocks[i], 2] += 1
        for i in range(n):
            x, y, block = positions[i, 0], positions[i, 1], blocks[i]
            force_x = pull * (sums[block, 0] / sums[block, 2] - x) - _GRAVITY * x
            force_y = pull * (sums[block, 1] / sums[block, 2] - y) - _GRAVITY * y
            stiffness = pull + _GRAVITY + 0.5
            for rival in range(rivals):
                j = rival if rivals == n else below(stream, n)
                dx, dy = x - positions[j, 0], y - positions[j, 1]
                push = 1 / (rivals * (dx * dx + dy * dy + softening))
                force_x += push * dx
                force_y += push * dy
            degree = indptr[i + 1] - indptr[i]
            for slot in range(indptr[i], indptr[i + 1]):
                j = indices[slot]
                spring = _SPRING / math.sqrt(float(degree) * (indptr[j + 1] - indptr[j]))
                if blocks[j] != block:
                    spring *= _BETWEEN_BLOCKS
                force_x += spring * (positions[j, 0] - x)
                force_y += spring * (positions[j, 1] - y)
                stiffness += spring
            positions[i, 0] += rate * force_x / stiffness
            positions[i, 1] += rate * force_y / stiffness

"""What a scored model has learnt: its block probabilities, and graphs drawn from its posterior."""

import math
from dataclasses import dataclass

import numpy as np

from occam_core.batch import Batch
from occam_core.errors import InputError, whole_number
from occam_core.evidence.counts import block_counts
from occam_core.evidence.problem import Chances
from occam_core.evidence.result import ModelScore
from occam_core.graph import Graph
from occam_core.io.convert import GraphLike, as_graph
from occam_core.kernel import kernel
from occam_core.streams import open_stream, uniform

MAX_BLOCKS = 500


@dataclass(frozen=True, eq=False)
class BlockProbabilities:
    """The chance of a tie between each two blocks, as K × K arrays; NaN where none is possible.

    `observed` is the share of pairs that are tied. Where nodes differ within a block, the chance
    is the mean over its pairs.
    """

    names: tuple[str, ...]
    sizes: np.ndarray
    observed: np.ndarray
    mean: np.ndarray
    low: np.ndarray
    high: np.ndarray


def block_probabilities(
    graph: GraphLike, row: ModelScore, *, self_loops: bool = False, level: float = 0.95
) -> BlockProbabilities:
    """Posterior means and central intervals, from draws, given the row's labels."""
    graph, labels = _graph_of(graph, row), row.blocks.labels
    if not 0 < level < 1:
        raise InputError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")
    if len(row.blocks.names) > MAX_BLOCKS:
        raise InputError(
            f"{row.name} has {len(row.blocks.names):,} blocks, and probabilities are given for up "
            f"to {MAX_BLOCKS}. Choose a coarser grouping."
        )
    counts = block_counts(graph, labels, self_loops=self_loops)
    random = np.random.default_rng(0)
    n_draws = min(max(2_000_000 // (counts.n_blocks**2 + graph.n_nodes), 100), 2000)
    draws = np.empty((n_draws, counts.n_blocks, counts.n_blocks), np.float32)
    for draw in draws:
        draw[:] = _mean_chances(row.draw(random), labels, graph.n_edges / graph.n_pairs)
    low, high = np.quantile(draws, [(1 - level) / 2, (1 + level) / 2], axis=0)
    blank = np.where(counts.pairs > 0, 0.0, np.nan)
    observed = counts.edges / (counts.pairs + blank)
    estimates = (draws.mean(axis=0, dtype=float) + blank, low + blank, high + blank)
    return BlockProbabilities(row.blocks.names, np.bincount(labels), observed, *estimates)


def posterior_graphs(
    graph: GraphLike, row: ModelScore, draws: int, seed: int = 0, *, start: int = 0
) -> Batch:
    """Graphs from the posterior predictive of a row that was scored on `graph`.

    They have its sides and lack its unobserved pairs, and have no self-loops. Draw number
    `start + i` is the same in any batch.
    """
    graph, labels = _graph_of(graph, row), row.blocks.labels
    seed, start = whole_number(seed, "seed", 0, 2**63 - 1), whole_number(start, "start")
    indices = range(start, start + whole_number(draws, "draws", 1))
    possible = block_counts(graph, labels).pairs > 0
    hidden = graph.unobserved.astype(np.int64) @ (graph.n_nodes, 1)
    batches = []
    for index in indices:
        random = np.random.default_rng([seed, index, 2])
        chances = row.draw(random)
        nodes = np.ones(graph.n_nodes) if chances.nodes is None else chances.nodes
        order = np.lexsort((-nodes, labels))
        starts = np.concatenate([[0], np.cumsum(np.bincount(labels))])
        rates = np.where(possible, chances.blocks, 0.0)
        stream = open_stream(seed, index, 2)
        edges = order[_draw_edges(rates, starts, nodes[order], chances.are_odds, stream)]
        if chances.repeat:
            edges = np.vstack([edges, graph.edges[random.random(graph.n_edges) < chances.repeat]])
        if len(hidden):
            keys = np.sort(edges, axis=1) @ (graph.n_nodes, 1)
            edges = edges[hidden.take(hidden.searchsorted(keys), mode="clip") != keys]
        batches.append(Batch.of(Graph.from_edges(graph.n_nodes, edges, sides=graph.sides)))
    offsets = np.cumsum([0] + [len(batch.indices) for batch in batches[:-1]], dtype=np.uint32)
    return Batch(
        np.vstack([batch.indptr for batch in batches]) + offsets[:, None],
        np.concatenate([batch.indices for batch in batches]),
        batches[0].first_side,
    )


def _graph_of(graph: GraphLike, row: ModelScore) -> Graph:
    graph = as_graph(graph)
    if graph.n_nodes != len(row.blocks.labels):
        raise InputError(f"{row.name} was scored on another network. Pass the same one.")
    return graph


def _mean_chances(chances: Chances, labels: np.ndarray, density: float) -> np.ndarray:
    if chances.nodes is None:
        return chances.blocks + chances.repeat * density * (1 - chances.blocks)
    # Each block is summarised by the mean weights of its nodes in a few narrow ranges of weight.
    logs = np.log(chances.nodes)
    n_blocks, n_ranges = len(chances.blocks), 16 if len(chances.blocks) <= 30 else 6
    ranges = ((logs - logs.min()) / (np.ptp(logs) + 1e-9) * n_ranges).astype(int)
    parts, members, sizes = np.unique(
        labels * n_ranges + ranges, return_inverse=True, return_counts=True
    )
    blocks, weights = parts // n_ranges, np.bincount(members, chances.nodes) / sizes
    rates = chances.blocks[np.ix_(blocks, blocks)] * np.outer(weights, weights)
    between = rates / (1 + rates) if chances.are_odds else rates
    pairs = np.outer(sizes, sizes) - np.diag(sizes * (1 - 1e-9))
    cells = (blocks[:, None] * n_blocks + blocks).ravel()
    totals = np.bincount(cells, (pairs * between).ravel()) / np.bincount(cells, pairs.ravel())
    return totals.reshape(n_blocks, n_blocks)


@kernel
def _draw_edges(
    rates: np.ndarray, starts: np.ndarray, weights: np.ndarray, are_odds: bool, stream: np.ndarray
) -> np.ndarray:
    """Independent edges by skips and thinning (Miller and Hagberg, 2011), in O(nK + edges).

    Nodes are sorted by block, then by falling weight, so that the last probability bounds the next.
    """
    ends = []
    for block in range(len(rates)):
        for i in range(starts[block], starts[block + 1]):
            for other in range(block, len(rates)):
                scale = rates[block, other] * weights[i]
                j, bound = max(starts[other], i + 1), 1.0
                while scale > 0 and j < starts[other + 1]:
                    rate = scale * weights[j]
                    chance = rate / (1 + rate) if are_odds else rate
                    if uniform(stream) * bound < chance:
                        ends.append(i)
                        ends.append(j)
                    bound = chance
                    skip = math.log(uniform(stream)) / math.log1p(-bound) if bound < 1 else 0.0
                    j += 1 + int(min(abs(skip), len(weights)))
    return np.array(ends).reshape(len(ends) // 2, 2)

"""Consensus Monte Carlo: sample a posterior in shards of the data, and average the draws.

After Scott, Blocker, Bonassi, Chipman, George and McCulloch, "Bayes and big data" (2016).
"""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from occam_core.errors import InputError, whole_number
from occam_core.graph import Graph
from occam_core.io.convert import GraphLike, as_graph
from occam_core.models.labels import block_numbers
from occam_core.models.prior import numbers
from occam_core.progress import OnProgress, Progress, ignore
from occam_core.results import format_table, plain
from occam_core.workers import map_in_order

MAX_SHARDS = 256
MAX_CONSENSUS_BLOCKS = 100
MAX_VALUES = 50_000_000

# With f edges (or absent edges) to a shard, the merged mean is off by about √(2/f) posterior
# standard deviations, however many shards there are: 0.14 at 100, and under 0.05 here.
_FEWEST_IN_A_SHARD = 1000


@dataclass(frozen=True, eq=False, repr=False)
class Consensus:
    """Posterior draws of the probability of an edge between each pair of blocks.

    Attributes
    ----------
    pairs
        The two blocks' names, for each column of `draws`.
    shards
        How many shards each column was merged from.
    """

    pairs: tuple[tuple[str, str], ...]
    draws: np.ndarray
    shards: np.ndarray

    def to_dict(self) -> dict[str, Any]:
        spreads = self.draws.std(axis=0, ddof=1)
        lows, highs = np.quantile(self.draws, [0.025, 0.975], axis=0)
        columns = {
            "blocks": self.pairs,
            "mean": self.draws.mean(axis=0),
            "error": spreads / np.sqrt(len(self.draws)),
            "sd": spreads,
            "low": lows,
            "high": highs,
            "shards": self.shards,
        }
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        return plain({"draws": len(self.draws), "probabilities": rows})

    def __repr__(self) -> str:
        rows = [
            [" – ".join(row["blocks"]), *(f"{row[key]:.4g}" for key in ("mean", "low", "high"))]
            for row in self.to_dict()["probabilities"]
        ]
        return format_table(["blocks", "probability", "2.5%", "97.5%"], rows)


def consensus_posterior(
    graph: GraphLike,
    groups: str | ArrayLike | None = None,
    *,
    shards: int = 8,
    prior: tuple[float, float] = (1, 1),
    draws: int = 4000,
    seed: int = 0,
    executor: Executor | None = None,
    progress: OnProgress = ignore,
) -> Consensus:
    """The posterior of an Erdős–Rényi or block model's probabilities, sampled in shards.

    The observed pairs are dealt evenly among S shards. Each samples its own posterior under the
    prior to the power 1/S, and the draws are averaged by precision. A pair of blocks with too few
    edges for that many shards uses fewer, down to one, which is exact.

    Parameters
    ----------
    groups
        A node attribute or a label for each node; None for Erdős–Rényi's one probability.
    prior
        The Beta prior on each probability.
    """
    graph = as_graph(graph)
    shards = whole_number(shards, "shards", 1, MAX_SHARDS)
    seed, beta = whole_number(seed, "seed"), numbers(prior)
    if beta.shape != (2,) or not ((beta > 0) & (beta < np.inf)).all():
        raise InputError(f"prior must be two numbers above 0, such as (1, 1), not {prior!r}.")
    blocks, names = block_numbers(graph, groups)
    if len(names) > MAX_CONSENSUS_BLOCKS:
        raise InputError(f"There are {len(names):,} groups. Use at most {MAX_CONSENSUS_BLOCKS}.")
    edges, pairs = _deal(graph, blocks, shards, seed)
    rows, columns = np.nonzero(np.triu(pairs.sum(axis=0)))
    if not len(rows):
        raise InputError("This network has no observed pair of nodes. Use a larger one.")
    draws = whole_number(draws, "draws", 100, MAX_VALUES // len(rows))
    counts = np.stack([edges, pairs - edges])[:, :, rows, columns]
    used = (counts.sum(axis=1).min(axis=0) // _FEWEST_IN_A_SHARD).clip(1, shards)
    merged = np.zeros_like(counts)
    for shard in range(shards):
        merged[:, shard % used, np.arange(len(used))] += counts[:, shard]
    shapes = merged + (beta[:, None, None] - 1) / used + 1
    work = [(shard, shapes[:, shard, used > shard]) for shard in range(used.max())]
    weighted, precisions = np.zeros((draws, len(used))), np.zeros(len(used))
    for shard, drawn in enumerate(map_in_order(partial(_sample, seed, draws), work, executor)):
        precision = 1 / drawn.var(axis=0).clip(1e-300)
        weighted[:, used > shard] += precision * drawn
        precisions[used > shard] += precision
        progress(Progress(shard + 1, len(work), "Sampling the shards"))
    named = tuple((names[row], names[column]) for row, column in zip(rows, columns, strict=True))
    return Consensus(named, weighted / precisions, used)


def _sample(seed: int, draws: int, work: tuple[int, Sequence[np.ndarray]]) -> np.ndarray:
    shard, (a, b) = work
    return np.random.default_rng([seed, shard]).beta(a, b, (draws, len(a)))


def _deal(
    graph: Graph, blocks: np.ndarray, shards: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """The edges and observed pairs of each shard and pair of blocks (upper triangle).

    Nodes take residues in turn, and a pair goes to the sum of its two. Every node's pairs are thus
    spread over all the shards, so that a hub does not make one shard unlike the rest.
    """
    count, n = blocks.max() + 1, graph.n_nodes
    shuffled = np.random.default_rng(seed).random(n)
    residues = np.argsort(np.lexsort((shuffled, blocks))) % shards

    def tally(ends: np.ndarray) -> np.ndarray:
        low, high = np.sort(blocks[ends], axis=1).T
        cells = (residues[ends].sum(axis=1) % shards * count + low) * count + high
        return np.bincount(cells, minlength=shards * count**2).reshape(shards, count, count)

    members = np.bincount(residues * count + blocks, minlength=shards * count).reshape(shards, -1)
    every = np.arange(shards)
    ordered = np.stack([members.T @ members[(shard - every) % shards] for shard in every])
    ordered -= tally(np.column_stack([np.arange(n)] * 2))
    pairs = ordered // (1 + np.eye(count, dtype=np.int64))
    if graph.sides is not None:
        side = np.bincount(blocks, graph.sides) > 0
        pairs *= side[:, None] != side
    return tally(graph.edges), pairs - tally(graph.unobserved)

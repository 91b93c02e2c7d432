"""What the sampler draws from, and where it has got to."""

import math
from typing import NamedTuple

import numpy as np

from occam_core.evidence.blocks.sampler.variates import softplus
from occam_core.evidence.blocks.ties import Ties, degrees_and_chances, tally
from occam_core.evidence.families.pooled import log_hyperprior, shapes
from occam_core.evidence.matching import position_prior
from occam_core.evidence.problem import Problem
from occam_core.evidence.vectors import (
    WIDTH,
)
from occam_core.kernel import borrowing, signed
from occam_core.streams import Whole

PLAIN, POOLED, RANK1, CORRECTED = range(4)
CODES = {"sbm": PLAIN, "pooled_sbm": POOLED, "rank1_sbm": RANK1, "dc_sbm": CORRECTED}

# The likelihood sees log odds only up to this size, so that products of odds stay finite.
MOST_LOG_ODDS = 40.0


class Target(NamedTuple):
    """A family's prior. `grid[i, j]` is (a, b, log weight) of a Beta prior that it may have."""

    family: int
    grid: np.ndarray
    log_v: np.ndarray


class Chain(NamedTuple):
    """A partition and the parameters that go with it. Blocks keep their slots as others close.

    Attributes
    ----------
    labels, edges, pairs, size, side
        Each node's slot, and the counts for each slot, padded with empty ones to fill the lanes.
    slots, n_blocks
        The occupied slots come first, `n_blocks[0]` of them, and the next is the one to open.
    point
        The row and column of the present prior in the target's grid.
    log_odds, per_edge, per_pair
        For each pair of blocks: the parameter, and the log likelihood of an edge over a non-edge
        and of a non-edge. With degree correction, `per_pair` holds the odds instead.
    position
        logit x for each block of the rank-1 model.
    effect, spread
        Each node's addition to its log odds, and their standard deviation on each side.
    members, factors, place
        For each block, its nodes and the exponentials of their effects; each node's place in those.
    """

    labels: np.ndarray
    edges: np.ndarray
    pairs: np.ndarray
    size: np.ndarray
    side: np.ndarray
    slots: np.ndarray
    n_blocks: np.ndarray
    point: np.ndarray
    log_odds: np.ndarray
    per_edge: np.ndarray
    per_pair: np.ndarray
    position: np.ndarray
    effect: np.ndarray
    spread: np.ndarray
    members: np.ndarray
    factors: np.ndarray
    place: np.ndarray

    def fork(self) -> "Chain":
        return Chain(*(array.copy() for array in self))


def make_target(problem: Problem, family: str, log_v: np.ndarray) -> Target:
    """The prior of one of the families, as `FAMILIES[family].fit` has it."""
    code = CODES[family]
    if code != POOLED:
        a, b = position_prior(problem.prior) if code == RANK1 else problem.prior
        return Target(code, np.array([[[a, b, 0.0]]]), log_v)
    # The mean's grid is fine near the graph's own density, and reaches far from it.
    (n_edges, n_pairs), (a, b) = problem.totals, problem.prior
    steps = np.linspace(-5.5, 5.5, 111)
    log_odds = math.log((n_edges + a) / (n_pairs - n_edges + b)) + 0.15 * np.sinh(steps)
    points = np.stack(np.meshgrid(log_odds, np.linspace(-4, 10, 113)), axis=-1)
    flat = points.reshape(-1, 2)
    grid = np.column_stack([*shapes(flat), log_hyperprior(flat, problem.prior)])
    grid = grid.reshape(*points.shape[:2], 3)
    grid[..., 2] += np.log(np.cosh(steps))
    return Target(code, grid, log_v)


def start_chain(ties: Ties, target: Target, labels: np.ndarray, n_slots: int) -> Chain:
    """A chain at these labels (from 0, none unused), with parameters that still need warming up."""
    labels = labels.astype(np.uint32)
    counts = tally(ties, labels, n_slots)
    degrees, chances = degrees_and_chances(ties)
    density = (degrees.sum() + 1) / (chances.sum() + 2)
    rates = (counts.edges.sum(axis=0) + 1) / (counts.pairs.sum(axis=0) + 2)
    x = np.minimum(rates / math.sqrt(density), 0.95)
    width = ties.n_nodes if target.family == CORRECTED else 0
    return Chain(
        labels=labels,
        edges=counts.edges,
        pairs=counts.pairs,
        size=counts.size,
        side=counts.side,
        slots=np.arange(n_slots, dtype=np.uint32),
        n_blocks=np.array([labels.max() + 1], np.int64),
        point=np.array(target.grid.shape[:2], np.int64) // 2,
        log_odds=np.log((counts.edges + 0.5) / (counts.pairs - counts.edges + 0.5)),
        per_edge=np.zeros_like(counts.edges),
        per_pair=np.zeros_like(counts.edges),
        position=np.log(x / (1 - x)),
        effect=np.zeros(width),
        spread=np.full(2, 0.5),
        members=np.zeros((n_slots, width), np.uint32),
        factors=np.zeros((n_slots, -width % WIDTH + width)),
        place=np.zeros(width, np.uint32),
    )


@borrowing
def set_log_odds(chain: Chain, family: Whole, row: int, column: int, value: float) -> None:
    """Store one pair of blocks' parameter in the forms that the likelihood reads."""
    seen = min(max(value, -MOST_LOG_ODDS), MOST_LOG_ODDS)
    pair = math.exp(seen) if family == CORRECTED else -softplus(seen)
    chain.log_odds[row, column] = chain.log_odds[column, row] = value
    chain.per_edge[row, column] = chain.per_edge[column, row] = seen
    chain.per_pair[row, column] = chain.per_pair[column, row] = pair


@borrowing
def reach(chain: Chain) -> int:
    """How many slots hold the occupied blocks and the next one to open."""
    last = 0
    for i in range(min(chain.n_blocks[0] + 1, len(chain.slots))):
        last = max(last, signed(chain.slots[i]))
    return last + 1

"""Draw the parameters of the families without degree correction, given the partition."""

import math

import numpy as np

from occam_core.evidence.blocks.objective import Cells, cell_evidence, log_gamma
from occam_core.evidence.blocks.sampler.state import (
    MOST_LOG_ODDS,
    PLAIN,
    Chain,
    Target,
    reach,
    set_log_odds,
)
from occam_core.evidence.blocks.sampler.variates import accepts, jitter, logit_beta, softplus
from occam_core.evidence.vectors import (
    WIDTH,
    Floats,
    exp,
    floats,
    keep,
    larger,
    log,
    read,
    smaller,
    write,
)
from occam_core.features.lanes import load, total
from occam_core.kernel import borrowing, inline, inner, signed


@inner
def cells_at(grid: np.ndarray, row: int, column: int) -> Cells:
    """The Beta prior at one point of a target's grid."""
    a, b = grid[row, column, 0], grid[row, column, 1]
    return Cells(a, b, False, log_gamma(a + b) - log_gamma(a) - log_gamma(b), 1.0)


@inline
def draw_probabilities(chain: Chain, cells: Cells, stream: np.ndarray) -> None:
    """Each pair of blocks' probability, from its Beta posterior."""
    for i in range(chain.n_blocks[0]):
        for j in range(i + 1):
            row, column = signed(chain.slots[i]), signed(chain.slots[j])
            edges, pairs = chain.edges[row, column], chain.pairs[row, column]
            value = logit_beta(stream, cells.a + edges, cells.b + pairs - edges)
            set_log_odds(chain, signed(PLAIN), row, column, value)


@inline
def draw_pooled_prior(chain: Chain, target: Target, stream: np.ndarray) -> None:
    """A Metropolis step along each axis of the grid, with the probabilities integrated out."""
    point, grid = chain.point, target.grid
    current = _grid_posterior(chain, grid, point[0], point[1])
    for axis in range(2):
        step = round(jitter(stream) * (2.0 + 16.0 / chain.n_blocks[0]))
        row, column = point[0] + step * (1 - axis), point[1] + step * axis
        if 0 <= row < grid.shape[0] and 0 <= column < grid.shape[1]:
            proposed = _grid_posterior(chain, grid, row, column)
            if accepts(stream, proposed - current):
                point[0], point[1], current = row, column, proposed


@borrowing
def _grid_posterior(chain: Chain, grid: np.ndarray, row: int, column: int) -> float:
    cells, lanes = cells_at(grid, row, column), floats(0.0)
    for i in range(chain.n_blocks[0]):
        block = signed(chain.slots[i])
        for at in range(0, block + 1, WIDTH):
            edges, pairs = read(chain.edges, block, at), read(chain.pairs, block, at)
            lanes += keep(cell_evidence(cells, edges, pairs), block + 1 - at)
    return grid[row, column, 2] + total(lanes)


@inline
def draw_positions(chain: Chain, cells: Cells, stream: np.ndarray) -> None:
    """Metropolis steps on each block's logit x, for the rank-1 model."""
    end = reach(chain)
    for i in range(chain.n_blocks[0]):
        block = signed(chain.slots[i])
        power = cells.a + chain.edges[block, block]
        for j in range(chain.n_blocks[0]):
            power += chain.edges[block, chain.slots[j]]
        scale = 2.0 * math.sqrt(
            1.0 / power + 1.0 / (cells.b + chain.size[block] * len(chain.labels))
        )
        position = chain.position[block]
        current = _position_posterior(chain, block, end, position, power, cells.b)
        for _ in range(2):
            trial = position + scale * jitter(stream)
            proposed = _position_posterior(chain, block, end, trial, power, cells.b)
            if accepts(stream, proposed - current):
                position, current = trial, proposed
        set_position(chain, block, end, position)


@borrowing
def set_position(chain: Chain, block: int, end: int, position: float) -> None:
    """Give a block its logit x, and the probabilities x x′ with the slots before `end`."""
    chain.position[block] = position
    per_edge, per_pair, most = chain.per_edge, chain.per_pair, math.exp(MOST_LOG_ODDS)
    for at in range(0, end, WIDTH):
        against = _odds_against(position, load(chain.position, at, WIDTH))
        odds = smaller(larger(1.0 / against, 1.0 / most), most)
        write(per_edge, block, at, log(odds))
        write(per_pair, block, at, 0.0 - log(1.0 + odds))
    for other in range(end):
        per_edge[other, block], per_pair[other, block] = (
            per_edge[block, other],
            per_pair[block, other],
        )


@inner
def _odds_against(position: float, others: Floats) -> Floats:
    """(1 − x x′) / (x x′) from the logits, free of cancellation near 1."""
    first = math.exp(min(-position, 300.0))
    second = exp(smaller(larger(0.0 - others, -700.0), 300.0))
    return first + second + first * second + 1e-300


@borrowing
def _position_posterior(
    chain: Chain, block: int, end: int, position: float, power: float, b: float
) -> float:
    chain.position[block], lanes = position, floats(0.0)
    for at in range(0, end, WIDTH):
        against = _odds_against(position, load(chain.position, at, WIDTH))
        absent = read(chain.pairs, block, at) - read(chain.edges, block, at)
        lanes += absent * log(against / (1.0 + against))
    return power * position - (power + b) * softplus(position) + total(lanes)

"""Draw the parameters of the families without degree correction, given the partition."""

import math

import numpy as np

from occam_core.evidence.blocks.objective import Cells, cell_evidence, log_gamma
from occam_core.evidence.blocks.sampler.state import PLAIN, RANK1, Chain, Target, set_log_odds
from occam_core.evidence.blocks.sampler.variates import accepts, jitter, logit_beta, softplus
from occam_core.kernel import kernel


@kernel
def cells_at(grid: np.ndarray, row: int, column: int) -> Cells:
    """The Beta prior at one point of a target's grid."""
    a, b = grid[row, column, 0], grid[row, column, 1]
    return Cells(a, b, False, log_gamma(a + b) - log_gamma(a) - log_gamma(b), 1.0)


@kernel
def draw_probabilities(chain: Chain, cells: Cells, stream: np.ndarray) -> None:
    """Each pair of blocks' probability, from its Beta posterior."""
    for i in range(chain.n_blocks[0]):
        for j in range(i + 1):
            row, column = int(chain.slots[i]), int(chain.slots[j])
            edges, pairs = chain.edges[row, column], chain.pairs[row, column]
            value = logit_beta(stream, cells.a + edges, cells.b + pairs - edges)
            set_log_odds(chain, np.int64(PLAIN), row, column, value)


@kernel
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


@kernel
def _grid_posterior(chain: Chain, grid: np.ndarray, row: int, column: int) -> float:
    cells, total = cells_at(grid, row, column), grid[row, column, 2]
    for i in range(chain.n_blocks[0]):
        for j in range(i + 1):
            first, second = chain.slots[i], chain.slots[j]
            total += cell_evidence(cells, chain.edges[first, second], chain.pairs[first, second])
    return total


@kernel
def draw_positions(chain: Chain, cells: Cells, stream: np.ndarray) -> None:
    """Metropolis steps on each block's logit x, for the rank-1 model."""
    for i in range(chain.n_blocks[0]):
        block = int(chain.slots[i])
        power = cells.a + chain.edges[block, block]
        for j in range(chain.n_blocks[0]):
            power += chain.edges[block, chain.slots[j]]
        scale = 2.0 * math.sqrt(
            1.0 / power + 1.0 / (cells.b + chain.size[block] * len(chain.labels))
        )
        position = chain.position[block]
        current = _position_posterior(chain, block, position, power, cells.b)
        for _ in range(2):
            trial = position + scale * jitter(stream)
            proposed = _position_posterior(chain, block, trial, power, cells.b)
            if accepts(stream, proposed - current):
                position, current = trial, proposed
        set_position(chain, block, position)


@kernel
def set_position(chain: Chain, block: int, position: float) -> None:
    """Give a block its logit x, and the probabilities x x′ that follow."""
    chain.position[block] = position
    for i in range(chain.n_blocks[0] + 1):
        other = int(chain.slots[i]) if i < chain.n_blocks[0] else block
        value = -math.log(_odds_against(position, chain.position[other]))
        set_log_odds(chain, np.int64(RANK1), block, other, value)


@kernel
def _odds_against(position: float, other: float) -> float:
    """(1 − x x′) / (x x′) from the two logits, free of cancellation near 1."""
    first, second = math.exp(min(-position, 300.0)), math.exp(min(-other, 300.0))
    return first + second + first * second + 1e-300


@kernel
def _position_posterior(chain: Chain, block: int, position: float, power: float, b: float) -> float:
    total = power * position - (power + b) * softplus(position)
    for i in range(chain.n_blocks[0]):
        other = chain.slots[i]
        against = _odds_against(position, position if other == block else chain.position[other])
        absent = chain.pairs[block, other] - chain.edges[block, other]
        total += absent * math.log(against / (1.0 + against))
    return total

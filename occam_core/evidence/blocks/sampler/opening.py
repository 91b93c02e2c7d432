"""Open a block for one node, and close one that has emptied."""

import numpy as np

from occam_core.evidence.blocks.objective import Cells, cell_evidence
from occam_core.evidence.blocks.sampler.effects import log_odds_prior
from occam_core.evidence.blocks.sampler.parameters import set_position
from occam_core.evidence.blocks.sampler.state import CORRECTED, RANK1, Chain, Target, set_log_odds
from occam_core.evidence.blocks.sampler.variates import logit_beta, softplus
from occam_core.evidence.blocks.sampler.visit import Visit
from occam_core.evidence.blocks.ties import Ties
from occam_core.evidence.vectors import WIDTH
from occam_core.features.lanes import load, total
from occam_core.kernel import borrowing, signed


@borrowing
def offer_block(
    ties: Ties,
    target: Target,
    chain: Chain,
    cells: Cells,
    node: int,
    was_alone: bool,
    end: int,
    visit: Visit,
    stream: np.ndarray,
) -> float:
    """Prepare a new block for a node, and return its log weight beside the open ones.

    Conjugate probabilities are integrated out. Other parameters are drawn, unless the node has just
    left them, and the caller adds their likelihood: Neal's (2000) algorithms 2 and 8.
    """
    n_blocks, side = chain.n_blocks[0], int(ties.side[node])
    spare, second = signed(chain.slots[n_blocks]), 0
    if ties.two_mode:
        chain.side[spare] = side
        for i in range(n_blocks):
            second += int(chain.side[chain.slots[i]])
    first = n_blocks - second
    weight = min(target.log_v[first + 1 - side, second + side] - target.log_v[first, second], 1e6)
    if target.family == RANK1:
        if not was_alone:
            set_position(chain, spare, end, logit_beta(stream, cells.a, cells.b))
        return weight
    effect = chain.effect[node] if target.family == CORRECTED else 0.0
    if target.family == CORRECTED and not was_alone:
        draw_row(ties, chain, cells, target.family, node, effect, visit, stream)
    links, partners = visit.links, visit.partners
    if ties.own_pair:
        links[spare], partners[spare] = ties.loop[node], ties.own_pair
    for at in range(0, end, WIDTH):
        weight += total(cell_evidence(cells, load(links, at, WIDTH), load(partners, at, WIDTH)))
    for i in range(n_blocks + 1 if target.family == CORRECTED else 0):
        block = chain.slots[i]
        if partners[block] > 0.0:
            # The prior over the density that `draw_row` drew from.
            value = chain.log_odds[spare, block]
            weight += log_odds_prior(cells, value) - log_odds_prior(cells, value + effect)
            weight += partners[block] * softplus(value + effect) - links[block] * (value + effect)
    return weight


@borrowing
def draw_row(
    ties: Ties,
    chain: Chain,
    cells: Cells,
    family: int,
    node: int,
    effect: float,
    visit: Visit,
    stream: np.ndarray,
) -> None:
    """A new block's log odds, from the Beta posteriors of its one node, less that node's effect."""
    spare, links, partners = signed(chain.slots[chain.n_blocks[0]]), visit.links, visit.partners
    links[spare], partners[spare] = ties.loop[node], ties.own_pair
    for i in range(chain.n_blocks[0] + 1):
        block = signed(chain.slots[i])
        value = logit_beta(stream, cells.a + links[block], cells.b + partners[block] - links[block])
        set_log_odds(chain, family, spare, block, value - (effect if partners[block] > 0 else 0.0))


@borrowing
def close_block(chain: Chain, block: int) -> None:
    """Make an emptied block the next to open."""
    chain.n_blocks[0] -= 1
    for i in range(chain.n_blocks[0]):
        if chain.slots[i] == block:
            chain.slots[i] = chain.slots[chain.n_blocks[0]]
    chain.slots[chain.n_blocks[0]] = block

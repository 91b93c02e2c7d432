"""How far the sum over labellings might lie above the lower bound."""

import math

import numpy as np

from occam_core.batch import Batch
from occam_core.evidence.blocks.ties import Ties, degrees_and_chances
from occam_core.features.measure import measure
from occam_core.graph import Graph

# Without structure, the sum is the single block and a few strays, a few nats above the bound.
QUIET_HEADROOM = 5.0


def headroom(n_nodes: int, n_blocks: int) -> float:
    """A rule of thumb, not a bound: a quarter of the entropy of labels drawn at random."""
    return QUIET_HEADROOM + 0.25 * n_nodes * math.log(max(n_blocks, 2))


def has_detectable_blocks(graph: Graph) -> bool:
    """Whether the Bethe Hessian shows any block, as it does well before the bound can."""
    return graph.n_nodes >= 3 and measure(Batch.of(graph), ["n_blocks"])["n_blocks"][0] > 1


def has_uneven_degrees(ties: Ties) -> bool:
    """Whether Pearson's statistic for the degrees is three standard deviations above its mean."""
    degrees, chances = degrees_and_chances(ties)
    density = (degrees.sum() + 1) / (chances.sum() + 2)
    expected = density * np.maximum(chances, 1.0)
    pearson = ((degrees - expected) ** 2 / (expected * (1 - density))).sum()
    return bool(pearson > ties.n_nodes + 3 * math.sqrt((2 + 1 / expected).sum()))

"""Blocks for the rank-1 model, which can only sort nodes into tiers of activity.

In a sparse rank-1 graph a node's degree says all that there is to know about its block, so the
best partition cuts the order of the degrees, and dynamic programming finds the best cuts exactly.
"""

import numpy as np
from scipy.special import betaln, gammaln, xlogy

from occam_core.evidence.blocks.search import Candidate
from occam_core.evidence.blocks.ties import Ties, activity, degrees_and_chances

_MOST_TIERS = 32
_MOST_LEVELS = 300


def activity_tiers(
    ties: Ties, log_v: np.ndarray, position_prior: tuple[float, float], most: int | None
) -> dict[int, Candidate]:
    """The best cut into each number of tiers. The values are approximate, up to a constant."""
    degrees, chances = degrees_and_chances(ties)
    level = _levels(activity(ties))
    n_levels = int(level.max()) + 1
    totals = [
        np.r_[0, np.bincount(level, weights).cumsum()] for weights in (None, degrees, chances)
    ]
    low, high = np.triu_indices(n_levels + 1, 1)
    size, hits, trials = (total[high] - total[low] for total in totals)
    density = (degrees.sum() + 1) / (chances.sum() + 2)
    worth = np.full((n_levels + 1,) * 2, -np.inf)
    worth[low, high] = gammaln(size + 1) + _tier_evidence(hits, trials, density, position_prior)

    tiers, starts, best = {}, [np.zeros(n_levels + 1, int)], worth[0]
    for n_tiers in range(1, min(n_levels, most or _MOST_TIERS) + 1):
        cuts = [n_levels]
        for start in reversed(starts):
            cuts.insert(0, start[cuts[0]])
        labels = np.repeat(np.arange(n_tiers, dtype=np.uint32), np.diff(cuts))[level]
        tiers[n_tiers] = Candidate(best[-1] + log_v[n_tiers, 0], n_tiers, labels)
        extended = best[:, None] + worth
        starts.append(extended.argmax(axis=0))
        best = extended.max(axis=0)
    return tiers


def _levels(rates: np.ndarray) -> np.ndarray:
    values, level = np.unique(rates, return_inverse=True)
    if len(values) <= _MOST_LEVELS:
        return level
    # A count's noise is even on the scale of its square root.
    rounded = np.rint(np.sqrt(rates / values[-1]) * (_MOST_LEVELS - 1))
    return np.unique(rounded, return_inverse=True)[1]


def _tier_evidence(
    hits: np.ndarray, trials: np.ndarray, density: float, prior: tuple[float, float]
) -> np.ndarray:
    """A tier's ties as binomial with the rate x √density, and x integrated out under its prior."""
    a, b = prior
    rate = (hits + 1) / (trials + 2)
    position = np.minimum(rate / np.sqrt(density), 0.99)
    log_prior = xlogy(a - 1, position) + xlogy(b - 1, 1 - position) - betaln(a, b)
    return betaln(hits + 1, trials - hits + 1) + log_prior - 0.5 * np.log(density)

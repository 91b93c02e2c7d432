"""Posterior draws for the models that give each node an effect."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from occam_core.evidence.problem import Chances


@dataclass(frozen=True, eq=False)
class EffectDraws:
    """Draws edge probabilities from a mean-field fit.

    A node's weight is the exponential of its effect if `are_odds`, and else its logistic. Factors
    are independent, while the data fix each block's total weight far more tightly. So every draw is
    scaled to `totals`, and the doubt about each pair of blocks comes from its own counts.
    """

    labels: np.ndarray
    means: np.ndarray
    spreads: np.ndarray
    totals: np.ndarray
    rates: np.ndarray
    present: np.ndarray
    absent: np.ndarray
    numbers: np.ndarray
    are_odds: bool

    def __call__(self, random: np.random.Generator) -> Chances:
        effects = random.normal(self.means, self.spreads)
        weights = np.exp(effects) if self.are_odds else expit(effects)
        weights *= (self.totals / np.bincount(self.labels, weights))[self.labels]
        chance = random.beta(self.present, self.absent).clip(max=1 - 1e-12)
        if self.are_odds:
            noise = chance / (1 - chance) * self.absent / self.present
            return Chances((self.rates * noise)[self.numbers], weights, are_odds=True)
        noise = chance * (self.present + self.absent) / self.present
        return Chances(self.rates[self.numbers], np.minimum(weights * np.sqrt(noise), 1.0))

"""Which parameter drives which feature, from draws that were made anyway."""

import math
from dataclasses import dataclass

import numpy as np

from occam_core.models.concordance import Concordance
from occam_core.predictive.draws import Draws

_MOST_SLICES = 20


@dataclass(frozen=True)
class Driver:
    """The share of a feature's variation that one parameter accounts for by itself.

    `error` is its standard error. `trend` is the rank correlation: above 0 if they rise together.
    """

    parameter: str
    label: str
    feature: str
    share: float
    error: float
    trend: float


def drivers(draws: Draws) -> list[Driver]:
    """The first-order sensitivity index of each feature's rank to each parameter that varies."""
    family = draws.model
    while isinstance(family, Concordance):
        family = family.base
    found = []
    for name in family.priors(draws.n_nodes):
        label = family.parameters(draws.n_nodes)[name].label
        setting = _ranks(draws.parameters.get(name, np.zeros(1)))
        if setting.any():
            n_slices = min(_MOST_SLICES, math.isqrt(len(draws)) // 2 + 1)
            slices = np.unique(np.floor((setting + 0.5) * n_slices), return_inverse=True)[1]
            for feature, values in draws.features.items():
                found.append(Driver(name, label, feature, *_index(setting, slices, _ranks(values))))
    return found


def _ranks(values: np.ndarray) -> np.ndarray:
    """Mid-ranks from −½ to ½. They keep a few huge counts from deciding the answer."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - counts / 2)[which] / len(values) - 0.5


def _index(
    setting: np.ndarray, slices: np.ndarray, ranks: np.ndarray
) -> tuple[float, float, float]:
    if not ranks.any():
        return 0.0, 0.0, 0.0
    counts = np.bincount(slices)
    residuals = ranks - (np.bincount(slices, ranks) / counts)[slices]
    left = residuals.var(ddof=len(counts)) / ranks.var(ddof=1)
    error = np.std(left * ranks**2 - residuals**2) / ranks.var() / math.sqrt(len(ranks))
    return max(1 - float(left), 0.0), float(error), float(np.corrcoef(setting, ranks)[0, 1])

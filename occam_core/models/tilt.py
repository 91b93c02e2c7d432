"""The concordance functions of a tilted model at one size, and the weight they give a graph."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from occam_core.features.measure import measure
from occam_core.kernel import kernel
from occam_core.models.edges import Edges
from occam_core.models.placement import ListedEdges
from occam_core.models.size import Size

FEWEST_EFFECTIVE_DRAWS = 100


@dataclass(frozen=True, eq=False)
class Tilt:
    """Each term, with its pull: the strength times its weight. Terms with no pull are left out.

    Attributes
    ----------
    ranges
        For each feature, (low, high, width, pull).
    degree_cdf, degree_pull
        The wanted share of nodes with each degree or less.
    listed
        The expected and forbidden edges, if there are any.
    """

    ranges: dict[str, tuple[float, float, float, float]]
    degree_cdf: np.ndarray
    degree_pull: float
    listed: ListedEdges | None

    def weigh(self, edges: Edges, keys: np.ndarray, size: Size) -> tuple[np.ndarray, np.ndarray]:
        """Each graph's log weight, and which of its nodes stand for those of the listed edges."""
        batch = edges.to_batch(size)
        log_weights, placed = np.zeros(len(keys)), np.empty((len(keys), 0), np.int64)
        if self.listed:
            log_weights, placed = self.listed.place(batch, keys)
        if self.ranges:
            for name, values in measure(batch, self.ranges).items():
                log_weights += score_range(values, *self.ranges[name])
        if self.degree_pull:
            n = size.n_nodes
            cells = np.diff(batch.indptr) + n * np.arange(len(keys))[:, None]
            counts = np.bincount(cells.ravel(), minlength=cells.size).reshape(-1, n)
            distances = np.abs(counts.cumsum(axis=1) / n - self.degree_cdf).sum(axis=1)
            log_weights -= self.degree_pull * distances
        return log_weights, placed


def score_range(value: Any, low: float, high: float, width: float, pull: float) -> Any:
    """0 inside the range; outside, one pull for missing it and one more for each width away."""
    miss = np.maximum(low - value, value - high)
    return -pull * (miss > 1e-9) * (1 + np.maximum(miss, 0) / width)


score_one_range = kernel(score_range)


def effective_draws(log_weights: np.ndarray) -> float:
    """Kish's effective sample size: how many unweighted draws these are worth."""
    weights = np.exp(log_weights - log_weights.max())
    return float(weights.sum() ** 2 / (weights @ weights))


def too_few_effective(effective: float, draws: int) -> str:
    """The refusal, with its remedy."""
    return (
        f"This tilt asks for graphs that its base model seldom draws: {draws:,} draws are worth "
        f"only {effective:,.0f}. Lower the strength, widen the ranges, or fit the base model's "
        "prior to the ranges first."
    )

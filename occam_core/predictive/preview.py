"""A quick look at a tilted model, by reweighting its base model's draws."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from occam_core.errors import InputError
from occam_core.models.concordance import Concordance
from occam_core.models.size import Nodes, Size
from occam_core.models.tilt import FEWEST_EFFECTIVE_DRAWS, effective_draws, too_few_effective
from occam_core.predictive.draws import Draws
from occam_core.predictive.simulate import DEFAULT_FEATURES, prior_predictive
from occam_core.progress import OnProgress, ignore
from occam_core.results import format_table, plain


@dataclass(frozen=True, eq=False, repr=False)
class Preview:
    """The base model's `draws`, and `weights` (summing to 1) that make them the tilted model's.

    Attributes
    ----------
    effective_draws
        How many unweighted draws they are worth.
    refusal
        With under 100 effective draws, the reason and remedy; nothing is then estimated.
    """

    draws: Draws
    weights: np.ndarray
    effective_draws: float
    refusal: str | None

    def summary(self) -> dict[str, dict[str, float]]:
        """Each feature's mean before and after the tilt, and the latter's standard error."""
        if self.refusal:
            raise InputError(self.refusal)
        rows = {}
        for name, values in self.draws.features.items():
            mean = float(self.weights @ values)
            error = math.sqrt(self.weights**2 @ (values - mean) ** 2)
            rows[name] = {"base_mean": float(values.mean()), "mean": mean, "error": error}
        return rows

    def resampled(self) -> Draws:
        """The base's draws, each repeated in proportion to its weight: for histograms only."""
        if self.refusal:
            raise InputError(self.refusal)
        shares = (np.arange(len(self.weights)) + 0.5) / len(self.weights)
        rows = np.searchsorted(self.weights.cumsum(), shares)
        return replace(
            self.draws,
            features={name: values[rows] for name, values in self.draws.features.items()},
            parameters={name: values[rows] for name, values in self.draws.parameters.items()},
        )

    def to_dict(self) -> dict[str, Any]:
        return plain(
            {
                "draws": len(self.weights),
                "effective_draws": self.effective_draws,
                "refusal": self.refusal,
                "summary": None if self.refusal else self.summary(),
            }
        )

    def __repr__(self) -> str:
        if self.refusal:
            return self.refusal
        rows = [
            [name, f"{row['base_mean']:.4g}", f"{row['mean']:.4g}", f"{row['error']:.2g}"]
            for name, row in self.summary().items()
        ]
        table = format_table(["feature", "base mean", "tilted mean", "± error"], rows)
        return f"{len(self.weights):,} draws, worth {self.effective_draws:,.0f}\n\n{table}"


def preview_tilt(
    model: Concordance,
    n_nodes: Nodes = 100,
    n_edges: int | None = None,
    features: Iterable[str] = DEFAULT_FEATURES,
    draws: int = 2000,
    seed: int = 0,
    *,
    progress: OnProgress = ignore,
) -> Preview:
    """Reweight the draws of a tilted model's base, at the cost of those draws alone.

    The options are those of `prior_predictive`. A preview that is refused may still be drawn by
    that function, which runs a longer pilot and can use a chain.
    """
    if not isinstance(model, Concordance):
        raise InputError(f"Only a Concordance can be previewed, not {model!r}.")
    weighted = model.weighted(Size.of(n_nodes, n_edges), progress)
    drawn = prior_predictive(
        weighted,
        n_nodes,
        n_edges,
        features,
        draws,
        seed,
        progress=lambda step: progress(replace(step, partial=None)),
    )
    log_weights = drawn.parameters.pop("log_weight")
    weights, effective = np.exp(log_weights - log_weights.max()), effective_draws(log_weights)
    refusal = too_few_effective(effective, draws) if effective < FEWEST_EFFECTIVE_DRAWS else None
    return Preview(replace(drawn, model=model.base), weights / weights.sum(), effective, refusal)

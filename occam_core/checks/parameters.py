"""Posteriors of a model's parameters, from a comparison's own draws.

This is approximate Bayesian computation. Among the draws near the observation, a regression of the
parameter on the features gives one summary (Fearnhead and Prangle, 2012). Those whose summaries are
nearest are kept, and moved along the local slope (Beaumont, Zhang and Balding, 2002).
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtri

from occam_core.compare.evidence import FeatureEvidence
from occam_core.compare.losses import mid_ranks
from occam_core.elicit.probability import Share
from occam_core.errors import InputError, look_up
from occam_core.results import plain

_SHARE_NEAR = 0.4
_SHARE_KEPT = 0.1
# A whole number cannot be moved along a slope, so its neighbours must be nearer.
_SHARE_KEPT_WHOLE = 0.03
_FEWEST_KEPT = 25
_DRAWS_PER_TERM = 20


@dataclass(frozen=True, eq=False)
class ParameterPosterior:
    """Draws of one parameter, before (`prior`) and after (`values`) seeing the features.

    When the model does not fit, they only describe those of its graphs that come nearest.
    """

    model: str
    parameter: str
    label: str
    prior: np.ndarray
    values: np.ndarray
    fits: bool

    @property
    def is_integer(self) -> bool:
        return _is_whole(self.prior)

    @property
    def median(self) -> float:
        return float(np.quantile(self.values, 0.5, method="inverted_cdf"))

    def interval(self, level: float = 0.9) -> tuple[float, float]:
        """The central interval that holds `level` of the posterior.

        For a whole number, the run of likeliest values whose mass is nearest to `level`;
        `probability` gives that mass.
        """
        if not 0 < level < 1:
            raise InputError(f"The level must lie between 0 and 1, such as 0.9, not {level!r}.")
        if self.is_integer:
            return _likeliest_run(self.values, level)
        # Weibull's positions give an interval that a further draw falls in with that probability.
        low, high = np.quantile(self.values, [(1 - level) / 2, (1 + level) / 2], method="weibull")
        return float(low), float(high)

    def probability(self, low: float, high: float | None = None) -> Share:
        """The posterior probability of a range, or of one value."""
        high = low if high is None else high
        if not low <= high:
            raise InputError(f"Give a range from low to high, not {low!r} to {high!r}.")
        return Share.of((self.values >= low) & (self.values <= high))

    def to_dict(self) -> dict[str, Any]:
        summary = {"median": self.median, "interval": self.interval(), "fits": self.fits}
        return plain({"model": self.model, "parameter": self.parameter} | summary)

    def __str__(self) -> str:
        low, high = self.interval()
        return (
            f"{self.model}, {self.parameter}: median {self.median:.3g}, "
            f"with {self.probability(low, high).value:.0%} from {low:.3g} to {high:.3g}"
        )


def free_parameters(evidence: FeatureEvidence, model: str) -> dict[str, np.ndarray]:
    """The draws of each of a model's parameters that has a prior rather than one value."""
    draws = look_up(evidence.simulation.parameters, model, "model")
    return {name: values for name, values in draws.items() if np.ptp(values) > 0}


def model_posteriors(evidence: FeatureEvidence, model: str) -> list[ParameterPosterior]:
    """The posterior of each of a model's free parameters."""
    return [parameter_posterior(evidence, model, name) for name in free_parameters(evidence, model)]


def parameter_posterior(
    evidence: FeatureEvidence, model: str, parameter: str
) -> ParameterPosterior:
    """The posterior of one parameter of one model, given the observed features.

    Parameters
    ----------
    evidence
        A comparison's `evidence`.
    model, parameter
        Names, such as "BA" and "exponent".
    """
    prior = look_up(free_parameters(evidence, model), parameter, f"free parameter of {model}")
    observation, draws = evidence.simulation.observation, evidence.simulation.features[model]
    share = _SHARE_KEPT_WHOLE if _is_whole(prior) else _SHARE_KEPT
    n_kept = max(int(share * len(prior)), _FEWEST_KEPT)
    names = [axis.feature for axis in evidence.axes]
    if not names or any(map(observation.is_range, names)):
        gaps = np.zeros(len(prior))
        for axis in evidence.axes:
            values = draws[axis.feature]
            nearest = np.clip(values, *observation.limits(axis.feature))
            gaps += (axis.place(values) - axis.place(nearest)) ** 2
        # Every draw within the ranges is an exact posterior draw.
        values = prior[gaps <= np.sort(gaps)[n_kept - 1]]
    else:
        columns = [np.append(draws[name], observation.values[name]) for name in names]
        values = _adjusted_neighbours(prior, np.column_stack(columns), n_kept)
    described = evidence.simulation.models[model].parameters(observation.n_nodes)
    label = described[parameter].label if parameter in described else parameter.replace("_", " ")
    return ParameterPosterior(model, parameter, label, prior, values, evidence.models[model].fits)


def _likeliest_run(values: np.ndarray, level: float) -> tuple[float, float]:
    distinct, counts = np.unique(values, return_counts=True)
    below, runs = np.append(0, counts.cumsum()) / len(values), []
    for length in range(1, len(distinct) + 1):
        masses = below[length:] - below[:-length]
        first = masses.argmax()
        runs.append((abs(masses[first] - level), distinct[first], distinct[first + length - 1]))
    _, low, high = min(runs)
    return float(low), float(high)


def _adjusted_neighbours(prior: np.ndarray, features: np.ndarray, n_kept: int) -> np.ndarray:
    """Posterior draws, where the last row of `features` is the observed one.

    On normal scores, neither a far-off observation nor the adjustment can leave the draws' range.
    """
    scores = np.column_stack(list(map(_normal_scores, features.T)))
    distances = ((scores[:-1] - scores[-1]) ** 2).sum(axis=1)
    near = np.argsort(distances, kind="stable")[: max(int(_SHARE_NEAR * len(prior)), n_kept)]
    is_whole = _is_whole(prior)
    prior, features = prior[near], features[np.append(near, -1)]
    target = _normal_scores(prior)
    terms = np.column_stack([np.ones(len(features)), *map(_normal_scores, features.T)])
    rows, columns = np.triu_indices(terms.shape[1])
    if len(rows) * _DRAWS_PER_TERM <= len(prior):
        terms = terms[:, rows] * terms[:, columns]
    summary = terms @ np.linalg.lstsq(terms[:-1], target, rcond=1e-6)[0]
    offsets = summary[:-1] - np.clip(summary[-1], summary[:-1].min(), summary[:-1].max())
    if is_whole:
        unexplained = np.var(target - summary[:-1]) + 1e-12
        gaps = offsets**2 / unexplained + distances[near] / 2
        return prior[gaps <= np.sort(gaps)[n_kept - 1]]
    kept = np.abs(offsets) <= np.sort(np.abs(offsets))[n_kept - 1]
    local = np.column_stack([np.ones(kept.sum()), offsets[kept]])
    slope = np.linalg.lstsq(local, target[kept], rcond=1e-6)[0][1]
    return np.interp(target[kept] - slope * offsets[kept], np.sort(target), np.sort(prior))


def _is_whole(values: np.ndarray) -> bool:
    return bool((values == values.round()).all())


def _normal_scores(values: np.ndarray) -> np.ndarray:
    return ndtri(mid_ranks(np.sort(values), values))

"""Stage two: what the draws say about each model. Nothing here depends on weights or the loss."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from occam_core.compare.density import Estimate, fit_density
from occam_core.compare.losses import LOSSES, Target
from occam_core.compare.simulation import Simulation
from occam_core.compare.space import Axis, fit_axis, redundant_features
from occam_core.features.table import FEATURES
from occam_core.progress import OnProgress, Progress, ignore
from occam_core.workers import map_in_order

# A model fits unless fewer than this share of its own graphs are as unusual as the observation.
# If one candidate is true, all are rejected no more often than that.
FIT_LEVEL = 0.02
_ENOUGH_FOR_ONE_FEATURE = 8000
_CERTAIN = Estimate(0.0, 0.0, "estimate")


@dataclass(frozen=True)
class Position:
    """The shares of a model's draws that lie below and above the observed value or range."""

    below: float
    above: float

    @property
    def percentile(self) -> float:
        return 50 * (1 + self.below - self.above)

    @property
    def fails(self) -> bool:
        """Whether the observation lies beyond all but a few of the draws."""
        return max(self.below, self.above) > 1 - FIT_LEVEL / 2


@dataclass(frozen=True, eq=False)
class ExpectedLosses:
    """Each feature's expected loss, and the Monte Carlo covariance of their logs."""

    means: np.ndarray
    covariance: np.ndarray


@dataclass(frozen=True, eq=False)
class ModelEvidence:
    """One model: on all the features at once, on each alone, and under each loss.

    `density` is the whole joint density, and `nearness` how near the model comes.
    """

    density: Estimate
    nearness: Estimate
    p_value: float
    by_feature: Mapping[str, Estimate]
    positions: Mapping[str, Position]
    losses: Mapping[str, ExpectedLosses]

    @property
    def fits(self) -> bool:
        return self.p_value >= FIT_LEVEL


@dataclass(frozen=True, eq=False)
class FeatureEvidence:
    """All that a decision needs.

    Attributes
    ----------
    features
        The features in the table's order, which is that of each `ExpectedLosses`.
    axes
        Those in the joint density.
    redundant
        The others, each with the features that determine it; none, for a constant.
    """

    simulation: Simulation
    features: tuple[str, ...]
    axes: tuple[Axis, ...]
    redundant: Mapping[str, tuple[str, ...]]
    models: Mapping[str, ModelEvidence]

    @property
    def none_fits(self) -> bool:
        return not any(model.fits for model in self.models.values())

    def joint(self, name: str) -> Estimate:
        """A model's evidence: its density, giving way to nearness as even the best fit fails."""
        own = self.models[name]
        if not self.none_fits:
            return own.density
        best = max(self.models, key=lambda each: self.models[each].p_value)
        n_draws = self.simulation.draws[best]
        whole, near = own.density.log_evidence, own.nearness.log_evidence
        blended, weight = map(float, blend(whole, near, self.models[best].p_value, n_draws))
        gap = whole - near
        # The weight is the square of a count's share, so its error is 2 / √count of itself.
        weight_error = 2 * weight / math.sqrt(self.models[best].p_value * (n_draws + 1))
        errors = weight * own.density.error, (1 - weight) * own.nearness.error, gap * weight_error
        return Estimate(blended, math.hypot(*errors), "outside")


def blend(
    density: ArrayLike, nearness: ArrayLike, p_value: ArrayLike, n_draws: int
) -> tuple[np.ndarray, np.ndarray]:
    """A log evidence between the two, and the density's weight, from any model's highest p-value.

    The weight is 1 where that model fits, and 0 beyond all its draws, where every mixture is noise.
    A sudden switch would drop a large density ratio for a network that only just fails to fit.
    """
    floor = 1 / (n_draws + 1)
    weight = np.clip(np.subtract(p_value, floor) / (FIT_LEVEL - floor), 0, 1) ** 2
    return np.add(nearness, weight * np.subtract(density, nearness)), weight


def weigh(
    simulation: Simulation, earlier: FeatureEvidence | None = None, *, progress: OnProgress = ignore
) -> FeatureEvidence:
    """Fit each model's densities, and work out its expected losses under every loss.

    What new draws have not changed is taken from `earlier`, a shorter run of the same simulation.
    """
    observation = simulation.observation
    features = tuple(name for name in FEATURES if name in observation.values)
    pooled = {name: simulation.pooled(name) for name in features}
    axes = {name: fit_axis(name, pooled[name]) for name in features}
    redundant = redundant_features(pooled, observation)
    # The box probability is exact when only the last axis is wide, so the widest go last.
    widest_last = sorted(features, key=lambda f: (observation.is_range(f), axes[f].cell_width))
    joint = tuple(axes[name] for name in widest_last if name not in redundant)
    targets = {
        name: Target(*observation.limits(name), np.sort(pooled[name]), axes[name].step)
        for name in features
    }
    low = {name: np.array([target.low]) for name, target in targets.items()}
    high = {name: np.array([target.high]) for name, target in targets.items()}

    def estimate(job: tuple[str, tuple[Axis, ...]]) -> tuple[Estimate, Estimate, float]:
        name, on = job
        if not on:
            return _CERTAIN, _CERTAIN, 1.0
        used = slice(None if on == joint else _ENOUGH_FOR_ONE_FEATURE)
        draws = {feature: values[used] for feature, values in simulation.features[name].items()}
        density = fit_density(on, draws, simulation.streams[name])
        (whole,), (near,) = density.estimate(low, high), density.nearness(low, high)
        return whole, near, density.p_value(low, high)

    models = _unchanged(simulation, earlier)
    fresh = [name for name in simulation.models if name not in models]
    subsets = dict.fromkeys([joint, *((axis,) for axis in axes.values())])
    jobs, results = [(name, on) for on in subsets for name in fresh], {}
    for job, result in zip(jobs, map_in_order(estimate, jobs), strict=True):
        results[job] = result
        progress(Progress(len(results), len(jobs), "Weighing the evidence"))
    for name in fresh:
        draws = simulation.features[name]
        models[name] = ModelEvidence(
            *results[name, joint],
            {each: results[name, (axes[each],)][0] for each in features},
            {each: _position(draws[each], targets[each]) for each in features},
            {loss: _expected_losses(loss, draws, targets) for loss in LOSSES},
        )
    in_order = {name: models[name] for name in simulation.models}
    return FeatureEvidence(simulation, features, joint, redundant, in_order)


def _unchanged(simulation: Simulation, earlier: FeatureEvidence | None) -> dict[str, ModelEvidence]:
    # The pooled draws set every model's scales.
    if earlier is None or earlier.simulation.n_draws != simulation.n_draws:
        return {}
    had = earlier.simulation.draws
    return {name: earlier.models[name] for name, n in simulation.draws.items() if n == had[name]}


def _position(values: np.ndarray, target: Target) -> Position:
    rounding = 1e-9 * max(abs(target.low), abs(target.high))
    below, above = values < target.low - rounding, values > target.high + rounding
    return Position(float(below.mean()), float(above.mean()))


def _expected_losses(
    loss: str, draws: Mapping[str, np.ndarray], targets: Mapping[str, Target]
) -> ExpectedLosses:
    losses = np.array([LOSSES[loss].compute(draws[name], targets[name]) for name in targets])
    means = losses.mean(axis=1)
    return ExpectedLosses(means, np.atleast_2d(np.cov(losses / means[:, None])) / losses.shape[1])

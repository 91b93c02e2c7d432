"""Stage two: what the draws say about each model. Nothing here depends on weights or the loss."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from occam_core.compare.density import Density, Estimate, fit_density
from occam_core.compare.losses import LOSSES, Target
from occam_core.compare.simulation import Simulation
from occam_core.compare.space import Axis, fit_axis, redundant_features
from occam_core.features.table import FEATURES
from occam_core.progress import OnProgress, Progress, ignore
from occam_core.workers import map_in_order

# A model fits unless fewer than this share of its own graphs are as unusual as the observation.
# If one candidate is true, all are rejected no more often than that.
FIT_LEVEL = 0.02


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
    """One model: on all the features at once, on each alone, and under each loss."""

    joint: Estimate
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


def weigh(simulation: Simulation, *, progress: OnProgress = ignore) -> FeatureEvidence:
    """Fit each model's densities, and work out its expected losses under every loss."""
    observation = simulation.observation
    features = tuple(name for name in FEATURES if name in observation.values)
    pooled = {name: simulation.pooled(name) for name in features}
    axes = {name: fit_axis(name, pooled[name]) for name in features}
    redundant = redundant_features(pooled, observation)
    # The box probability is exact when only the last axis is wide, so the widest go last.
    joint = sorted(
        (axes[name] for name in features if name not in redundant),
        key=lambda axis: (observation.is_range(axis.feature), axis.cell_width),
    )
    targets = {
        name: Target(*observation.limits(name), np.sort(pooled[name]), axes[name].step)
        for name in features
    }
    low = {name: np.array([target.low]) for name, target in targets.items()}
    high = {name: np.array([target.high]) for name, target in targets.items()}

    def fit(name: str, on: Sequence[Axis]) -> Density:
        return fit_density(on, simulation.features[name], simulation.streams[name])

    def weigh_model(name: str) -> ModelEvidence:
        draws = simulation.features[name]
        estimate, p_value = Estimate(0.0, 0.0, "estimate"), 1.0
        if joint:
            density = fit(name, joint)
            estimate, p_value = density.estimate(low, high)[0], density.p_value(low, high)
        return ModelEvidence(
            estimate,
            p_value,
            {each: fit(name, [axes[each]]).estimate(low, high)[0] for each in features},
            {each: _position(draws[each], targets[each]) for each in features},
            {loss: _expected_losses(loss, draws, targets) for loss in LOSSES},
        )

    names, models = list(simulation.models), {}
    for name, model in zip(names, map_in_order(weigh_model, names), strict=True):
        models[name] = model
        progress(Progress(len(models), len(names), "Weighing the evidence"))
    return FeatureEvidence(simulation, features, tuple(joint), redundant, models)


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

"""Can these features tell these models apart? Classify draws that the densities never saw."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import softmax

from occam_core.compare.density import fit_density
from occam_core.compare.evidence import FeatureEvidence
from occam_core.compare.simulation import Simulation
from occam_core.compare.space import Axis, Columns
from occam_core.compare.verdict import feature_words
from occam_core.errors import InputError
from occam_core.progress import OnProgress, Progress, ignore
from occam_core.results import format_table, plain
from occam_core.workers import map_in_order

_MOST_DRAWS = 2000
_SHARE_HELD_OUT = 0.25
_N_BINS = 10
# Each held-out draw is set against every other draw, and more would outgrow the caches.
_AT_ONCE = 256


@dataclass(frozen=True)
class CalibrationBin:
    """Of `count` claims of about the probability `stated`, the share `observed` were true."""

    stated: float
    observed: float
    count: int


@dataclass(frozen=True)
class FeatureWork:
    """The share of draws assigned to the right model by one feature, and by all the others."""

    feature: str
    alone: float
    without: float


@dataclass(frozen=True, eq=False)
class Recovery:
    """`confusion[i, j]` is the share of model i's `held_out` draws for which j was likeliest.

    `calibration_error` is the mean gap between the likeliest model's stated probability and how
    often it was right, over ten bins.
    """

    models: tuple[str, ...]
    held_out: int
    confusion: np.ndarray
    accuracy: float
    accuracy_error: float
    log_loss: float
    calibration_error: float
    calibration: tuple[CalibrationBin, ...]
    features: tuple[FeatureWork, ...]

    @property
    def sentence(self) -> str:
        mixed = self.confusion - np.diag(self.confusion.diagonal())
        true, taken = np.unravel_index(mixed.argmax(), mixed.shape)
        worst = (
            f" The commonest mistake is to take {self.models[true]} for {self.models[taken]} "
            f"({mixed.max():.0%} of its networks)."
        )
        return (
            f"At this size, these features name the right model for {self.accuracy:.0%} "
            f"(± {100 * self.accuracy_error:.1f}) of simulated networks; guessing would get "
            f"{1 / len(self.models):.0%}.{worst if mixed.max() >= 0.01 else ''}"
        )

    @property
    def work_sentence(self) -> str:
        most = min(self.features, key=lambda work: (work.without, -work.alone))
        if self.accuracy - most.without <= self.accuracy_error:
            return "No one feature is needed: leaving any out costs next to nothing."
        return (
            f"Most is lost without {feature_words([most.feature])}: the share named rightly falls "
            f"from {self.accuracy:.0%} to {most.without:.0%}."
        )

    def to_dict(self) -> dict[str, Any]:
        return plain(self)

    def __str__(self) -> str:
        rows = [
            (name, *(f"{share:.0%}" for share in shares))
            for name, shares in zip(self.models, self.confusion, strict=True)
        ]
        table = format_table(("drawn from \\ taken for", *self.models), rows)
        work = [self.work_sentence] if self.features else []
        return "\n".join([self.sentence, *work, "", table])


def can_recover(evidence: FeatureEvidence) -> bool:
    """Whether there are two models, and a feature that varies."""
    return len(evidence.models) > 1 and bool(evidence.axes)


def model_recovery(
    evidence: FeatureEvidence, *, each_feature: bool = True, progress: OnProgress = ignore
) -> Recovery:
    """Refit to three quarters of a comparison's draws, and classify the rest by their features.

    The models are taken as equally likely, and losses play no part.

    Parameters
    ----------
    evidence
        A comparison's `evidence`.
    each_feature
        Also classify by each feature alone, and without it. This is most of the work.
    """
    simulation, axes = evidence.simulation, evidence.axes
    if not can_recover(evidence):
        raise InputError(
            "Telling models apart takes two models and a feature that varies. Add one."
        )
    n_draws = min(simulation.n_draws, _MOST_DRAWS)
    held_out = int(_SHARE_HELD_OUT * n_draws)
    seen = slice(n_draws - held_out)
    unseen = {
        axis.feature: np.concatenate(
            [draws[axis.feature][seen.stop : n_draws] for draws in simulation.features.values()]
        )
        for axis in axes
    }
    truth = np.repeat(np.arange(len(simulation.models)), held_out)

    others = {axis: tuple(other for other in axes if other != axis) for axis in axes}
    others = others if each_feature else {}
    subsets = list(dict.fromkeys([axes, *((axis,) for axis in others), *others.values()]))
    jobs, logs = [(subset, name) for subset in subsets for name in simulation.models], {}
    results = map_in_order(lambda job: _log_evidences(simulation, *job, seen, unseen), jobs)
    for job, column in zip(jobs, results, strict=True):
        logs[job] = column
        progress(Progress(len(logs), len(jobs), "Classifying held-out networks"))
    posteriors = {
        subset: softmax(np.column_stack([logs[subset, name] for name in simulation.models]), axis=1)
        for subset in subsets
    }
    return _summarise(tuple(simulation.models), truth, posteriors, axes, others)


def _log_evidences(
    simulation: Simulation, axes: Sequence[Axis], model: str, seen: slice, unseen: Columns
) -> np.ndarray:
    """The log density of each of `unseen` under a model, fitted to its draws `seen`."""
    if not axes:
        return np.zeros(len(next(iter(unseen.values()))))
    draws = {name: values[seen] for name, values in simulation.features[model].items()}
    density = fit_density(axes, draws, simulation.streams[model])
    # Counts repeat, and most of all on their own.
    names = [axis.feature for axis in axes]
    rows, which = np.unique([unseen[name] for name in names], axis=1, return_inverse=True)
    logs = []
    for first in range(0, rows.shape[1], _AT_ONCE):
        some = dict(zip(names, rows[:, first : first + _AT_ONCE], strict=True))
        logs += [each.log_evidence for each in density.estimate(some, some)]
    return np.array(logs)[which]


def _summarise(
    models: tuple[str, ...],
    truth: np.ndarray,
    posteriors: Mapping[tuple[Axis, ...], np.ndarray],
    axes: tuple[Axis, ...],
    without: Mapping[Axis, tuple[Axis, ...]],
) -> Recovery:
    def accuracy(subset: tuple[Axis, ...]) -> float:
        return float((posteriors[subset].argmax(axis=1) == truth).mean())

    posterior, held_out = posteriors[axes], len(truth) // len(models)
    is_true = np.eye(len(models), dtype=bool)[truth]
    return Recovery(
        models,
        held_out,
        is_true.T @ np.eye(len(models))[posterior.argmax(axis=1)] / held_out,
        accuracy(axes),
        math.sqrt(accuracy(axes) * (1 - accuracy(axes)) / len(truth)),
        float(-np.log(posterior[is_true]).mean()),
        calibration_error(posterior, truth),
        _bins(posterior.ravel(), is_true.ravel()),
        tuple(
            FeatureWork(axis.feature, accuracy((axis,)), accuracy(others))
            for axis, others in without.items()
        ),
    )


def calibration_error(posterior: np.ndarray, truth: np.ndarray) -> float:
    """The expected calibration error of the likeliest model; `posterior` is (draw, model)."""
    bins = _bins(posterior.max(axis=1), posterior.argmax(axis=1) == truth)
    return sum(abs(each.stated - each.observed) * each.count for each in bins) / len(truth)


def _bins(stated: np.ndarray, is_true: np.ndarray) -> tuple[CalibrationBin, ...]:
    index = np.minimum(stated * _N_BINS, _N_BINS - 1).astype(int)
    members = [index == each for each in np.unique(index)]
    return tuple(
        CalibrationBin(float(stated[each].mean()), float(is_true[each].mean()), int(each.sum()))
        for each in members
    )

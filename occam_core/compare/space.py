"""The coordinates in which densities are fitted: one axis for each feature that adds something.

Counts go on a log scale, and every axis is standardised by the draws of all the models together.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from occam_core.compare.observation import Observation
from occam_core.features.table import FEATURES

Columns = Mapping[str, np.ndarray]

_ROUNDING = 1e-9
_POWERS = np.linspace(0, 1, 21)


@dataclass(frozen=True)
class Axis:
    """One feature's scale.

    `step` is the gap between its possible values, or 0 if there is none. A count is transformed by
    Box and Cox's `power`, where 0 is the log, before it is standardised.
    """

    feature: str
    step: float
    centre: float
    spread: float
    power: float = 0.0

    @property
    def is_count(self) -> bool:
        return FEATURES[self.feature].integer

    @property
    def cell_width(self) -> float:
        """The width of a typical value's cell, in coordinates."""
        return self.step / self.spread * (float(np.exp(-self.centre)) if self.is_count else 1.0)

    def place(self, values: np.ndarray) -> np.ndarray:
        """Feature values as coordinates."""
        warped = _box_cox(np.log1p(values), self.power) if self.is_count else values
        return (warped - self.centre) / self.spread

    def suited_to(self, values: np.ndarray) -> Axis:
        """For a count, the axis on which one model's `values` are nearest to normal."""
        if not self.is_count:
            return self
        logs = np.log1p(values)
        spreads = [_box_cox(logs, power).std() for power in _POWERS]
        power = _POWERS[np.argmax(_POWERS * logs.mean() - np.log(spreads))]
        warped = _box_cox(logs, power)
        return replace(self, centre=warped.mean(), spread=warped.std(), power=power)

    def cells(self, low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The stretch of the axis that each value or range stands for."""
        margin = np.where((low == high) | self.is_count, self.step / 2, _ROUNDING * self.spread)
        return self.place(low - margin), self.place(high + margin)

    def log_unit(self) -> float:
        """What turns the log mass of one value's cell into a log density in the feature's units."""
        return 0.0 if self.is_count else -float(np.log(self.step or self.spread))


def _box_cox(logs: np.ndarray, power: float) -> np.ndarray:
    """From the logs, so that trying many powers takes them once."""
    return np.expm1(power * logs) / power if power else logs


def fit_axis(feature: str, pooled: np.ndarray) -> Axis:
    """The axis for one feature, from its pooled draws."""
    if FEATURES[feature].integer:
        logs = np.log1p(pooled)
        # A nearly constant count would otherwise put its next value many spreads away.
        one_step = np.exp(-logs.mean())
        return Axis(feature, 1.0, float(logs.mean()), float(max(logs.std(), one_step)))
    step = _step(pooled)
    spread = max(pooled.std(), step) if varies(pooled) else max(abs(pooled[0]) / 10, 0.01)
    return Axis(feature, step, float(pooled.mean()), float(spread))


def _step(pooled: np.ndarray) -> float:
    """The spacing of a count in disguise, such as the density or the largest component's share."""
    gaps = np.diff(np.unique(pooled))
    gaps = gaps[gaps > _ROUNDING * np.abs(pooled).max()]
    if len(gaps) == 0 or len(gaps) > 0.9 * len(pooled):
        return 0.0
    multiples = gaps / gaps.min()
    return float(gaps.min()) if np.abs(multiples - multiples.round()).max() < 1e-4 else 0.0


def varies(values: np.ndarray) -> bool:
    """Whether the values differ by more than rounding."""
    return bool(np.ptp(values) > _ROUNDING * np.abs(values).max())


def redundant_features(pooled: Columns, observation: Observation) -> dict[str, tuple[str, ...]]:
    """The features that add nothing, each with those that determine it (none, for a constant).

    Features are taken in the table's order, so the order in which they were named is of no account.
    A range is never redundant, since it may cut off what the others allow.
    """
    kept: list[str] = []
    redundant: dict[str, tuple[str, ...]] = {}
    for name in FEATURES:
        if name not in observation.values or observation.is_range(name):
            continue
        if not varies(pooled[name]):
            if not varies(np.append(pooled[name], observation.limits(name))):
                redundant[name] = ()
        elif sources := _sources(pooled, name, kept):
            redundant[name] = sources
        else:
            kept.append(name)
    return redundant


def _sources(pooled: Columns, name: str, others: Sequence[str]) -> tuple[str, ...]:
    """Those of `others` of which `name` is a monotone or a linear function."""
    if not others:
        return ()
    ranks = _ranks(pooled[name])
    for other in others:
        theirs = _ranks(pooled[other])
        if np.array_equal(ranks, theirs) or np.array_equal(ranks, theirs.max() - theirs):
            return (other,)
    columns = np.column_stack([pooled[each] for each in (*others, name)])
    columns = (columns - columns.mean(axis=0)) / columns.std(axis=0)
    slopes = np.linalg.lstsq(columns[:, :-1], columns[:, -1])[0]
    if np.abs(columns[:, :-1] @ slopes - columns[:, -1]).max() > 1e-7:
        return ()
    return tuple(other for other, slope in zip(others, slopes, strict=True) if abs(slope) > 1e-7)


def _ranks(values: np.ndarray) -> np.ndarray:
    return np.unique_inverse((values / np.abs(values).max()).round(12)).inverse_indices

"""Would other weights, another loss or other prior odds have chosen another model?"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from occam_core.compare.comparison import Comparison
from occam_core.compare.decision import ModelScore
from occam_core.compare.losses import LOSSES
from occam_core.compare.verdict import feature_words
from occam_core.results import format_factor, format_probability, format_table, join_words, plain

_AS_CHOSEN = "Your weights"


@dataclass(frozen=True)
class Flip:
    """With the share `moved` of the weight given to `feature`, `rival` draws level."""

    rival: str
    feature: str
    moved: float
    weights: Mapping[str, float]


@dataclass(frozen=True)
class Sensitivity:
    """`winners[weighting][loss]` is the best row; `flip`, the least change that matters."""

    best: str
    winners: Mapping[str, Mapping[str, ModelScore]]
    flip: Flip | None
    sentences: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return plain(self)

    def __str__(self) -> str:
        rows = [
            (weighting, *(f"{row.name} {format_probability(row.score)}" for row in line.values()))
            for weighting, line in self.winners.items()
        ]
        return "\n".join([*self.sentences, "", format_table(("weights", *LOSSES), rows)])


def decision_sensitivity(comparison: Comparison) -> Sensitivity:
    """The winner under each loss, with the chosen weights and with all the weight on each feature.

    Log odds are linear in the weights, so a model that wins with each feature alone wins with any.
    """
    features = list(comparison.weights)
    weightings = {_AS_CHOSEN: comparison.weights} | {
        f"All on {feature_words([name])}": {each: float(each == name) for each in features}
        for name in features
    }
    winners = {
        label: {loss: replace(comparison, weights=weights, loss=loss).models[0] for loss in LOSSES}
        for label, weights in weightings.items()
    }
    flips = filter(None, (_flip(comparison, row.name) for row in comparison.models[1:]))
    flip = min(flips, key=lambda flip: flip.moved, default=None)
    return Sensitivity(comparison.best, winners, flip, _sentences(comparison, winners, flip))


def _flip(comparison: Comparison, rival: str) -> Flip | None:
    """Take weight from where the winner gains most, and give it to where the rival does."""
    models, features = comparison.evidence.models, comparison.evidence.features
    theirs, ours = (models[name].losses[comparison.loss].means for name in (rival, comparison.best))
    gains = np.log(theirs / ours)
    weights = np.array([comparison.weights[name] for name in features])
    gap, taker, moved = comparison.pair(comparison.best, rival).log_odds, gains.argmin(), 0.0
    for giver in np.argsort(-gains):
        rate = gains[giver] - gains[taker]
        if rate <= 0:
            break
        step = min(weights[giver], gap / rate)
        is_enough = step < weights[giver]
        weights[giver] -= step
        weights[taker] += step
        gap, moved = gap - step * rate, moved + step
        if is_enough:
            level = dict(zip(features, weights.tolist(), strict=True))
            return Flip(rival, features[taker], float(moved), level)
    return None


def _sentences(
    comparison: Comparison, winners: Mapping[str, Mapping[str, ModelScore]], flip: Flip | None
) -> tuple[str, ...]:
    best, lead = comparison.best, comparison.lead
    if lead is None or not math.isfinite(lead.log_odds):
        return (f"{best} has no rival, so no change of weights or loss can matter.",)
    others = [
        f"{LOSSES[loss].label.lower()} loss chooses {row.name}"
        for loss, row in winners[_AS_CHOSEN].items()
        if row.name != best
    ]
    by_loss = f"With these weights, {join_words(others)}." if others else None
    by_weight = flip and (
        f"Moving {flip.moved:.0%} of the weight to {feature_words([flip.feature])} brings "
        f"{flip.rival} level with {best}."
    )
    return (
        by_loss or f"{best} comes first under all {len(LOSSES)} losses.",
        by_weight or "Under this loss, no change of weights alters that.",
        f"{lead.second} would draw level if you had thought it {format_factor(lead.log_odds)} "
        "times as likely beforehand as you did.",
    )

"""Rows of models fold into one row for each of the scientist's questions."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from occam_core.evidence.integrate import log_sum
from occam_core.evidence.problem import Kind
from occam_core.evidence.result import INFERRED, Explanation, ModelScore, Topic
from occam_core.evidence.table import FAMILIES

Row = TypeVar("Row", ModelScore, Explanation)

# From the simplest to the richest.
TOPICS: dict[Topic, tuple[str, str]] = {
    "none": ("No structure", "Is every tie equally likely?"),
    "degrees": ("Uneven degrees", "Are some nodes simply better connected than others?"),
    "grouping": ("Grouping by {}", "Do ties depend on {}?"),
    "inferred": ("Hidden blocks", "Are there blocks that no attribute names?"),
    "pairs": ("Every pair its own", "Does each pair need a probability of its own?"),
}

# A row that could add less than this many nats to a mean does not change the mean's kind.
_NEGLIGIBLE = 1e-3


def ranked(rows: Iterable[Row]) -> tuple[Row, ...]:
    """The rows, best first, with their posterior probabilities under equal priors."""
    ordered = sorted(rows, key=lambda row: -round(row.log_evidence, 9))
    total = float(log_sum(np.array([row.log_evidence for row in ordered])))
    return tuple(replace(row, probability=math.exp(row.log_evidence - total)) for row in ordered)


def explanations(models: Sequence[ModelScore]) -> tuple[Explanation, ...]:
    """Fold ranked models into ranked explanations."""
    members: dict[tuple[Topic, str | None], list[ModelScore]] = {}
    for model in models:
        members.setdefault((_topic(model), model.groups), []).append(model)
    return ranked(_fold(topic, groups, rows) for (topic, groups), rows in members.items())


def log_mean(log_values: Sequence[float]) -> float:
    return float(log_sum(np.array(log_values))) - math.log(len(log_values))


def _topic(model: ModelScore) -> Topic:
    if model.groups is None:
        return FAMILIES[model.family].without_groups or "none"
    return "inferred" if model.groups == INFERRED else "grouping"


def _fold(topic: Topic, groups: str | None, models: list[ModelScore]) -> Explanation:
    log_evidence = log_mean([model.log_evidence for model in models])
    headroom = log_mean([model.log_evidence + model.headroom for model in models]) - log_evidence
    shares = [math.exp(model.log_evidence - log_evidence) / len(models) for model in models]
    kinds = {model.kind for model, share in zip(models, shares, strict=True) if share > _NEGLIGIBLE}
    kind: Kind = "estimate"
    if "lower_bound" in kinds or headroom > 100 * _NEGLIGIBLE:
        kind = "lower_bound"
    elif kinds == {"exact"}:
        kind = "exact"
    name, question = (text.format(groups) for text in TOPICS[topic])
    return Explanation(
        name=name,
        question=question,
        topic=topic,
        groups=groups,
        log_evidence=log_evidence,
        error=math.hypot(
            *(model.error * share for model, share in zip(models, shares, strict=True))
        ),
        kind=kind,
        log_bayes_factor=log_evidence - models[0].log_evidence + models[0].log_bayes_factor,
        probability=math.nan,
        models=tuple(models),
        headroom=headroom,
    )

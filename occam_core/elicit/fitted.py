"""What a fit found, and how to say it."""

import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from occam_core.elicit.probability import Share
from occam_core.elicit.ranges import Range, feature_phrase, inside_all
from occam_core.models.graphon import Graphon
from occam_core.models.model import Model
from occam_core.models.size import Nodes, Size
from occam_core.models.table import model_to_dict
from occam_core.predictive.draws import Draws
from occam_core.results import format_table, join_words, plain

# With the check's own error, this keeps a feasible fit within 0.03 of the mass requested.
TOLERANCE = 0.02


@dataclass(frozen=True, eq=False, repr=False)
class PriorFit:
    """The broadest prior of a family that meets the ranges; or, if none does, the nearest.

    Attributes
    ----------
    family
        What the fit started from, with any parameters held fixed.
    check
        Draws of the fitted prior that played no part in the search.
    spans
        The values searched, for each free parameter.
    breadth
        The share of the searched space that the prior keeps.
    conflicts
        When the fit is not feasible: sets of features whose ranges the family cannot meet together,
        though it can once any one of the set is dropped.
    alternatives
        When the fit is not feasible: fits of other families that are.
    """

    name: str
    family: Model
    ranges: tuple[Range, ...]
    check: Draws
    spans: Mapping[str, tuple[float, float]]
    breadth: float
    conflicts: tuple[tuple[str, ...], ...] = ()
    alternatives: Mapping[str, "PriorFit"] = field(default_factory=dict)

    @property
    def model(self) -> Model:
        return self.check.model

    @property
    def n_nodes(self) -> Nodes:
        return self.check.n_nodes

    @property
    def shares(self) -> dict[str, Share]:
        """The fresh draws in each range, with intervals."""
        values = self.check.features
        return {item.feature: Share.of(item.holds(values[item.feature])) for item in self.ranges}

    @property
    def achieved(self) -> dict[str, float]:
        """The share of fresh draws in each range."""
        return {feature: share.value for feature, share in self.shares.items()}

    @property
    def joint(self) -> Share:
        """The fresh draws in all the ranges at once."""
        return Share.of(inside_all(self.ranges, self.check.features))

    @property
    def missed(self) -> list[Range]:
        achieved = self.achieved
        return [item for item in self.ranges if not reaches(achieved[item.feature], item)]

    @property
    def feasible(self) -> bool:
        return not self.missed

    @property
    def verdict(self) -> str:
        """That the ranges are met; or which of them conflict, and how near the family gets."""
        if self.feasible:
            return (
                f"{self.name} meets every range, with {prior_in_words(self.model, self.n_nodes)}."
            )
        named = [[feature_phrase(feature) for feature in group] for group in self.conflicts]
        alone = [group[0] for group in named if len(group) == 1]
        joint = [f"{group[0]} with {join_words(group[1:])}" for group in named if len(group) > 1]
        causes = [f"cannot reach your range of {join_words(alone, 'or')}"] if alone else []
        causes += [f"cannot combine your {', or '.join(joint)}"] if joint else []
        cause = ", and ".join(causes) or "cannot meet all the ranges"
        return f"{self.name} {cause}. At its nearest, {'; '.join(map(self._gap, self.missed))}."

    def _gap(self, item: Range) -> str:
        low, high = np.quantile(
            self.check.features[item.feature], [(1 - item.mass) / 2, (1 + item.mass) / 2]
        )
        return (
            f"{self.shares[item.feature].headline} of its networks have {item} (you asked for "
            f"{100 * item.mass:g}%, and that many have {_short(low)} to {_short(high)})"
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "verdict": self.verdict,
            "feasible": self.feasible,
            "model": model_to_dict(self.model),
            "python": repr(self.model),
            "n_nodes": plain(self.n_nodes),
            "seed": self.check.seed,
            "ranges": {item.feature: [item.low, item.high] for item in self.ranges},
            "requested": {item.feature: item.mass for item in self.ranges},
            "intervals": {feature: list(share.interval) for feature, share in self.shares.items()},
            "achieved": self.achieved,
            "joint": self.joint.to_dict(),
            "breadth": self.breadth,
            "spans": plain(self.spans),
            "conflicts": plain(self.conflicts),
            "alternatives": {name: fit.to_dict() for name, fit in self.alternatives.items()},
        }

    def __repr__(self) -> str:
        rows = [[r, f"{100 * r.mass:g}%", self.shares[r.feature]] for r in self.ranges]
        rows += [["all at once", "–", self.joint]] if len(rows) > 1 else []
        title = f"{len(self.check):,} fresh draws of {Size.of(self.n_nodes)}"
        table = format_table([title, "asked", "reached (95% interval)"], rows)
        spans = ", ".join(f"{name} {low:g} to {high:g}" for name, (low, high) in self.spans.items())
        lines = [self.verdict, *(fit.verdict for fit in self.alternatives.values())]
        kept = (
            f"It keeps {_short(100 * self.breadth)}% of the space searched: {spans or 'one prior'}."
        )
        return "\n".join([*lines, "", table, "", repr(self.model), kept])


def caveats(fits: Iterable[PriorFit]) -> list[str]:
    """What not to read into several successful fits."""
    able = [fit.name for fit in fits if fit.feasible]
    if len(able) < 2:
        return []
    return [
        f"{join_words(able)} were fitted to the same ranges, so their range Bayes factors are "
        "near 1 by construction. What differs is how far each had to narrow."
    ]


def prior_in_words(model: Model, n_nodes: Nodes) -> str:
    """Each parameter's prior; or the model as Python, if priors do not say all of it."""
    if isinstance(model, Graphon):
        return f"the observed matrix in cells of ten nodes, with cell weight {model.cell_weight:g}"
    parameters, priors = model.parameters(n_nodes), model.priors(n_nodes)
    if not model_to_dict(model).keys() <= {"family", *priors}:
        return textwrap.shorten(repr(model), 400)
    return "; ".join(f"{parameters[name].label.lower()} {prior}" for name, prior in priors.items())


def reaches(mass: float, item: Range) -> bool:
    """Whether `mass` is as much as the range asks for, within the tolerance."""
    return mass >= item.mass - min(TOLERANCE, item.mass / 4)


def _short(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.10g}"


@dataclass(frozen=True, eq=False, repr=False)
class PriorFits:
    """Several families, fitted to the same ranges.

    Attributes
    ----------
    alternatives
        Feasible fits of other families, sought when none of `fits` is feasible.
    skipped
        The reason for each family that cannot be drawn at this size.
    """

    fits: Mapping[str, PriorFit]
    alternatives: Mapping[str, PriorFit]
    skipped: Mapping[str, str]

    @property
    def every(self) -> dict[str, PriorFit]:
        """The fits asked for, then the alternatives."""
        return {**self.fits, **self.alternatives}

    @property
    def verdict(self) -> str:
        able = [fit.model.glossed(name) for name, fit in self.fits.items() if fit.feasible]
        unable = [name for name, fit in self.fits.items() if not fit.feasible]
        if able:
            rest = f"; {join_words(unable)} cannot" if unable else ""
            return f"{join_words(able)} can meet your ranges{rest}."
        others = [fit.model.glossed(name) for name, fit in self.alternatives.items()]
        if others:
            return f"{join_words(unable)} cannot meet your ranges, but {join_words(others)} can."
        return "No family can meet your ranges. Widen one, or ask to be less sure of it."

    def to_dict(self) -> dict[str, Any]:
        """`model` is the broadest feasible prior, or None."""
        able = [fit for fit in self.every.values() if fit.feasible]
        best = max(able, key=lambda fit: fit.breadth, default=None)
        return {
            "verdict": self.verdict,
            "feasible": any(fit.feasible for fit in self.fits.values()),
            "model": best and model_to_dict(best.model),
            "fits": [fit.to_dict() for fit in self.fits.values()],
            "alternatives": [fit.to_dict() for fit in self.alternatives.values()],
            "skipped": [{"name": name, "reason": why} for name, why in self.skipped.items()],
        }

    def __repr__(self) -> str:
        fits = map(repr, self.every.values())
        skipped = [f"{name} is skipped. {reason}" for name, reason in self.skipped.items()]
        return "\n\n\n".join([self.verdict, *fits, *skipped, *caveats(self.every.values())])

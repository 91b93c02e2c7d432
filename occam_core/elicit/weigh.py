"""How likely each prior makes a scientist's ranges, and the Bayes factors between the priors."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from occam_core.elicit.previews import DrawStore, grow_draws
from occam_core.elicit.probability import RangeFactor, Share, range_factor
from occam_core.elicit.ranges import Range, RangesLike, as_ranges, inside_all
from occam_core.errors import InputError, look_up, name_list, whole_number
from occam_core.features.table import check_features
from occam_core.models.model import Model, check_model
from occam_core.models.size import Nodes, Size
from occam_core.models.table import DEFAULT_MODELS, MODELS, model_to_dict
from occam_core.predictive.draws import Draws
from occam_core.predictive.simulate import MAX_DRAWS
from occam_core.progress import OnProgress, Progress, ignore
from occam_core.results import format_table, plain

ALL_AT_ONCE = "all at once"


@dataclass(frozen=True, eq=False, repr=False)
class RangeEvidence:
    """Each model's draws, judged against the ranges.

    Where a method takes a `feature`, None means all the ranges at once.
    """

    n_nodes: Nodes
    ranges: tuple[Range, ...]
    draws: Mapping[str, Draws]
    skipped: Mapping[str, str]

    def inside(self, model: str, feature: str | None = None) -> np.ndarray:
        """Whether each of a model's draws is in range."""
        by_feature = {item.feature: item for item in self.ranges}
        ranges = self.ranges if feature is None else [look_up(by_feature, feature, "range")]
        return inside_all(ranges, look_up(self.draws, model, "model").features)

    def probability(self, model: str, feature: str | None = None) -> Share:
        return Share.of(self.inside(model, feature))

    def factor(self, first: str, second: str, feature: str | None = None) -> RangeFactor:
        """The Bayes factor between two models, for whichever it favours."""
        return range_factor(*((name, self.inside(name, feature)) for name in (first, second)))

    @property
    def ranking(self) -> list[str]:
        """The models, from the one most often in all the ranges."""
        return sorted(self.draws, key=lambda name: -self.probability(name).value)

    @property
    def pairs(self) -> list[tuple[str, str]]:
        return list(combinations(self.ranking, 2))

    @property
    def subjects(self) -> dict[str, str | None]:
        """Each range in words, then all at once if there are several, with its `feature`."""
        each: dict[str, str | None] = {str(item): item.feature for item in self.ranges}
        return each | {ALL_AT_ONCE: None} if len(each) > 1 else each

    @property
    def verdict(self) -> str:
        if not self.ranges:
            return f"This is what each prior expects of networks with {Size.of(self.n_nodes)}."
        best, *others = self.ranking
        share = self.probability(best)
        ranges = {1: "your range", 2: "both your ranges"}.get(len(self.ranges), "all your ranges")
        if share.hits == 0:
            return f"No draw meets {ranges}: for each prior the chance is {share.headline}."
        leader = self.draws[best].model.glossed(best)
        if not others:
            return f"Under {leader}, {share.headline} of networks meet {ranges}."
        factor, rival = (
            self.factor(best, others[0]),
            self.draws[others[0]].model.glossed(others[0]),
        )
        if not factor.is_clear:
            return (
                f"There is little between {leader} and {rival}: {share.headline} and "
                f"{self.probability(others[0]).headline} of their networks meet {ranges}."
            )
        return (
            f"{leader} suits you best: {share.headline} of its networks meet {ranges}, "
            f"a Bayes factor of {factor.headline} over {rival}."
        )

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(f"{name} is skipped. {reason}" for name, reason in self.skipped.items())

    def to_dict(self) -> dict[str, Any]:
        features = [item.feature for item in self.ranges]
        return {
            "verdict": self.verdict,
            "n_nodes": plain(self.n_nodes),
            "ranges": {item.feature: [item.low, item.high] for item in self.ranges},
            "models": [
                {
                    "name": name,
                    "model": model_to_dict(self.draws[name].model),
                    "ranges": {f: self.probability(name, f).to_dict() for f in features},
                    "all": self.probability(name).to_dict(),
                }
                for name in self.ranking
            ],
            "bayes_factors": [
                {"feature": feature} | plain(self.factor(*pair, feature))
                for pair in self.pairs
                for feature in self.subjects.values()
            ],
            "skipped": [{"name": name, "reason": why} for name, why in self.skipped.items()],
        }

    def __repr__(self) -> str:
        shares = [
            [subject, *(self.probability(name, feature) for name in self.draws)]
            for subject, feature in self.subjects.items()
        ]
        factors = [
            [subject, f"{factor.favoured} over {factor.over}", factor]
            for subject, feature in self.subjects.items()
            for factor in (self.factor(*pair, feature) for pair in self.pairs)
        ]
        tables = [
            format_table(header, rows)
            for header, rows in [
                (["probability (95% interval)", *self.draws], shares),
                (["range", "favours", "Bayes factor (95% interval)"], factors),
            ]
            if rows
        ]
        return "\n\n".join([self.verdict, *tables, *self.notes])


def weigh_ranges(
    ranges: RangesLike,
    models: Mapping[str, Model] | None = None,
    *,
    n_nodes: Nodes = 100,
    features: Iterable[str] = (),
    draws: int = 2000,
    seed: int = 0,
    executor: Executor | None = None,
    store: DrawStore | None = None,
    progress: OnProgress = ignore,
) -> RangeEvidence:
    """Each model's probability of each range and of all at once, and the Bayes factors.

    Parameters
    ----------
    ranges
        `{feature: (low, high)}`, both ends included; None leaves an end open.
    models
        Models by name; by default ER, SBM and BA. One that cannot be drawn at this size is skipped.
    n_nodes
        The number of nodes, or the two sides' sizes.
    features
        More features to draw, besides those that have a range.
    store
        Earlier draws to reuse; new ones are added to it.

    Examples
    --------
    >>> weigh_ranges({"degree_centralization": (0.2, 0.5)}).ranking[0]
    'BA'
    """
    ranges, size = as_ranges(ranges), Size.of(n_nodes)
    wanted = [*name_list(features), *(item.feature for item in ranges)]
    wanted = check_features(wanted, two_mode=size.sides is not None)
    models = _checked_models(models)
    draws, seed = whole_number(draws, "draws", 10, MAX_DRAWS), whole_number(seed, "seed")
    status = Progress(0, draws * len(models), "Drawing networks")
    stages = grow_draws(
        models,
        size.nodes,
        wanted,
        draws,
        seed,
        executor,
        store or DrawStore(),
        lambda _: progress(status),
    )
    for drawn, skipped in stages:
        if not drawn:
            raise InputError(next(iter(skipped.values())))
        result = RangeEvidence(size.nodes, ranges, drawn, skipped)
        status = replace(status, done=sum(map(len, drawn.values())), partial=result)
        progress(status)
    return result


def _checked_models(models: Mapping[str, Model] | None) -> dict[str, Model]:
    if models is None:
        return {name: MODELS[name]() for name in DEFAULT_MODELS}
    if not isinstance(models, Mapping) or not models:
        raise InputError("Give the models by name, such as {'ER': ErdosRenyi()}.")
    return {str(name): check_model(model) for name, model in models.items()}

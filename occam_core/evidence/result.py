"""What `score_models` returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from occam_core.errors import look_up
from occam_core.evidence.problem import Chances, Kind
from occam_core.results import format_factor, format_probability, format_table, plain

INFERRED = "inferred"

Topic = Literal["none", "degrees", "grouping", "inferred", "pairs"]


@dataclass(frozen=True, eq=False)
class Blocks:
    """A block number from 0 for each node, and a name for each block."""

    labels: np.ndarray
    names: tuple[str, ...]


@dataclass(frozen=True)
class ModelScore:
    """One family with one set of groups. Logs are natural.

    Attributes
    ----------
    name, label
        A key such as "sbm (tissue)", and the same in words.
    groups
        An attribute's name, "inferred" or None.
    error
        One standard error of `log_evidence`. That of a lower bound is the bound's own error.
    log_bayes_factor
        Against Erdős–Rényi.
    probability
        The posterior, with all rows equally probable beforehand.
    fit, flexibility
        The log likelihood at the fitted values, and the Occam penalty: their difference is
        `log_evidence`.
    headroom
        For a lower bound, how much higher the evidence might be.
    evidence_by_blocks, summed_counts
        For inferred blocks, (K, ln P(graph, K)) for each number of blocks tried. Each is a lower
        bound, unless K is in `summed_counts`.
    """

    name: str
    label: str
    family: str
    groups: str | None
    n_blocks: int | None
    log_evidence: float
    error: float
    kind: Kind
    log_bayes_factor: float
    probability: float
    fit: float
    flexibility: float
    blocks: Blocks = field(repr=False, compare=False)
    draw: Callable[[np.random.Generator], Chances] = field(repr=False, compare=False)
    headroom: float = 0.0
    evidence_by_blocks: tuple[tuple[int, float], ...] = ()
    summed_counts: tuple[int, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return plain({k: v for k, v in vars(self).items() if k not in ("blocks", "draw")})


@dataclass(frozen=True)
class Explanation:
    """One of the scientist's questions. Its evidence is the mean over `models`, best first.

    `probability` takes all explanations as equally probable beforehand.
    """

    name: str
    question: str
    topic: Topic
    groups: str | None
    log_evidence: float
    error: float
    kind: Kind
    log_bayes_factor: float
    probability: float
    models: tuple[ModelScore, ...]
    headroom: float = 0.0

    def to_dict(self) -> dict[str, Any]:
        return plain({**vars(self), "models": [model.name for model in self.models]})


@dataclass(frozen=True)
class Grouping:
    """Whether a known grouping matters.

    `log_bayes_factor` is against `baseline`, the name of the best model without groups. `shuffled`
    holds the same factor for each shuffle of the labels.
    """

    groups: str
    matters: bool
    log_bayes_factor: float
    error: float
    baseline: str
    shuffled: tuple[float, ...]
    sentence: str


@dataclass(frozen=True)
class Verdict:
    """The answer in words.

    `winner` and `rival` name explanations, and `log_bayes_factor` is the first over the second.
    The winner is the simpler of the two when the richer is not clearly ahead, so the factor can be
    below 1. `strength` is a word of the scale, or "too close to call".
    """

    sentence: str
    winner: str
    rival: str | None
    log_bayes_factor: float
    strength: str
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Skipped:
    """A family that was not scored, with these groups or (None) at all."""

    family: str
    reason: str
    groups: str | None = None


@dataclass(frozen=True)
class Scores:
    """Every model's evidence, ranked best first, and what follows from it.

    `n_edges` and `n_pairs` count what was scored, self-loops included if they count. `priors` gives
    each family's matched prior in words. `prior`, `self_loops`, `seed` and `n_blocks` repeat the
    options. In a partial result, `pending` names the rows to come.
    """

    models: tuple[ModelScore, ...]
    explanations: tuple[Explanation, ...]
    groupings: tuple[Grouping, ...]
    verdict: Verdict
    skipped: tuple[Skipped, ...]
    priors: dict[str, str]
    n_nodes: int
    n_edges: int
    n_pairs: int
    prior: tuple[float, float]
    self_loops: bool
    seed: int
    n_blocks: int | None = None
    pending: tuple[str, ...] = ()

    @property
    def best(self) -> str:
        """The name of the model with the highest evidence."""
        return self.models[0].name

    @property
    def winner(self) -> Explanation:
        """The explanation that the verdict names."""
        return next(row for row in self.explanations if row.name == self.verdict.winner)

    def __getitem__(self, name: str) -> ModelScore:
        return look_up({model.name: model for model in self.models}, name, "scored model")

    def to_dict(self) -> dict[str, Any]:
        nested = {
            "models": [model.to_dict() for model in self.models],
            "explanations": [explanation.to_dict() for explanation in self.explanations],
        }
        return plain({"best": self.best, **vars(self), **nested})

    def __str__(self) -> str:
        header = ["Explanation", "Blocks", "Log evidence", "Factor over ER", "Probability"]
        rows = []
        for explanation in self.explanations:
            probability = format_probability(explanation.probability)
            rows.append([explanation.name, "", *_figures(explanation), probability])
            for model in explanation.models:
                rows.append([f"  {model.name}", str(model.n_blocks or ""), *_figures(model), ""])
        notes = [grouping.sentence for grouping in self.groupings] + list(self.verdict.notes)
        notes += [
            f"Skipped {model_name(row.family, row.groups)}: {row.reason}" for row in self.skipped
        ]
        return "\n\n".join([self.verdict.sentence, format_table(header, rows), "\n".join(notes)])


def model_name(family: str, groups: str | None) -> str:
    """The key of a row."""
    return family if groups is None else f"{family} ({groups})"


def format_log_evidence(row: ModelScore | Explanation) -> str:
    """A log evidence with its error, or marked as a bound."""
    if row.kind == "lower_bound":
        return f"≥ {row.log_evidence:,.2f}"
    if row.kind == "exact":
        return f"{row.log_evidence:,.2f}"
    return f"{row.log_evidence:,.2f} ± {max(row.error, 0.01):.2f}"


def _figures(row: ModelScore | Explanation) -> list[str]:
    bound = "≥ " if row.kind == "lower_bound" else ""
    return [format_log_evidence(row), bound + format_factor(row.log_bayes_factor)]

"""Would another prior, or another weight threshold, change the winner?"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import expit, logit

from occam_core.compare.verdict import join_words
from occam_core.errors import InputError
from occam_core.evidence.explain import explanations, ranked
from occam_core.evidence.matching import PRIOR_LIMITS
from occam_core.evidence.problem import Problem
from occam_core.evidence.result import INFERRED, Explanation, ModelScore, Scores
from occam_core.evidence.score import score_models
from occam_core.evidence.table import FAMILIES
from occam_core.evidence.verdict import decide
from occam_core.graph import Graph
from occam_core.io.convert import GraphLike, as_graph
from occam_core.io.simplify import threshold_graph
from occam_core.progress import OnProgress, Progress, ignore
from occam_core.results import format_factor, format_table, plain
from occam_core.workers import map_in_order

MEAN, STRENGTH, THRESHOLD = "prior's mean", "prior's strength", "weight threshold"

_STRENGTHS = np.array([1 / 4, 1 / 2, 1, 2, 4, 16])
_SHARES_OF_TIES = np.array([2, 1.4, 1, 0.7, 0.5, 0.25])
_N_MEANS = 6
_ROUGH_FROM_NODES = 200


@dataclass(frozen=True)
class Sweep:
    """One setting, varied while the others stay as chosen.

    Attributes
    ----------
    log_bayes_factors
        For each rival explanation, the winner's factor over it at each of `values`.
    winners
        The explanation that the verdict would name at each of `values`.
    """

    setting: str
    values: tuple[float, ...]
    chosen: float
    log_bayes_factors: Mapping[str, tuple[float, ...]]
    winners: tuple[str, ...]
    sentence: str


@dataclass(frozen=True)
class Robustness:
    """The sweeps, whether `winner` wins throughout, and `notes` on what was held fixed."""

    winner: str
    is_robust: bool
    sentence: str
    notes: tuple[str, ...]
    sweeps: tuple[Sweep, ...]

    def to_dict(self) -> dict[str, Any]:
        return plain(self)

    def __str__(self) -> str:
        parts = [self.sentence]
        for sweep in self.sweeps:
            header = [sweep.setting.capitalize(), *(f"{value:.3g}" for value in sweep.values)]
            rows = [
                [f"{self.winner} over {rival}", *map(format_factor, factors)]
                for rival, factors in sweep.log_bayes_factors.items()
            ]
            parts.append(f"{format_table(header, rows)}\n{sweep.sentence}")
        return "\n\n".join([*parts, "\n".join(self.notes)])


def check_robustness(
    graph: GraphLike,
    scores: Scores,
    *,
    weighted: Graph | None = None,
    progress: OnProgress = ignore,
) -> Robustness:
    """Vary the prior's mean, its strength and the weight threshold, one at a time.

    For a Beta(a, b) prior the mean is a / (a + b) and the strength a + b. Inferred blocks are held
    fixed as the prior varies, and are found afresh at each threshold.

    Parameters
    ----------
    graph, scores
        A network, and what `score_models` gave for it.
    weighted
        The network before its weights were thresholded. By default `graph`, if it has weights.
    progress
        Told of each step, with the finished sweeps.
    """
    problem = Problem(as_graph(graph), scores.prior, scores.self_loops, scores.seed)
    if problem.graph.n_nodes != scores.n_nodes or problem.totals[0] != scores.n_edges:
        raise InputError("These scores are of another network. Pass the one that was scored.")
    models = [model for model in scores.models if model.family != "ie"]
    if len(explanations(models) if models else ()) < 2:
        raise InputError(
            "Robustness needs two explanations besides independent edges. Score more families."
        )
    winner = decide(problem, explanations(models)).winner
    priors = _priors(scores)
    weighted = _same_nodes(weighted or problem.graph, problem.graph)
    chosen_threshold, thresholds = _thresholds(weighted, problem.graph)
    notes = _notes(scores, has_threshold=bool(thresholds))
    total = sum(map(len, priors.values())) + 4 * len(thresholds)
    sweeps: list[Sweep] = []
    latest = Progress(0, total, "Varying the prior")

    def report(_: Progress | None = None) -> None:
        progress(latest)

    def finish(setting: str, chosen: float, points: Mapping[float, Sequence[Explanation]]) -> None:
        nonlocal latest
        sweeps.append(_sweep(problem, winner, setting, chosen, points))
        latest = replace(latest, partial=_robustness(winner, sweeps, notes))

    rough = replace(problem, rough=scores.n_nodes >= _ROUGH_FROM_NODES, progress=report)
    start = _evidences(rough, models, scores.prior, report)
    a, b = scores.prior
    for setting, chosen in ((MEAN, a / (a + b)), (STRENGTH, a + b)):
        points = {chosen: explanations(models)}
        for value, prior in priors[setting].items():
            shifts = _evidences(rough, models, prior, report) - start
            points[value] = explanations(ranked(_shifted(models, shifts)))
            latest = replace(latest, done=latest.done + 1)
        finish(setting, chosen, points)
    if thresholds:
        points = {chosen_threshold: explanations(models)}
        for value in thresholds:
            latest = replace(latest, message=f"Scoring the ties of weight {value:.3g} or more")
            points[value] = _rescore(threshold_graph(weighted, threshold=value), scores, report)
            latest = replace(latest, done=latest.done + 4)
        finish(THRESHOLD, chosen_threshold, points)
    return _robustness(winner, sweeps, notes)


def _priors(scores: Scores) -> dict[str, dict[float, tuple[float, float]]]:
    """For each of the two sweeps, its other values and their priors."""
    strength = sum(scores.prior)
    mean, density = scores.prior[0] / strength, (scores.n_edges + 1) / (scores.n_pairs + 2)
    ends = logit([mean, density])
    steps = np.linspace(ends.min() - 1, ends.max() + 1, _N_MEANS)
    means = [float(f"{m:.2g}") if m < 0.9 else float(m) for m in expit(steps)]
    strengths = (strength * _STRENGTHS[_STRENGTHS != 1]).tolist()
    sweeps = {
        MEAN: {m: (m * strength, (1 - m) * strength) for m in means if m != mean},
        STRENGTH: {s: (mean * s, (1 - mean) * s) for s in strengths},
    }
    low, high = PRIOR_LIMITS
    return {
        setting: {
            v: prior for v, prior in priors.items() if low <= min(prior) <= max(prior) <= high
        }
        for setting, priors in sweeps.items()
    }


def _evidences(
    problem: Problem,
    models: Sequence[ModelScore],
    prior: tuple[float, float],
    waiting: Callable[[], None],
) -> np.ndarray:
    """Each model's log evidence under `prior`, given its labels."""
    waiting()
    work = partial(_evidence, replace(problem, prior=prior))
    return np.array(list(map_in_order(work, models, waiting=waiting)))


def _evidence(problem: Problem, model: ModelScore) -> float:
    return FAMILIES[model.family].fit(problem, model.blocks.labels).log_evidence


def _shifted(models: Sequence[ModelScore], shifts: np.ndarray) -> Iterator[ModelScore]:
    for model, shift in zip(models, shifts.tolist(), strict=True):
        yield replace(model, log_evidence=model.log_evidence + shift)


def _same_nodes(weighted: Graph, graph: Graph) -> Graph:
    """`weighted` without unobserved ties, and without nodes that were left out of `graph`."""
    if weighted.names != graph.names:
        if not set(graph.names) <= set(weighted.names):
            raise InputError("weighted has other nodes than the scored network. Pass its source.")
        number = {name: node for node, name in enumerate(weighted.names)}
        weighted = weighted.subgraph([number[name] for name in graph.names])
    return weighted.observed


def _thresholds(weighted: Graph, graph: Graph) -> tuple[float, list[float]]:
    """The threshold in use, and others that keep from a quarter to twice as many ties."""
    if weighted.weights is None or not 0 < graph.n_edges <= weighted.n_edges:
        return 0.0, []
    falling = np.sort(weighted.weights)[::-1]
    counts = np.clip((graph.n_edges * _SHARES_OF_TIES).astype(int), 1, len(falling))
    chosen = float(falling[graph.n_edges - 1])
    return chosen, sorted(set(falling[counts - 1].tolist()) - {chosen})


def _rescore(graph: Graph, scores: Scores, progress: OnProgress) -> tuple[Explanation, ...]:
    rows = [row for row in scores.explanations if row.topic == "grouping"]
    groups = {str(row.groups): row.models[0].blocks.labels for row in rows}
    return score_models(
        replace(graph, attributes=groups),
        list(groups),
        [family for family in scores.priors if family != "ie"],
        getattr(scores, "n_blocks", None),
        scores.prior,
        scores.self_loops,
        scores.seed,
        infer_blocks=any(model.groups == INFERRED for model in scores.models),
        shuffles=0,
        progress=progress,
    ).explanations


def _sweep(
    problem: Problem,
    winner: str,
    setting: str,
    chosen: float,
    points: Mapping[float, Sequence[Explanation]],
) -> Sweep:
    values = sorted(points)
    evidences = [{row.name: row.log_evidence for row in points[value]} for value in values]
    factors = {
        rival.name: tuple(point[winner] - point[rival.name] for point in evidences)
        for rival in points[chosen]
        if rival.name != winner
    }
    winners = [decide(problem, points[value]).winner for value in values]
    others: dict[str, list[str]] = {}
    for value, name in zip(values, winners, strict=True):
        if name != winner:
            others.setdefault(name, []).append(f"{value:.3g}")
    sentence = f"With the {setting} from {values[0]:.3g} to {values[-1]:.3g}, the winner "
    changes = [f"to “{name}” at {join_words(where)}" for name, where in others.items()]
    sentence += f"changes {'; '.join(changes)}." if others else "stays the same."
    orders = {
        tuple(row.name for row in rows if row.topic == "grouping") for rows in points.values()
    }
    if len(next(iter(orders))) > 1:
        sentence += f" The groupings {'keep their' if len(orders) == 1 else 'change'} order."
    return Sweep(setting, tuple(values), chosen, factors, tuple(winners), sentence)


def _robustness(winner: str, sweeps: Sequence[Sweep], notes: tuple[str, ...]) -> Robustness:
    fragile = [f"the {sweep.setting}" for sweep in sweeps if set(sweep.winners) != {winner}]
    if fragile:
        sentence = f"The verdict depends on {join_words(fragile)}: it is not always “{winner}”."
    else:
        tried = join_words([f"the {sweep.setting}" for sweep in sweeps])
        sentence = f"The verdict stays with “{winner}” at every value tried of {tried}."
    return Robustness(winner, not fragile, sentence, notes, tuple(sweeps))


def _notes(scores: Scores, *, has_threshold: bool) -> tuple[str, ...]:
    notes = []
    if any(model.groups == INFERRED for model in scores.models):
        notes.append(
            "As the prior varies, hidden blocks are held at those found under your prior, so their "
            "curves are approximate: another prior might find other blocks."
        )
    notes.append(
        "At each threshold the same nodes are scored afresh, hidden blocks included."
        if has_threshold
        else "No differing weights were loaded, so there is no threshold to vary."
    )
    if "ie" in scores.priors:
        notes.append(
            "“Every pair its own” is left out: it is “No structure” with the density fixed at the "
            "prior's mean, and wins only when that guess happens to be right."
        )
    return tuple(notes)

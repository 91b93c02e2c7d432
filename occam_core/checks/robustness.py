"""Would another prior, or another weight threshold, change the winner?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from occam_core.checks import variations
from occam_core.checks.variations import Ranking, Rescorer
from occam_core.errors import InputError
from occam_core.evidence.counts import total_counts
from occam_core.evidence.explain import explanations
from occam_core.evidence.result import Scores
from occam_core.graph import Graph
from occam_core.io.convert import GraphLike, as_graph
from occam_core.io.simplify import threshold_graph
from occam_core.progress import OnProgress, Progress, ignore
from occam_core.results import format_factor, format_table, join_words, plain

MEAN, STRENGTH, THRESHOLD = "prior's mean", "prior's strength", "weight threshold"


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

    For a Beta(a, b) prior the mean is a / (a + b) and the strength a + b. Inferred blocks are found
    afresh at each threshold. As the prior varies they are held fixed, except where that could
    mislead: where the winner seems to change, and at the ends of a sweep that they do not win.

    Parameters
    ----------
    graph, scores
        A network, and what `score_models` gave for it.
    weighted
        The network before its weights were thresholded. By default `graph`, if it has weights.
    progress
        Told of each step, with the finished sweeps.
    """
    graph = as_graph(graph)
    n_edges, _ = total_counts(graph, self_loops=scores.self_loops)
    if (graph.n_nodes, n_edges) != (scores.n_nodes, scores.n_edges):
        raise InputError("These scores are of another network. Pass the one that was scored.")
    rescorer = Rescorer(graph, scores, lambda: progress(latest))
    chosen = explanations(rescorer.models) if rescorer.models else ()
    if len(chosen) < 2:
        raise InputError(
            "Robustness needs two explanations besides independent edges. Score more families."
        )
    weighted = variations.on_same_nodes(weighted or graph, graph)
    threshold, thresholds = variations.thresholds(weighted, graph.n_edges)
    means, strengths = variations.other_means(scores), variations.other_strengths(scores)
    a, b = scores.prior
    winner, notes = rescorer.winner(chosen), _notes(rescorer, has_threshold=bool(thresholds))
    latest = Progress(0, len(means) + len(strengths) + len(thresholds), "")
    sweeps: list[Sweep] = []
    for setting, own, others in (
        (MEAN, a / (a + b), sorted(means)),
        (STRENGTH, a + b, sorted(strengths)),
        (THRESHOLD, threshold, thresholds),
    ):
        points = {own: chosen}
        for value in others:
            latest = replace(latest, message=f"Trying {value:.3g} as the {setting}")
            if setting == THRESHOLD:
                points[value] = rescorer.afresh(threshold_graph(weighted, threshold=value), (a, b))
            else:
                prior = (means if setting == MEAN else strengths)[value]
                is_end = value in (others[0], others[-1])
                points[value] = _under_prior(rescorer, prior, winner, is_end=is_end)
            latest = replace(latest, done=latest.done + 1)
        if others:
            sweeps.append(_sweep(rescorer, setting, own, points))
            latest = replace(latest, partial=_robustness(winner, sweeps, notes))
    return _robustness(winner, sweeps, notes)


def _under_prior(
    rescorer: Rescorer, prior: variations.Beta, winner: str, *, is_end: bool
) -> Ranking:
    ranking = rescorer.with_same_blocks(prior)
    # Blocks found under another prior undersell the hidden blocks: they may seem to lose a lead
    # that they would keep, or fail to take one.
    trails = any(row.topic == "inferred" and row.name != winner for row in ranking)
    if rescorer.infers_blocks and (rescorer.winner(ranking) != winner or (is_end and trails)):
        return rescorer.afresh(rescorer.graph, prior)
    return ranking


def _sweep(
    rescorer: Rescorer, setting: str, chosen: float, points: Mapping[float, Ranking]
) -> Sweep:
    values, winner = sorted(points), rescorer.winner(points[chosen])
    evidences = [{row.name: row.log_evidence for row in points[value]} for value in values]
    factors = {
        rival.name: tuple(point[winner] - point[rival.name] for point in evidences)
        for rival in points[chosen]
        if rival.name != winner
    }
    winners = [rescorer.winner(points[value]) for value in values]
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


def _notes(rescorer: Rescorer, *, has_threshold: bool) -> tuple[str, ...]:
    notes = []
    if rescorer.infers_blocks:
        notes.append(
            "As the prior varies, hidden blocks are held at those found under your prior, so their "
            "curves are approximate. They are found afresh wherever the winner seems to change, "
            "and at the ends of the range unless they already win."
        )
    notes.append(
        "At each threshold the same nodes are scored afresh, hidden blocks included."
        if has_threshold
        else "No differing weights were loaded, so there is no threshold to vary."
    )
    if "ie" in rescorer.scores.priors:
        notes.append(
            "“Every pair its own” is left out: it is “No structure” with the density fixed at the "
            "prior's mean, and wins only when that guess happens to be right."
        )
    return tuple(notes)

"""Does the best model fit? Graphs from its posterior, against the observed network."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

import numpy as np

from occam_core.batch import Batch
from occam_core.errors import whole_number
from occam_core.evidence.posterior import posterior_graphs
from occam_core.evidence.result import INFERRED, ModelScore, Scores
from occam_core.features.cost import estimate_seconds
from occam_core.features.measure import measure
from occam_core.graph import Graph
from occam_core.io.convert import GraphLike, as_graph
from occam_core.progress import OnProgress, Progress, ignore
from occam_core.results import format_table, join_words, plain
from occam_core.workers import map_in_order

Outcome = Literal["reproduced", "near", "missed"]

# Each statistic's label, and its name in a sentence.
STATISTICS = {
    "degree_spread": ("Spread of degrees", "spread of degrees"),
    "transitivity": ("Clustering", "clustering"),
    "cycle4": ("Four-cycles", "four-cycles"),
    "mean_path_length": ("Mean distance", "distances"),
}

_FEWEST_DRAWS, _MOST_DRAWS = 20, 200
_SECONDS = 1.0
_LONGEST_SECONDS = 60.0
_EDGES_A_BATCH = 50_000
_MOST_DEGREES = 80
# A large network differs detectably from any model, so a miss must also be of a size that matters.
_NEAR = 0.1


@dataclass(frozen=True, eq=False)
class FitStatistic:
    """One statistic. `low` and `high` hold the central 95% of the model's `draws`."""

    name: str
    label: str
    observed: float
    mean: float
    low: float
    high: float
    outcome: Outcome
    draws: np.ndarray = field(repr=False)


@dataclass(frozen=True, eq=False)
class DegreeCurve:
    """The share of nodes with each degree or more: observed, and the model's median and 95%."""

    degrees: np.ndarray
    observed: np.ndarray
    low: np.ndarray
    median: np.ndarray
    high: np.ndarray


@dataclass(frozen=True, eq=False)
class FitCheck:
    """How well one scored model reproduces the network. It `fits` if no statistic is missed."""

    model: str
    fits: bool
    sentence: str
    notes: tuple[str, ...]
    statistics: tuple[FitStatistic, ...]
    degrees: DegreeCurve
    draws: int
    seed: int

    def to_dict(self) -> dict[str, Any]:
        statistics = [
            {key: value for key, value in vars(statistic).items() if key != "draws"}
            for statistic in self.statistics
        ]
        return plain({**vars(self), "statistics": statistics})

    def __str__(self) -> str:
        rows = [
            [
                row.label,
                *(f"{v:.4g}" for v in (row.observed, row.mean, row.low, row.high)),
                row.outcome,
            ]
            for row in self.statistics
        ]
        table = format_table(["Fit", "Observed", "Model", "2.5%", "97.5%", "Outcome"], rows)
        return "\n\n".join([self.sentence, table, "\n".join(self.notes)])


def check_fit(
    graph: GraphLike,
    scores: Scores,
    *,
    model: str | None = None,
    draws: int | None = None,
    progress: OnProgress = ignore,
) -> FitCheck:
    """Compare the network's degrees, clustering and distances with a model's posterior draws.

    A statistic is missed when it lies outside the central 99% of the draws, and over a tenth away
    from their mean. Two-mode networks have four-cycles in place of clustering.

    Parameters
    ----------
    graph, scores
        A network, and what `score_models` gave for it. The draws use its seed.
    model
        The name of a scored model; by default, the best of the winning explanation.
    draws
        The number of graphs; by default 20 to 200, by their cost.
    """
    graph = as_graph(graph)
    row = leading_model(scores) if model is None else scores[model]
    features, notes = ["transitivity" if graph.sides is None else "cycle4", "mean_path_length"], []
    if _FEWEST_DRAWS * _seconds_a_draw(graph, features) > _LONGEST_SECONDS:
        features.pop()
        notes.append("Distances were not checked: they take too long on a network of this size.")
    if draws is None:
        affordable = int(_SECONDS / _seconds_a_draw(graph, features))
        draws = min(max(affordable, _FEWEST_DRAWS), _MOST_DRAWS)
    draws = whole_number(draws, "draws", _FEWEST_DRAWS, 100_000)

    top = 1.5 * graph.degrees.max() + 2
    degrees = np.unique(np.geomspace(1, top, _MOST_DEGREES).round())
    size = min(max(_EDGES_A_BATCH // (graph.n_edges + graph.n_nodes), 1), 50)
    spans = [range(start, min(start + size, draws)) for start in range(0, draws, size)]
    parts: list[dict[str, np.ndarray]] = []

    def report() -> None:
        progress(Progress(len(parts), len(spans), "Checking the fit"))

    work = partial(_simulate, graph, row, scores.seed, features, degrees)
    for part in map_in_order(work, spans, waiting=report):
        parts.append(part)
        report()
    drawn = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    observed = {name: v[0] for name, v in _summarise(Batch.of(graph), features, degrees).items()}
    band = np.quantile(drawn.pop("shares"), [0.025, 0.5, 0.975], axis=0)
    statistics = tuple(_judge(name, float(observed[name]), drawn[name]) for name in drawn)
    held = ", with its inferred blocks held fixed" if row.groups == INFERRED else ""
    notes.insert(0, f"From {draws:,} graphs drawn from the fitted model ({row.label}){held}.")
    if row.family == "ie":
        notes.append("Independent edges learns each tie by heart, so its fit says nothing.")
    subject = "The best model" if row is leading_model(scores) else "This model"
    return FitCheck(
        model=row.name,
        fits=all(statistic.outcome != "missed" for statistic in statistics),
        sentence=_sentence(subject, statistics),
        notes=tuple(notes),
        statistics=statistics,
        degrees=DegreeCurve(degrees, observed["shares"], *band),
        draws=draws,
        seed=scores.seed,
    )


def leading_model(scores: Scores) -> ModelScore:
    """The winner's best model. Independent edges wins only as a stand-in for Erdős–Rényi."""
    plain_rows = [row for row in scores.explanations if row.topic == "none"]
    is_stand_in = scores.winner.topic == "pairs" and plain_rows
    return (plain_rows[0] if is_stand_in else scores.winner).models[0]


def _seconds_a_draw(graph: Graph, features: list[str]) -> float:
    drawing = 1e-3 + 3e-7 * (graph.n_edges + graph.n_nodes)
    return drawing + estimate_seconds(features, graph.n_nodes, graph.n_edges)


def _simulate(
    graph: Graph, row: ModelScore, seed: int, features: list[str], degrees: np.ndarray, span: range
) -> dict[str, np.ndarray]:
    batch = posterior_graphs(graph, row, len(span), seed, start=span.start)
    return _summarise(batch, features, degrees)


def _summarise(batch: Batch, features: list[str], steps: np.ndarray) -> dict[str, np.ndarray]:
    degrees = np.diff(batch.indptr, axis=1)
    # Within sides, or the gap between the sides' mean degrees would pass for spread.
    sides = [side for side in np.split(degrees, [batch.first_side], axis=1) if side.size]
    variance = sum(side.shape[1] * side.var(axis=1) for side in sides) / batch.n_nodes
    below = np.array([np.searchsorted(row, steps) for row in np.sort(degrees, axis=1)])
    shares = 1 - below / batch.n_nodes
    return {"degree_spread": np.sqrt(variance), **measure(batch, features), "shares": shares}


def _judge(name: str, observed: float, draws: np.ndarray) -> FitStatistic:
    lowest, low, high, highest = np.quantile(draws, [0.005, 0.025, 0.975, 0.995]).tolist()
    mean = float(draws.mean())
    gap = abs(observed - mean)
    outcome: Outcome = "reproduced"
    # Few draws give too narrow a range, so the normal 99% interval must be left as well.
    if not lowest <= observed <= highest and gap > 2.58 * draws.std(ddof=1):
        outcome = "near" if gap <= _NEAR * observed else "missed"
    return FitStatistic(name, STATISTICS[name][0], observed, mean, low, high, outcome, draws)


def _sentence(subject: str, statistics: tuple[FitStatistic, ...]) -> str:
    missed = [
        f"{STATISTICS[row.name][1]} ({_figure(row.mean)}, against your {_figure(row.observed)})"
        for row in statistics
        if row.outcome == "missed"
    ]
    if missed:
        return f"{subject} fits badly: it misses the {join_words(missed)}."
    names = join_words([STATISTICS[row.name][1] for row in statistics])
    if any(row.outcome == "near" for row in statistics):
        return f"{subject} fits fairly well: it comes near the network's {names}."
    return f"{subject} fits: it reproduces the network's {names}."


def _figure(value: float) -> str:
    return f"{float(f'{value:.3g}' if value >= 1 else f'{value:.2g}'):,.10g}"

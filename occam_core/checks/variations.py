"""The other priors and thresholds that a robustness check tries, and the scores under each."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from scipy.special import expit, logit

from occam_core.errors import InputError
from occam_core.evidence.explain import explanations, ranked
from occam_core.evidence.matching import PRIOR_LIMITS
from occam_core.evidence.problem import Problem
from occam_core.evidence.result import INFERRED, Explanation, ModelScore, Scores
from occam_core.evidence.score import score_models
from occam_core.evidence.table import FAMILIES
from occam_core.evidence.verdict import decide
from occam_core.graph import Graph
from occam_core.workers import map_in_order

Beta = tuple[float, float]
Ranking = tuple[Explanation, ...]

_N_MEANS = 6
_STRENGTHS = (1 / 4, 1 / 2, 2, 4, 16)
_SHARES_OF_TIES = np.array([2, 1.4, 0.7, 0.5, 0.25])
_ROUGH_FROM_NODES = 200


def other_means(scores: Scores) -> dict[float, Beta]:
    """Priors of the same strength, with means that span the chosen one and the observed density."""
    strength = sum(scores.prior)
    mean, density = scores.prior[0] / strength, (scores.n_edges + 1) / (scores.n_pairs + 2)
    ends = logit([mean, density])
    steps = expit(np.linspace(ends.min() - 1, ends.max() + 1, _N_MEANS)).tolist()
    means = [float(f"{step:.2g}") if step < 0.9 else step for step in steps]
    return _allowed({m: (m * strength, (1 - m) * strength) for m in means if m != mean})


def other_strengths(scores: Scores) -> dict[float, Beta]:
    """Priors of the same mean, from a quarter as strong to 16 times."""
    a, b = scores.prior
    return _allowed({(a + b) * times: (a * times, b * times) for times in _STRENGTHS})


def _allowed(priors: dict[float, Beta]) -> dict[float, Beta]:
    low, high = PRIOR_LIMITS
    return {value: beta for value, beta in priors.items() if low <= min(beta) <= max(beta) <= high}


def on_same_nodes(weighted: Graph, graph: Graph) -> Graph:
    """`weighted` without unobserved ties, and without nodes that were left out of `graph`."""
    if weighted.names != graph.names:
        number = {name: node for node, name in enumerate(weighted.names)}
        if not number.keys() >= set(graph.names):
            raise InputError("weighted has other nodes than the scored network. Pass its source.")
        weighted = weighted.subgraph([number[name] for name in graph.names])
    return weighted.observed


def thresholds(weighted: Graph, n_edges: int) -> tuple[float, list[float]]:
    """The threshold that keeps `n_edges`, and others that keep a quarter to twice as many."""
    if weighted.weights is None or not 0 < n_edges <= weighted.n_edges:
        return 0.0, []
    falling = np.sort(weighted.weights)[::-1]
    counts = np.clip((n_edges * _SHARES_OF_TIES).astype(int), 1, len(falling))
    chosen = float(falling[n_edges - 1])
    return chosen, sorted(set(falling[counts - 1].tolist()) - {chosen})


@dataclass(frozen=True)
class Rescorer:
    """Asks the question of `scores` again, less independent edges. `pulse` may raise, to cancel."""

    graph: Graph
    scores: Scores
    pulse: Callable[[], None]

    @cached_property
    def models(self) -> list[ModelScore]:
        return [model for model in self.scores.models if model.family != "ie"]

    @property
    def infers_blocks(self) -> bool:
        return any(model.groups == INFERRED for model in self.models)

    def winner(self, ranking: Ranking) -> str:
        """The explanation that the verdict would name."""
        return decide(self._problem(self.scores.prior), ranking).winner

    def with_same_blocks(self, prior: Beta) -> Ranking:
        """Each model moves by as much as its evidence for its own labels does."""
        shifts = self._given_labels(prior) - self._at_chosen_prior
        moved = (
            replace(model, log_evidence=model.log_evidence + shift)
            for model, shift in zip(self.models, shifts.tolist(), strict=True)
        )
        return explanations(ranked(moved))

    def afresh(self, graph: Graph, prior: Beta) -> Ranking:
        """Score a graph on the same nodes from the start, finding its blocks again."""
        scores = self.scores
        rows = [row for row in scores.explanations if row.topic == "grouping"]
        groups = {str(row.groups): row.models[0].blocks.labels for row in rows}
        return score_models(
            replace(graph, attributes=groups),
            list(groups),
            [family for family in scores.priors if family != "ie"],
            scores.n_blocks,
            prior,
            scores.self_loops,
            scores.seed,
            infer_blocks=self.infers_blocks,
            shuffles=0,
            progress=lambda _: self.pulse(),
        ).explanations

    @cached_property
    def _at_chosen_prior(self) -> np.ndarray:
        return self._given_labels(self.scores.prior)

    def _given_labels(self, prior: Beta) -> np.ndarray:
        self.pulse()
        work = partial(_log_evidence, self._problem(prior))
        return np.array(list(map_in_order(work, self.models, waiting=self.pulse)))

    def _problem(self, prior: Beta) -> Problem:
        rough = self.graph.n_nodes >= _ROUGH_FROM_NODES
        return Problem(self.graph, prior, self.scores.self_loops, self.scores.seed, rough)


def _log_evidence(problem: Problem, model: ModelScore) -> float:
    return FAMILIES[model.family].fit(problem, model.blocks.labels).log_evidence

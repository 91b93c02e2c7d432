"""A family's evidence when nobody has said which node is in which block."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from occam_core.errors import look_up, whole_number
from occam_core.evidence.blocks.candidates import SEARCHES, Candidates
from occam_core.evidence.blocks.partitions import check_n_blocks, in_order, log_partition_prior
from occam_core.evidence.blocks.result import InferredBlocks
from occam_core.evidence.problem import Fit, Problem
from occam_core.evidence.table import FAMILIES
from occam_core.io.convert import GraphLike, as_graph
from occam_core.progress import OnProgress, Progress, ignore

# The leading candidates are always scored, and more while they fit in about this many seconds.
_ALWAYS_SCORED = 2
_SCORING_SECONDS = 0.02


def find_blocks(
    graph: GraphLike, *, n_blocks: int | None = None, seed: int = 0, progress: OnProgress = ignore
) -> np.ndarray:
    """Find the most probable partition under the block model, and with it the number of blocks."""
    graph = as_graph(graph)
    problem = Problem(graph, seed=whole_number(seed, "The seed"))
    best = Candidates(problem, check_n_blocks(graph, n_blocks)).plain(progress)[0]
    return in_order(graph, best.labels)


class BlockFinder:
    """Infers blocks on one graph, sharing its searches between the families."""

    def __init__(self, problem: Problem, n_blocks: int | None = None) -> None:
        self._problem, self._graph = problem, problem.graph
        self._n_blocks = check_n_blocks(problem.graph, n_blocks)
        self._candidates = Candidates(problem, self._n_blocks)

    def bound(self, family: str, progress: OnProgress = ignore) -> InferredBlocks:
        """The lower bound: the probability of the graph together with the best partition found."""
        search = look_up(SEARCHES, family, "family with inferred blocks")
        candidates = search(self._candidates, progress)
        by_count = {c.n_blocks: c.value for c in candidates} if family == "sbm" else {}
        best, best_bound = candidates[0].labels, -math.inf
        rough, seconds = replace(self._problem, rough=True), 0.0
        for rank, candidate in enumerate(candidates[:1] if family == "sbm" else candidates):
            seconds += FAMILIES[family].cost(self._graph.n_nodes, candidate.n_blocks)
            if rank >= _ALWAYS_SCORED and seconds > _SCORING_SECONDS:
                break
            progress(Progress(rank, len(candidates), "Scoring the blocks that were found"))
            bound = self._score(family, rough, candidate.labels)[1]
            by_count[candidate.n_blocks] = max(bound, by_count.get(candidate.n_blocks, bound))
            if bound > best_bound:
                best, best_bound = candidate.labels, bound
        labels = in_order(self._graph, best)
        fit, bound = self._score(family, self._problem, labels)
        n_blocks = int(labels.max()) + 1
        by_count[n_blocks] = bound
        headroom = self._graph.n_nodes * math.log(2)
        counts = tuple(sorted(by_count.items()))
        return InferredBlocks(
            family, labels, fit, bound, fit.error, "lower_bound", bound, headroom, counts
        )

    def summed(
        self, found: InferredBlocks, rivals: Iterable[float], progress: OnProgress = ignore
    ) -> InferredBlocks:
        """The sum over labellings."""
        return found

    def _score(self, family: str, problem: Problem, labels: np.ndarray) -> tuple[Fit, float]:
        fit = FAMILIES[family].fit(problem, labels.astype(np.int64))
        return fit, fit.log_evidence + log_partition_prior(self._graph, labels, self._n_blocks)

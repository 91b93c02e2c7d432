"""A family's evidence when nobody has said which node is in which block."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from occam_core.errors import look_up, whole_number
from occam_core.evidence.blocks import headroom
from occam_core.evidence.blocks.candidates import SEARCHES, Candidates
from occam_core.evidence.blocks.ordinate import Explorer, sweep_seconds
from occam_core.evidence.blocks.partitions import (
    check_n_blocks,
    count_prior,
    draw_partition,
    in_order,
    log_partition_prior,
)
from occam_core.evidence.blocks.result import InferredBlocks
from occam_core.evidence.blocks.sampler.state import CODES, make_target
from occam_core.evidence.blocks.search import Candidate
from occam_core.evidence.blocks.summing import average_over_prior, sum_labellings
from occam_core.evidence.problem import Fit, Problem
from occam_core.evidence.table import FAMILIES
from occam_core.io.convert import GraphLike, as_graph
from occam_core.progress import OnProgress, Progress, ignore
from occam_core.streams import open_stream

# The leading candidates are always scored, and more while they fit in about this many seconds.
_ALWAYS_SCORED = 2
_SCORING_SECONDS = 0.04
# Up to this many nodes, a sum is taken if it is either cheap or could change the ranking.
_SMALL = 200
# One family's sum may take half a millisecond a node, within these limits.
_SECONDS_A_NODE, _LEAST_SECONDS, _MOST_SECONDS = 5e-4, 0.03, 4.0
_SECONDS_IF_IT_MATTERS = 0.2
_FEWEST_SWEEPS, _MOST_SWEEPS = 600, 10_000
_PRIOR_DRAWS = 64
_PURPOSE = 0xC41B


def find_blocks(
    graph: GraphLike, *, n_blocks: int | None = None, seed: int = 0, progress: OnProgress = ignore
) -> np.ndarray:
    """Find the most probable partition under the block model, and with it the number of blocks.

    Parameters
    ----------
    graph
        A Graph, a networkx graph, or an adjacency matrix. Two-mode blocks lie within a side.
    n_blocks
        The most blocks to use. By default their number is inferred, up to 256.
    seed
        The same seed gives the same blocks.
    progress
        Told of each step of the search.

    Returns
    -------
    numpy.ndarray
        Each node's block, numbered from the largest. A graph with no clear blocks gets one.

    Examples
    --------
    >>> import networkx as nx
    >>> find_blocks(nx.barbell_graph(6, 0))
    array([0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1])
    """
    graph = as_graph(graph)
    problem = Problem(graph, seed=whole_number(seed, "seed", 0, 2**63 - 1))
    best = Candidates(problem, check_n_blocks(graph, n_blocks)).plain(progress)[0]
    return in_order(graph, best.labels)


class BlockFinder:
    """Infers blocks on one graph, sharing its searches between the families."""

    def __init__(self, problem: Problem, n_blocks: int | None = None) -> None:
        self._problem, self._graph = problem, problem.graph
        self._n_blocks = check_n_blocks(problem.graph, n_blocks)
        self._candidates = Candidates(problem, self._n_blocks)
        self._ties = self._candidates.ties
        self._found: dict[str, list[Candidate]] = {}
        self._fits: dict[tuple[str, bool, bytes], Fit] = {}

    def bound(self, family: str, progress: OnProgress = ignore) -> InferredBlocks:
        """The lower bound: the probability of the graph together with the best partition found."""
        search = look_up(SEARCHES, family, "family with inferred blocks")
        candidates = self._found[family] = search(self._candidates, progress)
        if family == "sbm":
            scored = candidates
        else:
            scored = self._score_leaders(family, candidates, progress)
        scored = sorted(scored, key=lambda candidate: candidate.value)
        labels, fit, bound = self._score(family, scored[-1].labels, False)
        n_blocks = scored[-1].n_blocks
        by_count = {found.n_blocks: found.value for found in scored} | {n_blocks: bound}
        room = headroom.headroom(self._graph.n_nodes, n_blocks)
        return InferredBlocks(
            family=family,
            labels=labels,
            fit=fit,
            log_evidence=bound,
            error=fit.error,
            kind="lower_bound",
            bound=bound,
            headroom=headroom.QUIET_HEADROOM if self._is_quiet(family, n_blocks) else room,
            by_count=tuple(sorted(by_count.items())),
        )

    def summed(
        self, found: InferredBlocks, rivals: Iterable[float], progress: OnProgress = ignore
    ) -> InferredBlocks:
        """The sum over all labellings, from this finder's `bound`.

        `rivals` are the other models' log evidences. The bound comes back as it is when none of
        them is within its reach, or when the graph is too large.
        """
        family, n_nodes, rivals = found.family, self._graph.n_nodes, list(rivals)
        score, (n_edges, n_pairs) = partial(self._score, family), self._problem.totals
        if family == "pooled_sbm" and n_edges in (0, n_pairs) and n_nodes <= _SMALL:
            # All partitions are nearly as good here, and ER leads by less than a chain's noise.
            random = np.random.default_rng(self._problem.seed)
            draws = [
                draw_partition(self._graph, self._n_blocks, random) for _ in range(_PRIOR_DRAWS)
            ]
            return average_over_prior(found, draws, score)
        sweeps = self._sweeps(found, rivals)
        if sweeps < _FEWEST_SWEEPS:
            return found
        target = make_target(self._problem, family, count_prior(self._graph, self._n_blocks))
        stream = open_stream(self._problem.seed, target.family, _PURPOSE)
        lowest, bounds = found.bound - found.headroom / 2, dict(found.by_count)
        near = [c for c in self._found[family] if bounds.get(c.n_blocks, lowest) >= lowest]
        starts = self._candidates.starts(family, found.labels, near, stream)
        explore = partial(Explorer, self._ties, target, stream=stream, progress=progress)
        explorers, fewest = [explore(start) for start in starts], self._ties.n_sides

        def scouts(labels: np.ndarray) -> list[Explorer]:
            return [explore(start) for start in self._candidates.finer(family, labels, stream)]

        return sum_labellings(found, explorers, scouts, score, sweeps, rivals, fewest)

    def _sweeps(self, found: InferredBlocks, rivals: list[float]) -> int:
        """How many sweeps a sum may take."""
        n_nodes = self._graph.n_nodes
        is_near = any(abs(rival - found.bound) < found.headroom for rival in rivals)
        matters = is_near and not self._is_quiet(found.family, found.n_blocks)
        if n_nodes > _SMALL and not matters:
            return 0
        each = sweep_seconds(self._ties, CODES[found.family], max(found.n_blocks, 2))
        seconds = min(max(_SECONDS_A_NODE * n_nodes, _LEAST_SECONDS), _MOST_SECONDS)
        sweeps = min(round(seconds / each), _MOST_SWEEPS)
        is_bearable = _FEWEST_SWEEPS * each < _SECONDS_IF_IT_MATTERS
        return max(sweeps, _FEWEST_SWEEPS) if matters and is_bearable else sweeps

    def _score_leaders(
        self, family: str, candidates: list[Candidate], progress: OnProgress
    ) -> list[Candidate]:
        scored: list[Candidate] = []
        seconds = 0.0
        for candidate in candidates:
            seconds += FAMILIES[family].cost(self._graph.n_nodes, candidate.n_blocks)
            if len(scored) >= _ALWAYS_SCORED and seconds > _SCORING_SECONDS:
                break
            progress(Progress(len(scored), len(candidates), "Scoring the blocks that were found"))
            scored.append(replace(candidate, value=self._score(family, candidate.labels, True)[2]))
        return scored

    def _score(self, family: str, labels: np.ndarray, rough: bool) -> tuple[np.ndarray, Fit, float]:
        labels = in_order(self._graph, labels)
        key = (family, rough, labels.tobytes())
        if key not in self._fits:
            problem = replace(self._problem, rough=True) if rough else self._problem
            self._fits[key] = FAMILIES[family].fit(problem, labels)
        fit, log_prior = self._fits[key], log_partition_prior(self._graph, labels, self._n_blocks)
        return labels, fit, fit.log_evidence + log_prior

    def _is_quiet(self, family: str, n_blocks: int) -> bool:
        """Whether a large graph shows no sign of blocks, either to the bound or to finer tests."""
        if n_blocks > self._ties.n_sides or self._graph.n_nodes <= _SMALL:
            return False
        sees_tiers = family != "dc_sbm" and headroom.has_uneven_degrees(self._ties)
        return not sees_tiers and (family == "rank1_sbm" or not self._has_detectable_blocks)

    @cached_property
    def _has_detectable_blocks(self) -> bool:
        return headroom.has_detectable_blocks(self._graph)

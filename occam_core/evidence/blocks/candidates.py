"""The partitions worth scoring under each family, best first by a quick objective."""

import threading
from collections.abc import Callable
from itertools import zip_longest

import numpy as np
from scipy.special import betaln, logit

from occam_core.evidence.blocks.objective import Cells, beta_cells, gamma_cells
from occam_core.evidence.blocks.partitions import MAX_BLOCKS, count_prior, log_partition_prior
from occam_core.evidence.blocks.search import Candidate, Search
from occam_core.evidence.blocks.splits import split_blocks
from occam_core.evidence.blocks.tiers import activity_tiers
from occam_core.evidence.blocks.ties import Ties, activity, compact, degrees_and_chances, read_ties
from occam_core.evidence.families.pooled import log_hyperprior, shapes
from occam_core.evidence.matching import position_prior
from occam_core.evidence.problem import Problem
from occam_core.progress import OnProgress


class Candidates:
    """The searches on one graph. The plain block model's is run once, and the others build on it.

    They all climb under the prior that leaves the number of blocks open, since they must pass
    through more than `n_blocks`. Each `value` is then restated under the prior that was asked for.
    """

    def __init__(self, problem: Problem, n_blocks: int | None) -> None:
        self.problem, self.n_blocks = problem, n_blocks
        self.ties = read_ties(problem)
        self._log_v = count_prior(problem.graph)
        self._plain: list[Candidate] = []
        self._lock = threading.Lock()

    def plain(self, progress: OnProgress) -> list[Candidate]:
        """For `sbm`, whose bounds the values are."""
        with self._lock:
            if not self._plain:
                search = self._search(self.ties, beta_cells(*self.problem.prior), progress)
                search.from_scratch()
                search.survey()
                self._plain = self._ranked(search.best_by_count)
        return self._plain

    def pooled(self, progress: OnProgress) -> list[Candidate]:
        """Search on from the plain model's blocks, twice, with the Beta prior refitted to them."""
        ranked = self.plain(progress)
        if ranked[0].n_blocks == self.ties.n_sides:
            return ranked
        for _ in range(2):
            search = self._search(self.ties, self._fitted_cells(ranked[0].labels), progress)
            search.from_labels(ranked[0].labels)
            ranked = self._ranked(search.best_by_count)
        search.survey()
        return _in_turn(self._ranked(search.best_by_count), self.plain(progress)[:1])

    def degree_corrected(self, progress: OnProgress) -> list[Candidate]:
        """Poisson edges between nodes weighted by degree, and the plain model's blocks too."""
        degrees, chances = degrees_and_chances(self.ties)
        weight, side = (degrees + 0.5) / (chances + 1.0), self.ties.side
        weight /= (np.bincount(side, weight) / np.bincount(side))[side]
        # An edge of probability p holds 1 / (1 − p) times the information of a Poisson count.
        counts = self.problem.counts(self.plain(progress)[0].labels)
        edges, pairs = counts.edges[counts.cells], counts.pairs[counts.cells]
        typical = (edges**2 / pairs).sum() / max(edges.sum(), 1.0)
        cells = gamma_cells(*self.problem.prior, boost=1 / (1 - min(typical, 0.7)))
        search = self._search(self.ties._replace(weight=weight), cells, progress)
        search.from_scratch()
        search.survey()
        return _in_turn(self._ranked(search.best_by_count), self.plain(progress)[:1])

    def tiered(self, progress: OnProgress) -> list[Candidate]:
        """For the rank-1 model."""
        prior = position_prior(self.problem.prior)
        return self._ranked(activity_tiers(self.ties, self._log_v, prior, self.n_blocks))

    def starts(
        self, family: str, best: np.ndarray, ranked: list[Candidate], stream: np.ndarray
    ) -> list[np.ndarray]:
        """Where chains should set out from: the best labels, and some with more blocks."""
        n_blocks = int(best.max()) + 1
        richer: dict[int, np.ndarray] = {}
        for found in ranked:
            if found.n_blocks > n_blocks:
                richer.setdefault(found.n_blocks, found.labels)
        starts = list(richer.values())[:2]
        if n_blocks == self.ties.n_sides and 2 * n_blocks <= (self.n_blocks or 4):
            # Where the bound prefers no blocks, its next choice only sets an outlier apart.
            shares = {"rank1_sbm": [1.0], "dc_sbm": [0.0]}.get(family, [0.0, 1.0])
            starts = [self._halved(best, by_activity, stream) for by_activity in shares]
        return [best, *starts]

    def finer(self, family: str, labels: np.ndarray, stream: np.ndarray) -> list[np.ndarray]:
        """The labels with one of their two largest blocks cut in two, however little that gains.

        A weak division has its evidence spread over many partitions, so no search proposes it. The
        other families' chains find one by themselves; with degree correction that takes too long.
        """
        sizes = np.bincount(labels)
        if family != "dc_sbm" or not self.ties.n_sides < len(sizes) < (self.n_blocks or MAX_BLOCKS):
            return []
        halves = self._halved(labels, 0.0, stream) + len(sizes)
        cut = (
            np.where(labels == block, halves, labels)
            for block in np.argsort(-sizes, stable=True)[:2]
        )
        return [np.unique(start, return_inverse=True)[1] for start in cut]

    def _halved(self, labels: np.ndarray, by_activity: float, stream: np.ndarray) -> np.ndarray:
        labels, cells = labels.astype(np.uint32), beta_cells(*self.problem.prior)
        split_blocks(self.ties, cells, labels, activity(self.ties), by_activity, 40, stream)
        compact(labels)
        return labels

    def _search(self, ties: Ties, cells: Cells, progress: OnProgress) -> Search:
        seed = self.problem.seed
        return Search(ties, cells, self._log_v, most=self.n_blocks, seed=seed, progress=progress)

    def _ranked(self, by_count: dict[int, Candidate]) -> list[Candidate]:
        restated = [self._restate(found) for found in by_count.values()]
        ranked = sorted(restated, key=lambda found: -found.value)
        # Partitions with many more blocks were only passed through, and are poor bounds.
        return [found for found in ranked if found.n_blocks <= ranked[0].n_blocks + 2]

    def _restate(self, found: Candidate) -> Candidate:
        if self.n_blocks is None:
            return found
        graph = self.problem.graph
        asked = log_partition_prior(graph, found.labels, self.n_blocks)
        value = found.value + asked - log_partition_prior(graph, found.labels)
        return Candidate(value, found.n_blocks, found.labels)

    def _fitted_cells(self, labels: np.ndarray) -> Cells:
        counts = self.problem.counts(labels)
        edges, pairs = counts.edges[counts.cells], counts.pairs[counts.cells]
        log_odds = logit(np.mean((edges + 0.5) / (pairs + 1))) + np.linspace(-0.6, 0.6, 7)
        points = np.stack(np.meshgrid(log_odds, np.linspace(-3, 6, 19)), axis=-1).reshape(-1, 2)
        options = np.column_stack(shapes(points))
        fits = [(betaln(a + edges, b + pairs - edges) - betaln(a, b)).sum() for a, b in options]
        return beta_cells(*options[np.argmax(fits + log_hyperprior(points, self.problem.prior))])


def _in_turn(first: list[Candidate], second: list[Candidate]) -> list[Candidate]:
    return [found for pair in zip_longest(first, second) for found in pair if found is not None]


SEARCHES: dict[str, Callable[[Candidates, OnProgress], list[Candidate]]] = {
    "rank1_sbm": Candidates.tiered,
    "sbm": Candidates.plain,
    "pooled_sbm": Candidates.pooled,
    "dc_sbm": Candidates.degree_corrected,
}

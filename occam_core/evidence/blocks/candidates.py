"""The partitions worth scoring under each family, best first by a quick objective."""

from collections.abc import Callable
from itertools import zip_longest

import numpy as np
from scipy.special import betaln, logit

from occam_core.evidence.blocks.objective import Cells, beta_cells, gamma_cells
from occam_core.evidence.blocks.partitions import count_prior, log_partition_prior
from occam_core.evidence.blocks.search import Candidate, Search
from occam_core.evidence.blocks.tiers import activity_tiers
from occam_core.evidence.blocks.ties import Ties, degrees_and_chances, read_ties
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

    def plain(self, progress: OnProgress) -> list[Candidate]:
        """For `sbm`, whose bounds the values are."""
        if not self._plain:
            search = self._search(self.ties, beta_cells(*self.problem.prior), progress)
            search.from_scratch()
            search.descend()
            self._plain = self._ranked(search.best_by_count)
        return self._plain

    def pooled(self, progress: OnProgress) -> list[Candidate]:
        """Search on from the plain model's blocks, twice, with the Beta prior refitted to them."""
        ranked = self.plain(progress)
        if ranked[0].n_blocks == 1 + self.ties.two_mode:
            return ranked
        for _ in range(2):
            search = self._search(self.ties, self._fitted_cells(ranked[0].labels), progress)
            search.from_labels(ranked[0].labels)
            ranked = self._ranked(search.best_by_count)
        search.descend()
        return _in_turn(self._ranked(search.best_by_count), self.plain(progress)[:1])

    def degree_corrected(self, progress: OnProgress) -> list[Candidate]:
        """Poisson edges between nodes weighted by degree, and the plain model's blocks too."""
        degrees, chances = degrees_and_chances(self.ties)
        weight, side = (degrees + 0.5) / (chances + 1.0), self.ties.side
        weight /= (np.bincount(side, weight) / np.bincount(side))[side]
        cells = gamma_cells(*self.problem.prior)
        search = self._search(self.ties._replace(weight=weight), cells, progress)
        search.from_scratch()
        search.descend()
        return _in_turn(self._ranked(search.best_by_count), self.plain(progress)[:1])

    def tiered(self, progress: OnProgress) -> list[Candidate]:
        """For the rank-1 model."""
        prior = position_prior(self.problem.prior)
        return self._ranked(activity_tiers(self.ties, self._log_v, prior, self.n_blocks))

    def _search(self, ties: Ties, cells: Cells, progress: OnProgress) -> Search:
        seed = self.problem.seed
        return Search(ties, cells, self._log_v, most=self.n_blocks, seed=seed, progress=progress)

    def _ranked(self, by_count: dict[int, Candidate]) -> list[Candidate]:
        restated = [self._restate(found) for found in by_count.values()]
        return sorted(restated, key=lambda found: -found.value)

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
        points = np.stack(np.meshgrid(log_odds, np.linspace(-3, 5, 17)), axis=-1).reshape(-1, 2)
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

"""What every family is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from occam_core.evidence.counts import BlockCounts, block_counts, total_counts
from occam_core.graph import Graph
from occam_core.progress import OnProgress, ignore

Kind = Literal["exact", "estimate", "lower_bound"]


@dataclass(frozen=True)
class Problem:
    """A graph, and the settings that all families share so that their evidences compare.

    `prior` is the Beta prior on Erdős–Rényi's p. `rough` asks numerical families for a value good
    to about a nat, which is enough to choose between labellings or to score shuffled ones.
    """

    graph: Graph
    prior: tuple[float, float] = (1.0, 1.0)
    self_loops: bool = False
    seed: int = 0
    rough: bool = False
    progress: OnProgress = field(default=ignore, compare=False, repr=False)

    @property
    def totals(self) -> tuple[int, int]:
        """The numbers of edges and of possible pairs."""
        return total_counts(self.graph, self_loops=self.self_loops)

    @property
    def no_groups(self) -> np.ndarray:
        """The labels of a model without groups: one block, or one for each side."""
        sides = self.graph.sides
        return np.zeros(self.graph.n_nodes, np.int64) if sides is None else sides.astype(np.int64)

    def counts(self, labels: np.ndarray) -> BlockCounts:
        return block_counts(self.graph, labels, self_loops=self.self_loops)


@dataclass(frozen=True, eq=False)
class Chances:
    """Edge probabilities: with r = blocks[k, l] · nodes[i] · nodes[j], p is r, or r / (1 + r).

    `are_odds` picks the second form, and `nodes` of None means all ones. Besides, each observed
    edge is repeated with probability `repeat`.
    """

    blocks: np.ndarray
    nodes: np.ndarray | None = None
    are_odds: bool = False
    repeat: float = 0.0


@dataclass(frozen=True, eq=False)
class Fit:
    """One family's evidence for given labels.

    `log_likelihood` is taken at the fitted edge probabilities, and `draw` returns one set of them
    from the posterior. `draw` must pickle.
    """

    log_evidence: float
    error: float
    kind: Kind
    log_likelihood: float
    draw: Callable[[np.random.Generator], Chances] = field(repr=False)

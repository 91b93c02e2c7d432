"""What inferring blocks gives back."""

from dataclasses import dataclass

import numpy as np

from occam_core.evidence.problem import Fit, Kind


@dataclass(frozen=True, eq=False)
class InferredBlocks:
    """One family's blocks, and its evidence with the labels unknown.

    Attributes
    ----------
    labels, fit
        Each node's block, numbered from the largest (in a two-mode graph, first side first), and
        the family's fit when those labels are taken as known.
    log_evidence, error, kind
        The sum over all labellings with its standard error, or else `bound`.
    bound
        ln P(graph, partition) for the best partition found.
    headroom
        For a lower bound, how much higher the sum might plausibly be.
    by_count
        (K, ln P(graph, K occupied blocks)) in ascending order. Over all K these sum to the
        evidence. Each is a lower bound, unless K is in `summed_counts`.
    """

    family: str
    labels: np.ndarray
    fit: Fit
    log_evidence: float
    error: float
    kind: Kind
    bound: float
    headroom: float
    by_count: tuple[tuple[int, float], ...]
    summed_counts: tuple[int, ...] = ()

    @property
    def n_blocks(self) -> int:
        return int(self.labels.max()) + 1

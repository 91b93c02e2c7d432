"""The search for the best partition: split every block, move nodes, merge, and keep what gains."""

import math
from dataclasses import dataclass

import numpy as np

from occam_core.evidence.blocks.merges import merge_blocks
from occam_core.evidence.blocks.moves import move_nodes
from occam_core.evidence.blocks.objective import Cells
from occam_core.evidence.blocks.partitions import MAX_BLOCKS
from occam_core.evidence.blocks.splits import split_blocks
from occam_core.evidence.blocks.ties import Ties, activity
from occam_core.progress import OnProgress, Progress
from occam_core.streams import open_stream

_PURPOSE = 0xB10C
_FIRST_BLOCKS = 32
_FIRST_STEPS = 30
_LATER_STEPS = 12
_SHARE_BY_ACTIVITY = 0.3
_ROUNDS = 20
_PATIENCE = 3
# In nats an edge: a round, or a sweep, that gains less has failed.
_ROUND_GAIN = 3e-4
_SWEEP_GAIN = 1e-4
# Graphs of up to this many edges are searched from three starts.
_SMALL = 4000


@dataclass(frozen=True, eq=False)
class Candidate:
    """A partition and its objective."""

    value: float
    n_blocks: int
    labels: np.ndarray


class Search:
    """One objective on one graph. `best_by_count` holds the best partition met of each size.

    Partitions of over `most` blocks are passed through, but never kept.
    """

    def __init__(
        self,
        ties: Ties,
        cells: Cells,
        log_v: np.ndarray,
        *,
        most: int | None,
        seed: int,
        progress: OnProgress,
    ) -> None:
        self.best_by_count: dict[int, Candidate] = {}
        self._ties, self._cells, self._log_v = ties, cells, log_v
        self._fewest, self._most = ties.n_sides, most or MAX_BLOCKS
        self._stream = open_stream(seed, 0, _PURPOSE)
        self._progress, self._round = progress, 0
        self._activity = activity(ties)
        self._n_edges = len(ties.indices) // 2

    @property
    def best(self) -> Candidate:
        return max(self.best_by_count.values(), key=lambda candidate: candidate.value)

    def from_scratch(self) -> None:
        """Start with too many blocks, since two can lose to one where ten would win."""
        plenty = min(_FIRST_BLOCKS, math.sqrt(self._n_edges) / 2, 4 * self._most)
        for _ in range(3 if self._n_edges <= _SMALL else 1):
            current = self._move(self._ties.side.copy(), 0)
            for _ in range(math.ceil(math.log2(max(plenty / self._fewest, 2)))):
                current = self._split(current, _FIRST_STEPS, 0.0)
            self._improve(self._settle(current))

    def from_labels(self, labels: np.ndarray) -> None:
        """Start from another objective's partition."""
        self._improve(self._settle(self._move(labels.astype(np.uint32), 2)))

    def survey(self) -> None:
        """Fill in other numbers of blocks than the best."""
        self._ascend()
        self._descend()

    def _descend(self) -> None:
        """A fifth fewer blocks at each step."""
        current = self.best
        while current.n_blocks > self._fewest:
            fewer = current.n_blocks - max(1, current.n_blocks // 5)
            current = self._move(self._merge(current, fewer, fewer).labels.copy(), 1)

    def _ascend(self) -> None:
        """On a small graph, look harder at one and two more blocks, where sums often find mass."""
        best = self.best
        for attempt in range(8 if self._n_edges <= _SMALL else 0):
            more = best.n_blocks + 1 + attempt % 2
            split = self._split(best, _LATER_STEPS, _SHARE_BY_ACTIVITY)
            self._move(self._merge(split, more, more).labels.copy(), 4)

    def _improve(self, current: Candidate) -> None:
        failures = 0
        for self._round in range(_ROUNDS):
            share = _SHARE_BY_ACTIVITY if self._round else 1.0
            split = self._split(current, _LATER_STEPS, 0.0 if self._cells.poisson else share)
            trial = self._settle(split)
            gain = trial.value - current.value
            failures = 0 if gain > _ROUND_GAIN * self._n_edges else failures + 1
            current = trial if gain > 0 else current
            if failures == _PATIENCE:
                break

    def _split(self, current: Candidate, steps: int, by_activity: float) -> Candidate:
        labels = current.labels.copy()
        split_blocks(
            self._ties, self._cells, labels, self._activity, by_activity, steps, self._stream
        )
        return self._move(labels, 2)

    def _settle(self, current: Candidate) -> Candidate:
        while True:
            merged = self._merge(current, max(self._fewest, current.n_blocks // 2), self._most)
            moved = self._move(merged.labels.copy(), 4)
            if 0.9 * current.n_blocks < moved.n_blocks <= self._most:
                return moved
            current = moved

    def _move(self, labels: np.ndarray, sweeps: int) -> Candidate:
        enough = max(_SWEEP_GAIN * self._n_edges, 0.01)
        value, n_blocks = move_nodes(self._ties, self._cells, self._log_v, labels, sweeps, enough)
        return self._record(Candidate(value, n_blocks, labels))

    def _merge(self, current: Candidate, fewest: int, most: int) -> Candidate:
        labels = current.labels.copy()
        value, n_blocks = merge_blocks(self._ties, self._cells, self._log_v, labels, fewest, most)
        return self._record(Candidate(value, n_blocks, labels))

    def _record(self, candidate: Candidate) -> Candidate:
        self._progress(Progress(self._round, _ROUNDS, "Searching for blocks"))
        known = self.best_by_count.get(candidate.n_blocks)
        if candidate.n_blocks <= self._most and (known is None or candidate.value > known.value):
            self.best_by_count[candidate.n_blocks] = candidate
        return candidate

"""The posterior probability of one partition, from which the sum over all of them follows.

Chib's (1995) identity is ln P(graph) = ln P(graph, z) − ln P(z | graph), for any partition z. The
last term comes from path sampling (Gelman and Meng, 1998): pull the posterior towards z with a
strength h, and −ln P(z | graph) is the integral over h of the mean distance from z. Every sweep
then informs on every node, where fixing the nodes one at a time takes a run for each.

A chain lags behind a changing pull, so a leg outwards from z comes out low and a leg inwards high.
Bennett's (1976) acceptance ratio joins the two.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import log_expit

from occam_core.evidence.blocks.consensus import consensus
from occam_core.evidence.blocks.partitions import MAX_BLOCKS
from occam_core.evidence.blocks.sampler.state import CORRECTED, Chain, Target, start_chain
from occam_core.evidence.blocks.sampler.sweeps import run_sweeps
from occam_core.evidence.blocks.ties import Ties
from occam_core.evidence.integrate import log_sum
from occam_core.progress import OnProgress, Progress

# Shares of the sweeps: to choose the reference, and to part the legs' starting points.
_PILOT, _WANDER = 0.2, 0.25
_SAMPLES = 24
_BURN_IN = 6
_SPARE_SLOTS = 20
_SECONDS_BETWEEN_REPORTS = 0.1
# At the strongest pull of a leg a node strays about once in e¹⁶ draws; when held, never.
_STRONGEST_PULL = 16.0
_HOLD = 1e9


@dataclass(frozen=True, eq=False)
class Ordinate:
    """−ln P(`reference` | graph), as `surprise`, and the share of sweeps with each count of blocks.

    `lowest` and `low` are the least and the mean of the outward legs. `high` is from the inward.
    """

    reference: np.ndarray
    surprise: float
    error: float
    lowest: float
    low: float
    high: float
    shares: np.ndarray


def sweep_seconds(ties: Ties, family: int, n_blocks: int) -> float:
    """About how long one sweep takes. A formula and no clock, so that a seed fixes the result."""
    n_nodes, k = ties.n_nodes, n_blocks + 1
    nanoseconds = n_nodes * (30 + 10 * k + k**2) + len(ties.indices) + len(ties.hidden) + 100 * k**2
    if family == CORRECTED:
        nanoseconds += (n_nodes**2 // 2 + 30 * n_nodes * k + 4 * len(ties.hidden)) * (k + 2) // 2
    return 1e-9 * nanoseconds


class Explorer:
    """A chain that wanders from one start, and measures the mass of the region that it reaches."""

    def __init__(
        self,
        ties: Ties,
        target: Target,
        start: np.ndarray,
        stream: np.ndarray,
        progress: OnProgress,
    ) -> None:
        self._ties, self._target, self._stream, self._progress = ties, target, stream, progress
        n_blocks = int(start.max()) + 1
        self._n_slots = min(ties.n_nodes, 2 * n_blocks + _SPARE_SLOTS, 2 * MAX_BLOCKS)
        seconds = sweep_seconds(ties, target.family, n_blocks)
        self._chunk = math.ceil(_SECONDS_BETWEEN_REPORTS / seconds)
        self._chain = self._held_at(start.astype(np.uint32))

    def ordinate(self, sweeps: int, repeats: int) -> Ordinate:
        """Spend about this many sweeps: on choosing a reference, then on legs to it and from it."""
        states, counts = [], []
        for _ in range(_SAMPLES):
            counts.append(self._wander(self._chain, sweeps * _PILOT / _SAMPLES))
            states.append(self._chain.fork())
        states, counts = states[_BURN_IN:], counts[_BURN_IN:]
        reference = consensus([state.labels for state in states])
        held = self._held_at(reference)
        steps = math.ceil(sweeps * (1 - _PILOT - _WANDER) / (2 * repeats))
        pulls, widths = _schedule(self._ties.n_nodes, steps)
        inward, outward = np.zeros(repeats), np.zeros(repeats)
        for repeat in range(repeats):
            chain = states[-1 - repeat * len(states) // repeats]
            counts.append(self._wander(chain, sweeps * _WANDER / repeats))
            inward[repeat] = widths @ self._run(chain, reference, pulls)[:, 0]
            self._run(held, reference, np.full(2, _HOLD))
            outward[repeat] = widths[::-1] @ self._run(held.fork(), reference, pulls[::-1])[:, 0]
        visits = np.bincount(np.concatenate(counts).astype(int))
        spread = float(outward.min()), float(outward.mean()), float(np.median(inward))
        return Ordinate(reference, *_join(inward, outward), *spread, visits / visits.sum())

    def _held_at(self, labels: np.ndarray) -> Chain:
        chain = start_chain(self._ties, self._target, labels, self._n_slots)
        self._run(chain, labels, np.full(30, _HOLD))
        return chain

    def _wander(self, chain: Chain, sweeps: float) -> np.ndarray:
        return self._run(chain, self._ties.side, np.zeros(math.ceil(sweeps)))[:, 1]

    def _run(self, chain: Chain, reference: np.ndarray, pulls: np.ndarray) -> np.ndarray:
        trace = np.zeros((len(pulls), 2))
        for start in range(0, len(pulls), self._chunk):
            self._progress(Progress(start, len(pulls), "Summing over labellings"))
            part = np.s_[start : start + self._chunk]
            ties, target, stream = self._ties, self._target, self._stream
            run_sweeps(ties, target, chain, reference, pulls[part].copy(), stream, trace[part])
        return trace


def _schedule(n_nodes: int, steps: int) -> tuple[np.ndarray, np.ndarray]:
    """Midpoints and widths of the steps in h.

    They grow geometrically from about 1 / n, where whole blocks respond, and faster past 4, where
    even single nodes have stopped straying.
    """
    fine, coarse = 4.0 / (n_nodes + 4), 4.0
    ratio = np.geomspace(
        fine / coarse, (_STRONGEST_PULL + fine) / (_STRONGEST_PULL + coarse), 2 * steps + 1
    )
    grid = (coarse * ratio - fine) / (1 - ratio)
    return grid[1::2], np.diff(grid[::2])


def _join(inward: np.ndarray, outward: np.ndarray) -> tuple[float, float]:
    """The estimate and its error.

    Beyond the jackknife, the error holds half of what only the inward legs claim, since that rests
    on their having started in equilibrium, and a little for excursions too rare to have been seen.
    """
    repeats = len(inward)
    value = float(_bennett(inward[None], outward[None])[0])
    others = np.nonzero(~np.eye(repeats, dtype=bool))[1].reshape(repeats, -1)
    # Without its one inward leg that arrived, an estimate would be arbitrarily high.
    without_one = np.minimum(_bennett(inward[others], outward[others]), value + 1.0)
    jackknife = without_one.std() * math.sqrt(repeats - 1)
    claimed = max(value - float(log_sum(outward)) + math.log(repeats), 0.0)
    return value, math.hypot(jackknife, claimed / 2, min(0.03 * value, 0.12))


def _bennett(inward: np.ndarray, outward: np.ndarray) -> np.ndarray:
    """For each row, the v with Σ expit(v − inward) = Σ expit(outward − v), by bisection."""
    both = np.hstack([inward, outward])
    low, high = both.min(axis=1, keepdims=True), both.max(axis=1, keepdims=True)
    while (high - low).max() > 1e-3:
        middle = (low + high) / 2
        below = np.logaddexp.reduce(log_expit(middle - inward), axis=1, keepdims=True)
        above = np.logaddexp.reduce(log_expit(outward - middle), axis=1, keepdims=True)
        low, high = np.where(below < above, middle, low), np.where(below < above, high, middle)
    return ((low + high) / 2).ravel()

"""The broadest box that meets the ranges, by reweighting a growing pool of draws."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from occam_core.elicit.ranges import Range
from occam_core.elicit.space import Space
from occam_core.models.model import Model
from occam_core.predictive.draws import Draws

# Draws of a model that no earlier call has returned.
Simulate = Callable[[Model, int], Draws]

_MOST_ROUNDS = 12
# The effective draws that a box needs, round by round. Few let the search close in on a small
# region; many stop it from settling on a box whose draws were lucky.
_LEAST_DRAWS = (20, 60, 150, 400)
_FIRST_BATCH, _BATCH = 2000, 1200
_POPULATION, _GENERATIONS = 40, 35
# A box that misses a range costs more than any that meets them all.
_MISSING = 100.0


@dataclass(frozen=True, eq=False)
class Pool:
    """Batches of draws, each from an even prior on its own box."""

    space: Space
    simulate: Simulate
    batches: tuple[tuple[np.ndarray, Draws], ...] = ()

    def extended(self, box: np.ndarray, count: int) -> Pool:
        model, box = self.space.rounded(box)
        return replace(self, batches=(*self.batches, (box, self.simulate(model, count))))


@dataclass(frozen=True, eq=False)
class Found:
    """The best box, its estimated mass in each range, and the draws that led to it."""

    box: np.ndarray
    masses: np.ndarray
    pool: Pool


class _Judge:
    """Estimates, for any box, what an even prior on it would put in each range.

    Each draw is weighted by one over the density of all the batches together (the balance
    heuristic of multiple importance sampling), so every batch informs every box.
    """

    def __init__(self, pool: Pool, ranges: Sequence[Range], least_draws: int) -> None:
        self.space, self.least_draws = pool.space, least_draws
        self.wanted = np.array([item.mass for item in ranges])
        steps = [pool.space.steps(draws.parameters).clip(*box) for box, draws in pool.batches]
        self.steps = np.concatenate(steps).T.astype(np.uint16, order="C")
        boxes = np.array([box for box, _ in pool.batches])
        counts = np.array([len(draws) for _, draws in pool.batches])
        weights = 1 / (counts / pool.space.share(boxes) @ self._contain(boxes))
        weights /= weights.max()
        values = [np.concatenate([d.features[r.feature] for _, d in pool.batches]) for r in ranges]
        hits = list(map(Range.holds, ranges, values))
        misses = list(map(_miss, ranges, values))
        self.total_miss = np.sum(misses, axis=0)
        columns = np.column_stack([np.ones(len(weights)), weights, *hits, *misses])
        self.columns = (weights[:, None] * columns).astype(np.float32)

    def _contain(self, boxes: np.ndarray) -> np.ndarray:
        inside = np.ones((len(boxes), self.steps.shape[1]), bool)
        for steps, (first, last) in zip(self.steps, boxes.T.astype(np.uint16), strict=True):
            # Unsigned subtraction wraps, so one comparison tests both ends.
            inside &= steps - first[:, None] <= (last - first)[:, None]
        return inside

    def estimate(self, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each box: its effective number of draws, and each range's mass and mean miss."""
        sums = (self._contain(boxes).astype(np.float32) @ self.columns).astype(float)
        total = np.maximum(sums[:, :1], 1e-30)
        masses, misses = np.split(sums[:, 2:] / total, 2, axis=1)
        return total**2 / np.maximum(sums[:, 1:2], 1e-40), masses, misses

    def cost(self, boxes: np.ndarray) -> np.ndarray:
        """Less the entropy where every range is met, one standard error to spare."""
        effective, masses, misses = self.estimate(boxes)
        error = np.sqrt(self.wanted * (1 - self.wanted) / np.maximum(effective, 1))
        short = np.maximum(np.minimum(self.wanted + error, 0.9999) - masses, 0)
        # How far the draws miss by shows the way when none of them is in range. The root
        # prefers meeting some ranges in full to meeting all of them by halves.
        shortfall = (np.sqrt(short) * (1 + 2 * misses)).sum(axis=1)
        shortfall += 3 * len(self.wanted) * np.maximum(1 - effective[:, 0] / self.least_draws, 0)
        entropy = np.log(self.space.share(boxes))
        return np.where(shortfall > 0, _MISSING + shortfall - 0.01 * entropy, -entropy)


def _miss(item: Range, values: np.ndarray) -> np.ndarray:
    """How far each value is outside the range, on a log scale from 0 to 1."""
    distance = np.maximum(item.low - values, values - item.high).clip(0)
    farthest = distance[:_FIRST_BATCH].max() or 1.0
    unit = np.clip((item.high - item.low) / 2, farthest / 1000, farthest)
    return np.minimum(np.log1p(distance / unit) / math.log1p(farthest / unit), 1)


def search(pool: Pool, ranges: Sequence[Range], seed: int, *, any_will_do: bool = False) -> Found:
    """Optimise on the pool, draw in and around the best box, and repeat until nothing changes.

    With `any_will_do`, stop at the first well-supported box that meets the ranges.
    """
    generator = np.random.default_rng(seed)
    pool = pool if pool.batches else pool.extended(pool.space.whole, _FIRST_BATCH)
    box, last_cost = pool.space.whole, math.inf
    for round_ in range(_MOST_ROUNDS):
        judge = _Judge(pool, ranges, _LEAST_DRAWS[min(round_, len(_LEAST_DRAWS) - 1)])
        box, cost = _best_box(judge, box, generator)
        effective, masses, _ = judge.estimate(box[None])
        is_met = cost < _MISSING
        # A box that is far from meeting the ranges need not be settled as finely.
        is_steady = abs(cost - last_cost) < (0.12 if is_met else 0.01 + 0.02 * (cost - _MISSING))
        is_supported = effective.item() >= _LEAST_DRAWS[-1] * (2 if is_met else 1)
        if is_supported and ((is_steady and round_ >= 2) or (is_met and any_will_do)):
            break
        last_cost = cost
        pool = pool.extended(box, _BATCH).extended(_widened(box, pool.space), _BATCH)
    return Found(box, masses[0], pool)


def _widened(box: np.ndarray, space: Space) -> np.ndarray:
    margin = (box[1] - box[0]) // 3 + 1
    return (box + np.stack([-margin, margin])).clip(*space.whole)


def _best_box(
    judge: _Judge, previous: np.ndarray, generator: np.random.Generator
) -> tuple[np.ndarray, float]:
    """Differential evolution on the boxes' ends, as shares of each parameter's span."""
    from scipy.optimize import differential_evolution

    n_steps = judge.space.n_steps

    def boxes(ends: np.ndarray) -> np.ndarray:
        shares = np.sort(ends.reshape(-1, 2, len(n_steps)), axis=1)
        return (shares * n_steps).astype(int).clip(*judge.space.whole)

    starts = _starts(judge, previous, generator).clip(-0.05, 1.05).reshape(-1, previous.size)
    best = differential_evolution(
        lambda ends: judge.cost(boxes(ends.T)),
        [(-0.05, 1.05)] * previous.size,
        init=starts[np.argsort(judge.cost(boxes(starts)))[:_POPULATION]],
        maxiter=min(_GENERATIONS, 12 * len(n_steps)),
        mutation=(0.4, 0.9),
        recombination=0.8,
        tol=0,
        atol=1e-4,
        polish=False,
        vectorized=True,
        updating="deferred",
        rng=generator,
    )
    return boxes(best.x)[0], float(best.fun)


def _starts(judge: _Judge, previous: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    """The last box, boxes near it, and boxes of all shapes around the draws that miss least."""
    n_steps = judge.space.n_steps
    last = (previous + 0.5) / n_steps
    width = (previous[1] - previous[0] + 1) / n_steps
    nearby = last + 0.15 * width * generator.standard_normal((_POPULATION, *last.shape))
    count = 3 * _POPULATION
    tied = judge.total_miss + 1e-9 * generator.random(len(judge.total_miss))
    centres = (judge.steps[:, np.argpartition(tied, count)[:count]].T + 0.5) / n_steps
    reach = np.exp(generator.uniform(math.log(0.02), 0, (count, 1, len(n_steps))))
    return np.concatenate([last[None], nearby, centres[:, None] + reach * [[-1], [1]]])

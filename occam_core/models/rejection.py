"""Unweighted draws from a tilted model: each is the first of its own proposals to be accepted."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from occam_core.models.batching import longest_batch, seconds_per_graph
from occam_core.models.edges import Edges
from occam_core.models.model import Model, Values
from occam_core.models.size import Size
from occam_core.models.tilt import FEWEST_EFFECTIVE_DRAWS, Tilt, effective_draws
from occam_core.progress import OnProgress, Progress
from occam_core.streams import branch, draw_keys, uniforms
from occam_core.workers import map_in_order

_PILOT_DRAWS = (500, 2000, 8000, 32_000)
_PILOT_SECONDS = 20
# How many of a pilot's draws must be acceptable, in expectation.
_FEWEST_ACCEPTED = 20
_HEADROOM = 0.5


@dataclass(frozen=True, eq=False)
class Weighted(Model):
    """The base model's own draws, with each one's log weight among its parameters."""

    base: Model
    tilt: Tilt

    label = "Tilted model"

    def most_edges(self, size: Size) -> float:
        return self.base.most_edges(size)

    def seconds_per_draw(self, size: Size) -> float:
        placing = 1e-8 * size.n_nodes * len(self.tilt.listed.nodes) if self.tilt.listed else 0
        return seconds_per_graph(self.base, size, list(self.tilt.ranges)) + placing

    def draw(self, keys: np.ndarray, size: Size) -> tuple[Values, Edges]:
        values, edges = self.base.draw(keys, size)
        return values | {"log_weight": self.tilt.weigh(edges, keys, size)[0]}, edges


@dataclass(frozen=True, eq=False)
class Rejection(Weighted):
    """Accepts a proposal with probability weight / e^`ceiling`, which happens at `rate`."""

    ceiling: float
    rate: float

    def seconds_per_draw(self, size: Size) -> float:
        return super().seconds_per_draw(size) / self.rate

    def draw(self, keys: np.ndarray, size: Size) -> tuple[Values, Edges]:
        keys = branch(keys, "proposals")
        room = longest_batch(Weighted(self.base, self.tilt), size, [])
        pending, attempts = np.arange(len(keys)), 0
        values: Values = {}
        graphs = [np.empty(0)] * len(keys)
        while len(pending):
            # Several attempts for each draw at once, but few enough that little is wasted.
            tries = max(1, min(room // len(pending), max(int(0.3 / self.rate), 64 // len(pending))))
            numbers = np.arange(attempts, attempts + tries, dtype=np.uint64)
            proposals = branch((keys[pending, None] + numbers).ravel(), "proposal")
            proposed, edges = self.base.draw(proposals, size)
            log_weights, placed = self.tilt.weigh(edges, proposals, size)
            passes = np.log(uniforms(proposals, "acceptance")) < log_weights - self.ceiling
            passes = passes.reshape(-1, tries)
            done = passes.any(axis=1)
            winners = np.flatnonzero(done) * tries + passes[done].argmax(axis=1)
            for name, column in proposed.items():
                values.setdefault(name, np.empty(len(keys)))[pending[done]] = column[winners]
            accepted = [edges[winner].copy() for winner in winners.tolist()]
            if self.tilt.listed:
                numberings = self.tilt.listed.numbering(placed[winners], proposals[winners], size)
                accepted = [new[ends] for new, ends in zip(numberings, accepted, strict=True)]
            for index, ends in zip(pending[done].tolist(), accepted, strict=True):
                graphs[index] = ends
            pending, attempts = pending[~done], attempts + tries
        return values, Edges.of(graphs)


def pilot_rejection(
    weighted: Weighted, size: Size, progress: OnProgress
) -> tuple[Rejection | None, np.ndarray]:
    """A sampler, if a pilot of base draws is heavy enough to trust; and the pilot's log weights.

    The ceiling is a little above the heaviest pilot draw. Without listed edges no log weight passes
    0, so once a pilot draw comes near that, the sampler is exact.
    """
    length = longest_batch(weighted, size, [])
    affordable = max(_PILOT_SECONDS / weighted.seconds_per_draw(size), _PILOT_DRAWS[0])
    found: list[float] = []
    for draws in (count for count in _PILOT_DRAWS if count <= affordable):
        spans = [range(at, min(at + length, draws)) for at in range(len(found), draws, length)]
        for new in map_in_order(partial(_pilot_weights, weighted, size), spans):
            found += new.tolist()
            progress(Progress(len(found), draws, "Checking that the tilted model can be drawn"))
        log_weights = np.array(found)
        ceiling = min(log_weights.max() + _HEADROOM, math.inf if weighted.tilt.listed else 0)
        accepted = np.exp(log_weights - ceiling).sum()
        is_heavy = effective_draws(log_weights) >= FEWEST_EFFECTIVE_DRAWS
        if is_heavy and accepted >= _FEWEST_ACCEPTED:
            return Rejection(weighted.base, weighted.tilt, ceiling, accepted / draws), log_weights
    return None, log_weights


def _pilot_weights(weighted: Weighted, size: Size, span: range) -> np.ndarray:
    keys = branch(draw_keys(0, span.start, len(span)), "pilot")
    return weighted.draw(keys, size)[0]["log_weight"]

"""Draws from a tilted Erdős–Rényi model, each the end of its own Metropolis chain."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from occam_core.errors import InputError
from occam_core.models.edges import Edges
from occam_core.models.erdos_renyi import ErdosRenyi
from occam_core.models.model import Model, Values
from occam_core.models.size import Size
from occam_core.models.tilt import Tilt
from occam_core.models.toggling import EDGES, N_TOTALS, TRACKED, walk
from occam_core.progress import OnProgress, Progress
from occam_core.streams import branch, draw_keys, uniforms
from occam_core.workers import map_in_order

MAX_CHAIN_NODES = 1000

_LEVELS = 4096
_PILOT_CHAINS = 64
_MOST_PILOT_STEPS = 2**18
# The gap between two starts decays geometrically, so three times the steps that close it to within
# the pilot's noise leave about a hundredth of that noise.
_SAFETY = 3
_SMALLEST_TO_COLLAPSE = 10


@dataclass(frozen=True, eq=False)
class Chain(Model):
    """Starts from a draw of `base`. The density moves too, among quantiles of its prior."""

    base: Model
    tilt: Tilt
    size: Size
    steps: int

    label = "Tilted model"

    def most_edges(self, size: Size) -> float:
        return self.base.most_edges(size)

    def seconds_per_draw(self, size: Size) -> float:
        return 5e-8 * self.steps

    def draw(self, keys: np.ndarray, size: Size) -> tuple[Values, Edges]:
        levels = (uniforms(keys, "level") * _LEVELS).astype(np.int64)
        starts = self.starts(levels, keys)
        graphs = []
        for index, key in enumerate(branch(keys, "walk")):
            ends, levels[index], _ = self.run(key, starts[index], levels[index])
            graphs.append(ends)
        return {name: column[levels] for name, column in self._quantiles.items()}, Edges.of(graphs)

    def starts(self, levels: np.ndarray, keys: np.ndarray) -> Edges:
        """A graph of the base model at each level of its prior."""
        values = {name: column[levels] for name, column in self._quantiles.items()}
        totals = None if self.size.n_edges is None else np.full(len(keys), self.size.n_edges)
        return self.base.generate(values, branch(keys, "start"), self.size, totals)

    def run(
        self, key: np.uint64, start: np.ndarray, level: int
    ) -> tuple[np.ndarray, int, np.ndarray]:
        """One chain's last graph, level and running totals."""
        n = self.size.n_nodes
        ends = np.empty((min(self.size.n_pairs, len(start) + self.steps), 2), np.int64)
        ends[: len(start)] = start
        totals = np.zeros(N_TOTALS)
        state = np.zeros((n, -(-n // 64)), np.int64), np.zeros((3, n + 1), np.int64), totals
        level = walk(key, self.steps, ends, len(start), level, *self._terms, *state)
        return ends[: int(totals[EDGES])].astype(np.uint32), level, totals

    @cached_property
    def _quantiles(self) -> Values:
        shares = (np.arange(_LEVELS) + 0.5) / _LEVELS
        return self.base.values_at(lambda _: shares, _LEVELS, self.size)

    @cached_property
    def _terms(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, float, np.ndarray]:
        n, tilt = self.size.n_nodes, self.tilt
        p = (self._quantiles["mean_degree"] / (n - 1)).clip(1e-15, 1 - 1e-15)
        levels = np.column_stack([np.log(p / (1 - p)), self.size.n_pairs * np.log1p(-p)])
        ranges = np.array([tilt.ranges.get(name, (0, 0, 1, 0)) for name in TRACKED], float)
        k = np.arange(n + 1)
        by_degree = np.array([k * np.log(k.clip(1)), n * np.append(tilt.degree_cdf, 1)])
        gains = np.zeros((n, n))
        if tilt.listed:
            i, j = tilt.listed.nodes[tilt.listed.links[:, :2]].T
            gains[i, j] = gains[j, i] = tilt.listed.gains[tilt.listed.links[:, 2]]
        free = self.size.n_edges is None
        return levels if free else levels[:0], ranges, by_degree, float(tilt.degree_pull), gains


def can_walk(base: Model, tilt: Tilt, size: Size) -> bool:
    """Whether a chain knows this base's probabilities and can track these features."""
    is_plain = not size.first_side and not len(size.unobserved) and size.n_nodes <= MAX_CHAIN_NODES
    return isinstance(base, ErdosRenyi) and is_plain and set(tilt.ranges) <= set(TRACKED)


def pilot_chain(base: Model, tilt: Tilt, size: Size, progress: OnProgress) -> Chain:
    """A chain long enough that three kinds of start end up alike.

    They are the base's own draws, its sparsest, and a clump as large as its densest. The first is
    needed: toward triangles, both extremes can stick in a clustered state that it does not find.
    """
    keys = branch(draw_keys(0, 0, 3 * _PILOT_CHAINS), "pilot")
    chain = Chain(base, tilt, size, 0)
    spread = (np.arange(_PILOT_CHAINS) + 0.5) * _LEVELS / _PILOT_CHAINS
    levels = np.append(spread, np.repeat([0, _LEVELS - 1], _PILOT_CHAINS)).astype(np.int64)
    drawn = chain.starts(levels, keys)
    clump = _clump(drawn.counts[-1], tilt, size.n_nodes)
    starts = [drawn[index] for index in range(2 * _PILOT_CHAINS)] + [clump] * _PILOT_CHAINS
    steps = min(8 * (size.n_nodes + len(clump)), _MOST_PILOT_STEPS)
    while steps <= _MOST_PILOT_STEPS:
        ends = []
        work = partial(_end_of, replace(chain, steps=steps))
        for end in map_in_order(work, zip(keys, starts, levels, strict=True)):
            ends.append(end)
            progress(Progress(len(ends), len(keys), f"Checking chains of {steps:,} steps"))
        groups = np.reshape(ends, (3, _PILOT_CHAINS, -1))
        means, variances = groups.mean(axis=1), groups.var(axis=1) / (_PILOT_CHAINS - 1)
        errors = np.sqrt(variances + np.roll(variances, 1, axis=0))
        if (np.abs(means - np.roll(means, 1, axis=0)) <= 3 * errors + 1e-6).all():
            _refuse_a_collapse(groups[0, :, EDGES], size)
            return replace(chain, steps=_SAFETY * steps)
        steps *= 2
    raise InputError(
        f"The tilted model's chains have not mixed: after {steps // 2:,} steps, those started from "
        "sparse and from clumped graphs still differ. Lower the strength, narrow the base model's "
        "mean degree, or start from a base that is nearer, such as HolmeKim for triangles."
    )


def _end_of(chain: Chain, start: tuple[np.uint64, np.ndarray, int]) -> np.ndarray:
    return chain.run(*start)[2]


def _clump(n_edges: int, tilt: Tilt, n: int) -> np.ndarray:
    """The listed edges, expected or not, and then as large a clique as the count allows."""
    pairs = np.column_stack(np.tril_indices(n, -1))
    if tilt.listed:
        listed = np.sort(tilt.listed.nodes[tilt.listed.links[:, :2]], axis=1)
        is_listed = np.isin(pairs @ [1, n], listed @ [n, 1])
        pairs = pairs[np.argsort(~is_listed, kind="stable")]
    return pairs[:n_edges]


def _refuse_a_collapse(edges: np.ndarray, size: Size) -> None:
    is_free = size.n_edges is None and size.n_nodes >= _SMALLEST_TO_COLLAPSE
    if is_free and np.isin(edges, (0, size.n_pairs)).mean() > 0.5:
        raise InputError(
            "This tilt collapses most graphs to no edges or to all of them. Lower the strength, or "
            "add a range for mean_degree."
        )

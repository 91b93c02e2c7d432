"""The empirical graphon: a network's own matrix, smoothed in cells of ten nodes, as a model."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from occam_core.errors import InputError, whole_number
from occam_core.graph import Graph
from occam_core.io.convert import GraphLike, as_graph
from occam_core.models.cells import Cells
from occam_core.models.edges import Edges, offsets_of
from occam_core.models.labels import block_numbers
from occam_core.models.model import Model, Values
from occam_core.models.prior import is_number
from occam_core.models.size import Nodes, Size, check_edge_limit
from occam_core.models.tiles import SECONDS_A_TILE, Tiles, pairs_in
from occam_core.progress import OnProgress, ignore
from occam_core.streams import branch
from occam_core.workers import map_in_order

_SHARD_TILES = 2048
_NEWTON_STEPS = 100


@dataclass(frozen=True, repr=False)
class Graphon(Model):
    """A step function fitted to one network. Build it with `empirical_graphon` or `from_blocks`.

    A cell's probability is its posterior mean under a prior centred on the density between its two
    blocks: `cell_weight` × its own density + (1 − `cell_weight`) × the blocks'. Edges are
    independent, and the model draws graphs of that network's size only.

    Attributes
    ----------
    cells
        The blocks' sizes and the cells' counts, compressed.
    cell_weight
        From 0, a plain block model, to 1, each cell's own density.
    source
        The digest of the network.
    """

    cells: str
    cell_weight: float
    source: str | None = None

    label = "Empirical graphon"
    explanation = "Smoothed copy: this network's own matrix, blurred in cells of ten nodes by ten."

    def __post_init__(self) -> None:
        if not is_number(self.cell_weight) or not 0 <= self.cell_weight <= 1:
            raise InputError(f"cell_weight must be from 0 to 1, not {self.cell_weight!r}.")
        Size.of(self.n_nodes)

    @classmethod
    def from_blocks(
        cls, graph: GraphLike, labels: str | ArrayLike | None, *, cell_weight: float | None = None
    ) -> Graphon:
        """The graphon of `graph`, with its nodes ordered by block and then by degree.

        Parameters
        ----------
        labels
            A block for each node, the name of a node attribute, or None for one block.
        cell_weight
            By default, the least weight that reproduces both how much the cells' counts vary and
            how much the degrees do.
        """
        graph = as_graph(graph)
        Size.of(graph.side_sizes or graph.n_nodes)
        blocks, _ = block_numbers(graph, labels)
        cells = Cells.of(graph, blocks)
        if cell_weight is None:
            cell_weight = round(max(_weight_by_counts(cells), _weight_by_degrees(graph, blocks)), 4)
        return cls(cells.to_text(), cell_weight, graph.digest)

    @property
    def fitted_to(self) -> str | None:
        return self.source

    @property
    def n_nodes(self) -> Nodes:
        """The one size that it draws: a number of nodes, or the two sides' sizes."""
        return Size(int(self._cells.block_sizes.sum()), self._cells.first_side).nodes

    @property
    def block_sizes(self) -> tuple[int, ...]:
        return tuple(self._cells.block_sizes.tolist())

    def why_not_two_mode(self) -> str | None:
        return None if self._cells.first_side else "It was built from a one-mode network."

    def prepare(self, size: Size, progress: OnProgress = ignore) -> Model:
        if size.nodes != self.n_nodes:
            raise InputError(
                f"This graphon was built from a network of {Size.of(self.n_nodes)}, and cannot "
                f"draw {size}. Use that size, or another model."
            )
        check_edge_limit(self.most_edges(size), size)
        return self

    def seconds_per_draw(self, size: Size) -> float:
        return super().seconds_per_draw(size) + SECONDS_A_TILE * len(self._rates)

    def picture(self, most: int = 200) -> tuple[np.ndarray, np.ndarray]:
        """The mean probability of an edge between runs of nodes, for a heat map.

        Returns
        -------
        cuts
            Run r is the nodes `cuts[r] : cuts[r + 1]`: one cell, or several if that gives over
            `most` runs.
        probabilities
            A symmetric matrix, with NaN where no pair can be tied.
        """
        cells, (bounds, probabilities, _) = self._cells, self._tiles
        step = -(-cells.n_strips // whole_number(most, "most", 1))
        cuts = np.append(cells.strip_starts[:-1:step], cells.strip_starts[-1])
        blocks = len(cells.block_pairs[0])
        # A listed cell lies on top of its blocks' tile, so it adds only the difference.
        added = probabilities.copy()
        added[blocks:] -= probabilities[cells.block_pairs[1]]
        expected = _spread(bounds, added, cuts)
        pairs = _spread(bounds[:blocks], np.ones(blocks), cuts)
        return cuts, np.divide(expected, pairs, np.full_like(pairs, np.nan), where=pairs > 0)

    def generate(
        self, values: Values, keys: np.ndarray, size: Size, totals: np.ndarray | None
    ) -> Edges:
        bounds, _, _ = self._tiles
        powers = np.ones(len(keys))
        if totals is not None:
            distinct, which = np.unique(totals, return_inverse=True)
            powers = np.array([self._power_for(total, size) for total in distinct])[which]
        blocks = len(self._cells.block_pairs[0])
        firsts = [*range(0, blocks, _SHARD_TILES), *range(blocks, len(bounds), _SHARD_TILES)]
        shards = map(slice, firsts, [*firsts[1:], len(bounds)])
        parts = list(map_in_order(partial(self._draw_shard, keys, powers), shards))
        owners = np.concatenate([owners for owners, _ in parts])
        ends = np.concatenate([ends for _, ends in parts])[np.argsort(owners, kind="stable")]
        return Edges(ends, offsets_of(np.bincount(owners, minlength=len(keys))))

    def _draw_shard(
        self, keys: np.ndarray, powers: np.ndarray, shard: slice
    ) -> tuple[np.ndarray, np.ndarray]:
        """The edges of some tiles in every graph, and the graph that each belongs to."""
        cells = self._cells
        chances = -np.expm1(-powers[:, None] * self._rates[shard])
        tiles = Tiles.repeated(self._tiles[0][shard], chances)
        edges = tiles.draw(branch(keys, f"shard {shard.start}"), None)
        owners = np.arange(len(keys), dtype=np.int32).repeat(edges.counts)
        if shard.start >= len(cells.block_pairs[0]):
            return owners, edges.ends
        # The blocks' tiles stand for the empty cells only.
        kept = ~cells.lists(edges.ends)
        return owners[kept], edges.ends[kept]

    def _power_for(self, total: int, size: Size) -> float:
        """The f for which probabilities 1 − (1 − p)^f expect `total` edges, by Newton's method."""
        if total >= size.n_pairs:
            return np.inf
        pairs, power = self._tiles[2], 0.0
        for _ in range(_NEWTON_STEPS):
            absent = pairs * np.exp(-power * self._rates)
            shortfall = total - (size.n_pairs - absent.sum())
            if shortfall < 0.1:
                break
            power += shortfall / (absent @ self._rates)
        return power

    def _implied_mean_degree(self, values: Values, size: Size) -> float:
        _, probabilities, pairs = self._tiles
        return 2 * float(pairs @ probabilities) / size.n_nodes

    @cached_property
    def _cells(self) -> Cells:
        return Cells.from_text(self.cells)

    @cached_property
    def _tiles(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Pairs of blocks and then listed cells: bounds, probabilities, and pairs at each."""
        cells, weight = self._cells, self.cell_weight
        (blocks, parent), density = cells.block_pairs, _block_densities(cells)
        pairs = pairs_in(cells.bounds)
        own = (cells.edges + density[parent] * cells.hidden) / pairs.clip(1)
        in_empty_cells = pairs_in(blocks) - np.bincount(parent, pairs, len(blocks))
        background = (1 - weight) * density
        return (
            np.concatenate([blocks, cells.bounds]),
            np.concatenate([background, background[parent] + weight * own]),
            np.concatenate([in_empty_cells, pairs]),
        )

    @cached_property
    def _rates(self) -> np.ndarray:
        """−ln(1 − p), kept finite and above 0 so that any edge count can be reached."""
        return -np.log1p(-self._tiles[1].clip(1e-18, 1 - 1e-15))

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Graphon, (self.cells, self.cell_weight, self.source)


def _block_densities(cells: Cells) -> np.ndarray:
    """Each pair of blocks' density, with one imagined pair at the whole network's."""
    bounds, parent = cells.block_pairs
    edges = np.bincount(parent, cells.edges, len(bounds))
    observed = pairs_in(bounds) - np.bincount(parent, cells.hidden, len(bounds))
    return (edges + (edges.sum() + 0.5) / (observed.sum() + 1)) / (observed + 1)


def _weight_by_counts(cells: Cells) -> float:
    """Empirical Bayes by moments: 1 − (binomial variance) / (the counts' variance)."""
    density = _block_densities(cells)[cells.block_pairs[1]]
    others = pairs_in(cells.bounds) - cells.hidden - 1
    excess = max(float(cells.edges @ (cells.edges - 1 - others * density)), 0)
    return excess and excess / (excess + float(cells.edges @ (1 - density)))


def _weight_by_degrees(graph: Graph, blocks: np.ndarray) -> float:
    """The w at which w² × the degrees' variance within blocks, plus chance, is that variance.

    Counts alone would halve the hubs of a large sparse network, whose cells are nearly all 0 or 1.
    """
    seen = np.ones(graph.n_nodes, bool)
    if len(graph.unobserved):
        missing = np.bincount(graph.unobserved.ravel(), minlength=graph.n_nodes)
        seen = missing <= np.median(missing)
    degrees, blocks = graph.degrees[seen], blocks[seen]
    means = np.bincount(blocks, degrees) / np.bincount(blocks).clip(1)
    variance = float(np.mean((degrees - means[blocks]) ** 2))
    chance = float(degrees.mean()) * (1 - graph.n_edges / max(graph.n_pairs, 1))
    return (1 - chance / variance) ** 0.5 if variance > chance else 0.0


def _spread(bounds: np.ndarray, values: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """The sum over ordered pairs of nodes of their tiles' values, for each pair of runs."""
    top, rows, left, columns = bounds.T
    is_diagonal = top == left
    down, across = _overlaps(top, rows, cuts), _overlaps(left, columns, cuts)
    upper = (down.T @ (across * (values / (1 + is_diagonal))[:, None])).toarray()
    return upper + upper.T - np.diag(down.T @ (values * is_diagonal))


def _overlaps(starts: np.ndarray, lengths: np.ndarray, cuts: np.ndarray) -> sparse.csr_array:
    """How many nodes of each stretch lie in each run."""
    first = np.searchsorted(cuts, starts, "right") - 1
    counts = np.searchsorted(cuts, starts + lengths) - first
    offsets = offsets_of(counts)
    runs = np.arange(offsets[-1]) + (first - offsets[:-1]).repeat(counts)
    low, high = starts.repeat(counts), (starts + lengths).repeat(counts)
    shared = np.minimum(high, cuts[runs + 1]) - np.maximum(low, cuts[runs])
    return sparse.csr_array((shared, runs, offsets), (len(starts), len(cuts) - 1))

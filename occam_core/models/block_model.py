"""Nodes fall into blocks, and the chance of a tie depends on the two blocks alone."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from occam_core.errors import InputError
from occam_core.models.edges import Edges, offsets_of
from occam_core.models.model import Model, PriorLike, Values, expected_edges
from occam_core.models.parameter import Parameter, mean_degree
from occam_core.models.prior import Prior, numbers
from occam_core.models.size import Size
from occam_core.models.tiles import SECONDS_A_TILE, Tiles, pairs_in

MAX_BLOCKS = 1000
MAX_MATRIX_BLOCKS = 100
_MOST_EVENLY_SPREAD = 32


@dataclass(frozen=True, repr=False)
class BlockModel(Model):
    """The stochastic block model. Nodes are numbered block by block.

    Where blocks are too small to hold their share of the edges, the excess goes between blocks,
    and the other way round, so that the mean degree is kept. In a two-mode network each side is
    cut into `n_blocks`, and "within" means between the two sides' blocks of the same number.

    Parameters
    ----------
    n_blocks
        The number of blocks. By default, from 2 to the square root of the number of nodes;
        on a log scale where that is over 32.
    mean_degree
        The expected number of neighbours of a node.
    mixing
        The share of edges between blocks. Above about 1 − 1/`n_blocks` it is disassortative.
    size_ratio
        The largest block's size over the smallest's, in geometric steps. Equal by default.
    sizes
        The blocks' relative sizes, in place of `n_blocks` and `size_ratio`.
    matrix
        The probability of an edge for each pair of blocks, in place of all but `sizes`.

    Examples
    --------
    >>> BlockModel(sizes=[3, 1], matrix=[[0.1, 0.3], [0.3, 0]]).priors()
    {'n_blocks': Prior.fixed(2)}
    """

    n_blocks: PriorLike = None
    mean_degree: PriorLike = None
    mixing: PriorLike = None
    size_ratio: PriorLike = None
    sizes: Any = None
    matrix: Any = None

    label = "Block model"
    explanation = "Communities: ties are likelier, or rarer, within blocks than between them."

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.sizes is not None:
            object.__setattr__(self, "sizes", _checked_sizes(self.sizes))
        if self.matrix is not None:
            object.__setattr__(self, "matrix", _checked_matrix(self.matrix))
        for name in self._unused():
            if getattr(self, name) is not None:
                source = "matrix" if self.matrix else "sizes"
                raise InputError(f"{source} already sets {name}. Leave one of them out.")
        counts = {Prior.fixed(len(given)) for given in (self.sizes, self.matrix) if given}
        if counts and len(counts | ({self.n_blocks} - {None})) > 1:
            raise InputError("n_blocks, sizes and matrix must agree on the number of blocks.")
        if counts:
            object.__setattr__(self, "n_blocks", counts.pop())

    @classmethod
    def describe(cls, size: Size) -> dict[str, Parameter]:
        most = min(*(size.sides or [size.n_nodes]), MAX_BLOCKS)
        usual = min(max(2, round(math.sqrt(size.n_nodes))), most)
        # Evenly spread over hundreds, a handful of blocks would lie in the prior's far tail.
        spread = Prior.log_uniform if usual > _MOST_EVENLY_SPREAD else Prior.integers
        return {
            "n_blocks": Parameter(
                "Blocks",
                "The number of communities that the nodes fall into.",
                limits=(1, most),
                span=(1, min(2 * usual, most)),
                default=spread(min(2, most), usual),
                integer=True,
            ),
            "mean_degree": mean_degree(size),
            "mixing": Parameter(
                "Share of ties between blocks",
                "0 keeps every tie within its block; near 1, ties avoid their own block.",
                limits=(0, 1),
                span=(0, 1),
                default=Prior.uniform(0.05, 0.5),
            ),
            "size_ratio": Parameter(
                "Largest block over smallest",
                "1 makes the blocks equal; at 5 the largest has five times the smallest's nodes.",
                limits=(1, 1000),
                span=(1, 20),
                default=None,
                log=True,
            ),
        }

    def generate(
        self, values: Values, keys: np.ndarray, size: Size, totals: np.ndarray | None
    ) -> Edges:
        return self._tiles(values, size, totals).draw(keys, totals)

    def seconds_per_draw(self, size: Size) -> float:
        return super().seconds_per_draw(size) + SECONDS_A_TILE * len(self.matrix or ()) ** 2

    def _unused(self) -> tuple[str, ...]:
        if self.matrix:
            return "mean_degree", "mixing", "size_ratio"
        return ("size_ratio",) if self.sizes else ()

    def _implied_mean_degree(self, values: Values, size: Size) -> np.ndarray | float:
        if not self.matrix:
            return values["mean_degree"]
        bounds, probabilities = self._matrix_tiles(size)
        return 2 * float(pairs_in(bounds) @ probabilities) / size.n_nodes

    def _blocks(self, values: Values, size: Size) -> tuple[np.ndarray, np.ndarray]:
        """The tile within each block of each graph, and where each graph's blocks start."""
        n_blocks = values["n_blocks"].astype(np.int64)
        offsets = offsets_of(n_blocks)
        block = np.arange(offsets[-1]) - offsets[:-1].repeat(n_blocks)
        cuts, total = np.stack([block, block + 1]), n_blocks.repeat(n_blocks)
        if self.sizes:
            shares = np.cumsum([0, *self.sizes])[cuts] / sum(self.sizes)
        elif self.size_ratio:
            step = np.log(values["size_ratio"]).repeat(n_blocks) / np.maximum(total - 1, 1)
            shares = np.expm1(-step.clip(1e-12) * cuts) / np.expm1(-step.clip(1e-12) * total)
        else:
            shares = cuts / total
        rows, columns = size.sides or (size.n_nodes, size.n_nodes)
        top, bottom = (shares * rows + 0.5).astype(np.int64)
        left, right = (shares * columns + 0.5).astype(np.int64) + size.first_side
        return np.column_stack([top, bottom - top, left, right - left]), offsets

    def _tiles(self, values: Values, size: Size, totals: np.ndarray | None) -> Tiles:
        if self.matrix:
            bounds, probabilities = self._matrix_tiles(size)
            if totals is None:
                return Tiles.repeated(bounds, np.tile(probabilities, (len(values["n_blocks"]), 1)))
            distinct, which = np.unique(totals, return_inverse=True)
            tilted = [_with_mean(total, pairs_in(bounds), probabilities) for total in distinct]
            return Tiles.repeated(bounds, np.array(tilted)[which])
        within, offsets = self._blocks(values, size)
        inside = np.add.reduceat(pairs_in(within), offsets[:-1])
        outside, edges = size.n_pairs - inside, expected_edges(values, size, totals)
        edges_inside = (edges * (1 - values["mixing"])).clip(edges - outside, inside)
        p_inside, p_outside = (
            edges_inside / inside.clip(1),
            (edges - edges_inside) / outside.clip(1),
        )
        # A block's rows meet its own columns, the later ones and, in two modes, the earlier ones.
        per_block = 3 if size.first_side else 2
        bounds = within[:, None].repeat(per_block, axis=1)
        bounds[:, 1, 2] += within[:, 3]
        bounds[:, 1, 3] = size.n_nodes - bounds[:, 1, 2]
        bounds[:, 2:, 2] = size.first_side
        bounds[:, 2:, 3] = within[:, 2:3] - size.first_side
        probabilities = np.column_stack([p_inside, p_outside, p_outside][:per_block]).clip(0, 1)
        probabilities = probabilities.repeat(np.diff(offsets), axis=0)
        return Tiles(bounds.reshape(-1, 4), probabilities.reshape(-1), offsets * per_block)

    def _matrix_tiles(self, size: Size) -> tuple[np.ndarray, np.ndarray]:
        within, _ = self._blocks({"n_blocks": np.array([len(self.matrix)])}, size)
        matrix = np.array(self.matrix)
        every = np.ones_like(matrix)
        row, column = np.nonzero(every if size.first_side else np.triu(every))
        return np.column_stack([within[row, :2], within[column, 2:]]), matrix[row, column]


def _with_mean(total: int, pairs: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """Scale all odds alike to expect `total` edges; the law given that total does not change.

    Probabilities of 0 and 1 are moved a hair, so that they give way only when nothing else can.
    """
    probabilities = probabilities.clip(1e-60, None)
    odds = probabilities / (1 - probabilities).clip(1e-60)
    low, high = -200.0, 200.0
    for _ in range(60):
        shift = (low + high) / 2
        scaled = 1 / (1 + math.exp(-shift) / odds)
        low, high = (shift, high) if pairs @ scaled < total else (low, shift)
    return scaled


def _checked_sizes(value: Any) -> tuple[float, ...]:
    sizes = numbers(value)
    if (
        sizes.ndim != 1
        or not 1 <= len(sizes) <= MAX_BLOCKS
        or not all((sizes > 0) & (sizes < 1e15))
    ):
        raise InputError(
            f"sizes must list a number above 0 for each of 1 to {MAX_BLOCKS:,} blocks."
        )
    return tuple(sizes.tolist())


def _checked_matrix(value: Any) -> tuple[tuple[float, ...], ...]:
    matrix = numbers(value)
    is_square = matrix.ndim == 2 and 1 <= len(matrix) == matrix.shape[1] <= MAX_MATRIX_BLOCKS
    if not (is_square and ((matrix >= 0) & (matrix <= 1)).all() and np.allclose(matrix, matrix.T)):
        raise InputError(
            "matrix must be square and symmetric, with a probability from 0 to 1 for each pair of "
            f"up to {MAX_MATRIX_BLOCKS} blocks."
        )
    return tuple(map(tuple, matrix.tolist()))

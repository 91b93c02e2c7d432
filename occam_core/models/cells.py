"""A network's adjacency matrix cut into cells of ten nodes by ten, kept sparse."""

from __future__ import annotations

import base64
import zlib
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from occam_core.errors import InputError
from occam_core.graph import Graph
from occam_core.models.block_model import MAX_BLOCKS
from occam_core.models.edges import offsets_of
from occam_core.models.pair_set import find_each, set_of
from occam_core.models.size import MAX_EDGES, MAX_NODES
from occam_core.models.tiles import pairs_in

CELL_NODES = 10


@dataclass(frozen=True, eq=False)
class Cells:
    """Nodes run block by block, and each block is cut into strips of up to ten nodes.

    Attributes
    ----------
    block_sizes, first_side
        In a two-mode network, the blocks before node `first_side` are one side.
    rows, columns, edges, hidden
        For each cell that holds an edge or an unobserved pair, in order: its two strips
        (row ≤ column), and how many of each it holds.
    """

    block_sizes: np.ndarray
    first_side: int
    rows: np.ndarray
    columns: np.ndarray
    edges: np.ndarray
    hidden: np.ndarray

    @classmethod
    def of(cls, graph: Graph, blocks: np.ndarray) -> Cells:
        """Order the nodes by `blocks` (0, 1, …, the first side's first), then by falling degree."""
        position = np.argsort(np.lexsort((-graph.degrees, blocks)))
        first_side = graph.side_sizes[0] if graph.side_sizes else 0
        empty = cls(np.bincount(blocks), first_side, *np.zeros((4, 0), np.int64))
        codes = empty.codes(position[np.concatenate([graph.edges, graph.unobserved])])
        listed, which = np.unique(codes, return_inverse=True)
        edges, hidden = (
            np.bincount(part, minlength=len(listed)) for part in np.split(which, [graph.n_edges])
        )
        rows, columns = np.divmod(listed, empty.n_strips)
        return cls(empty.block_sizes, first_side, rows, columns, edges, hidden)

    @cached_property
    def block_of_strip(self) -> np.ndarray:
        return np.arange(len(self.block_sizes)).repeat(-(-self.block_sizes // CELL_NODES))

    @cached_property
    def strip_starts(self) -> np.ndarray:
        """Each strip's first node, and then the number of nodes."""
        cuts = offsets_of(self.block_sizes)
        starts = [np.arange(a, b, CELL_NODES) for a, b in pairwise(cuts)]
        return np.concatenate([*starts, cuts[-1:]])

    @cached_property
    def strip_of_node(self) -> np.ndarray:
        return np.arange(self.n_strips).repeat(np.diff(self.strip_starts))

    @property
    def n_strips(self) -> int:
        return len(self.block_of_strip)

    @property
    def bounds(self) -> np.ndarray:
        """The listed cells as tiles."""
        return _tiles(self.strip_starts, self.rows, self.columns)

    @cached_property
    def block_pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """The pairs of blocks that can hold an edge as tiles, and which one each cell lies in."""
        cuts, count = offsets_of(self.block_sizes), len(self.block_sizes)
        possible = np.triu(np.ones((count, count), bool))
        if self.first_side:
            possible &= np.outer(cuts[:-1] < self.first_side, cuts[:-1] >= self.first_side)
        number = np.where(possible, possible.cumsum().reshape(count, count) - 1, -1)
        blocks = self.block_of_strip
        return _tiles(cuts, *np.nonzero(possible)), number[blocks[self.rows], blocks[self.columns]]

    def codes(self, ends: np.ndarray) -> np.ndarray:
        """One number for the cell of each pair of nodes."""
        i, j = self.strip_of_node[ends].T
        return np.minimum(i, j) * self.n_strips + np.maximum(i, j)

    def lists(self, ends: np.ndarray) -> np.ndarray:
        """Whether each pair of nodes lies in a listed cell."""
        found = np.empty(len(ends), bool)
        find_each(*self._listed_set, self.codes(ends), found)
        return found

    @property
    def _listed(self) -> np.ndarray:
        return self.rows * self.n_strips + self.columns

    @cached_property
    def _listed_set(self) -> tuple[np.ndarray, int]:
        return set_of(self._listed, self.n_strips**2)

    def to_text(self) -> str:
        """Everything, compressed into ASCII."""
        header = [len(self.block_sizes), self.first_side]
        columns = [np.diff(self.rows, prepend=0), self.columns, self.edges, self.hidden]
        numbers = np.concatenate([header, self.block_sizes, *columns]).astype("<u4")
        return base64.b64encode(zlib.compress(numbers.tobytes(), 1)).decode()

    @classmethod
    def from_text(cls, text: str) -> Cells:
        """What `to_text` wrote."""
        refusal = InputError("This graphon's cells are damaged. Build it from its network again.")
        try:
            unpacker = zlib.decompressobj()
            data = unpacker.decompress(base64.b64decode(text, validate=True), 17 * MAX_EDGES)
            numbers = np.frombuffer(data, "<u4").astype(np.int64)
            sizes, listed = np.split(numbers[2:], [numbers[0]])
            steps, columns, edges, hidden = listed.reshape(4, -1)
            cells = cls(sizes, int(numbers[1]), steps.cumsum(), columns, edges, hidden)
        except (TypeError, ValueError, IndexError, zlib.error) as error:
            raise refusal from error
        if not (unpacker.eof and cells._is_sound()):
            raise refusal
        return cells

    def _is_sound(self) -> bool:
        sizes = self.block_sizes
        if not (0 < len(sizes) <= MAX_BLOCKS and sizes.min() > 0 and sizes.sum() <= MAX_NODES):
            return False
        return bool(
            self.first_side in offsets_of(sizes)[:-1]
            and ((self.rows <= self.columns) & (self.columns < self.n_strips)).all()
            and (np.diff(self._listed) > 0).all()
            and (self.block_pairs[1] >= 0).all()
            and (self.edges + self.hidden <= pairs_in(self.bounds)).all()
        )


def _tiles(cuts: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    sizes = np.diff(cuts)
    return np.column_stack([cuts[rows], sizes[rows], cuts[columns], sizes[columns]])

"""Graphs whose adjacency matrix is cut into tiles, each with one probability of an edge."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from occam_core.kernel import kernel, signed
from occam_core.models.binomial import count_edges
from occam_core.models.edges import Edges, offsets_of
from occam_core.models.pair_set import add, clear, needs_hashing, new_set
from occam_core.streams import bits_at, branch, uniform_at

SECONDS_A_TILE = 1e-7


@dataclass(frozen=True, eq=False)
class Tiles:
    """Graph g has the tiles `offsets[g] : offsets[g + 1]`.

    A row of `bounds` is (first row, rows, first column, columns). A tile whose rows are its columns
    holds each pair of them once; otherwise rows and columns must not overlap.
    """

    bounds: np.ndarray
    probabilities: np.ndarray
    offsets: np.ndarray

    @classmethod
    def repeated(cls, bounds: np.ndarray, probabilities: np.ndarray) -> Tiles:
        """The same tiles in every graph, with a row of `probabilities` for each graph."""
        offsets = np.arange(len(probabilities) + 1) * len(bounds)
        return cls(np.tile(bounds, (len(probabilities), 1)), probabilities.flatten(), offsets)

    def count(self, keys: np.ndarray, totals: np.ndarray | None) -> tuple[np.ndarray, Edges]:
        """Draw how many edges each tile has, given `totals` if any, and make room for them."""
        totals = np.full(len(keys), -1) if totals is None else totals
        pairs = pairs_in(self.bounds)
        counts = count_edges(
            branch(keys, "counts"), self.offsets, pairs, self.probabilities, totals
        )
        return counts, Edges.empty(np.diff(offsets_of(counts)[self.offsets]))

    def draw(self, keys: np.ndarray, totals: np.ndarray | None) -> Edges:
        """Independent edges, conditioned on each graph's total if `totals` is given."""
        counts, edges = self.count(keys, totals)
        most = int(counts.max(initial=0))
        table = new_set(int(pairs_in(self.bounds).max()), most)
        workspace = table, np.empty(most, np.int64), np.empty(most + 1, np.uint32)
        _place_evenly(keys, self.offsets, self.bounds, counts, *workspace, edges.ends.reshape(-1))
        return edges


def pairs_in(bounds: np.ndarray) -> np.ndarray:
    """The number of pairs in each tile."""
    top, rows, left, columns = bounds.T
    return np.where(top == left, rows * (columns - 1) // 2, rows * columns).clip(0)


@kernel
def pair_at(number: int, top: int, rows: int, left: int, columns: int) -> tuple[int, int]:
    """The pair of a tile that has this number.

    A tile on the diagonal is numbered round a ring: nodes one step apart, then two, and so on.
    """
    column = int((number + 0.5) * (1 / rows))
    row = number - column * rows
    if top == left:
        column += row + 1
        column -= columns * (column >= columns)
    return top + row, left + column


@kernel
def _place_evenly(
    keys: np.ndarray,
    offsets: np.ndarray,
    bounds: np.ndarray,
    counts: np.ndarray,
    table: np.ndarray,
    numbers: np.ndarray,
    doubtful: np.ndarray,
    ends: np.ndarray,
) -> None:
    """Floyd's sampling without replacement: one random number an edge, at any density.

    The three passes are apart so that the first and the last compile to vector instructions.
    """
    edge, two = np.uint64(0), np.uint64(2)
    for graph in range(len(keys)):
        for tile in range(offsets[graph], offsets[graph + 1]):
            count = counts[tile]
            if count == 0:
                continue
            top, rows = bounds[tile, 0], bounds[tile, 1]
            left, columns = bounds[tile, 2], bounds[tile, 3]
            pairs = rows * (rows - 1) // 2 if top == left else rows * columns
            key, oldest = bits_at(keys[graph], tile - offsets[graph]), pairs - count
            for index in range(count):
                numbers[index] = int(uniform_at(key, oldest + index) * (oldest + index + 1))
            is_sparse = needs_hashing(pairs, count)
            doubts = _sieve(numbers, count, oldest, table, doubtful) if is_sparse else count
            layout = clear(table, pairs, doubts)
            for doubt in range(doubts):
                index = signed(doubtful[doubt]) if is_sparse else doubt
                while not add(table, layout, numbers[index]):
                    numbers[index] = oldest + index
            for index in range(count):
                at = two * (edge + np.uint64(index))
                ends[at], ends[at + np.uint64(1)] = pair_at(
                    numbers[index], top, rows, left, columns
                )
            edge += np.uint64(count)


@kernel
def _sieve(
    numbers: np.ndarray, count: int, oldest: int, marks: np.ndarray, doubtful: np.ndarray
) -> int:
    """List the positions of the few numbers that may be repeats, and count them.

    They share their last bits with another, or are large enough to equal a replacement. Marks take
    a quarter of a hash table's room at most, and no branch.
    """
    words, one = 1, np.uint64(1)
    while 4 * words < count:
        words *= 2
    for word in range(2 * words):
        marks[word] = 0
    for index in range(count):
        once, bit = _mark_of(numbers[index], words)
        marks[once + one] |= marks[once] & bit
        marks[once] |= bit
    doubts = 0
    for index in range(count):
        once, bit = _mark_of(numbers[index], words)
        doubtful[np.uint64(doubts)] = index
        doubts += (marks[once + one] & bit != 0) | (numbers[index] >= oldest)
    return doubts


@kernel
def _mark_of(number: int, words: int) -> tuple[np.uint64, np.uint64]:
    """The first of a pair of words, for "seen" and "seen twice", and the bit within each."""
    return np.uint64(2 * (number >> 6 & words - 1)), np.uint64(1) << np.uint64(number & 63)

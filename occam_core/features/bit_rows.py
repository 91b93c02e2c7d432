"""Counts from the adjacency matrix held as rows of bits: the way for small or dense graphs.

Each function takes every edge once, from its tail to its head, with no directed cycle among them.
"""

import numpy as np

from occam_core.features.lanes import aligned_zeros, count_ones, load, padded, repeat, total
from occam_core.kernel import borrowing, inline, inner, signed

_WORDS = 8
# The matrix then takes 32 MB.
MOST_NODES = 16_384


@inline
def n_vectors(n: int) -> int:
    """How many vectors one row takes."""
    return padded(n, 64 * _WORDS) // (64 * _WORDS)


@borrowing
def _mark(bits: np.ndarray, row: int, column: int, row_step: int, word_step: int) -> None:
    word = signed(row) * row_step + (signed(column) >> 6) * word_step
    bits[np.uint64(word)] |= 1 << (signed(column) & 63)


@inner
def triangles_by_bits(n: int, tails: np.ndarray, heads: np.ndarray) -> np.ndarray:
    """The triangles on each edge. O(mn / 512)."""
    stride = n_vectors(n) * _WORDS
    rows = aligned_zeros(n * stride).view(np.int64)
    for edge in range(len(tails)):
        tail, head = tails[edge], heads[edge]
        _mark(rows, tail, head, stride, signed(1))
        _mark(rows, head, tail, stride, signed(1))
    counts = np.empty(len(tails), np.uint32)
    for edge in range(len(tails)):
        one, two = tails[edge] * stride, heads[edge] * stride
        common = count_ones(load(rows, one, _WORDS) & load(rows, two, _WORDS))
        for at in range(_WORDS, stride, _WORDS):
            both = load(rows, one + at, _WORDS) & load(rows, two + at, _WORDS)
            common = common + count_ones(both)
        counts[edge] = total(common)
    return counts


@inner
def four_cycles_by_bits(n: int, tails: np.ndarray, heads: np.ndarray) -> int:
    """Cycles of four nodes, induced or not, from each pair's common neighbours. O(n³ / 512)."""
    words = padded(n, 64) // 64
    # The nodes' first words lie together, then their second, so that many pairs go at once.
    bits, shared = np.zeros(words * n, np.int64), np.zeros(n, np.int64)
    for edge in range(len(tails)):
        tail, head = tails[edge], heads[edge]
        _mark(bits, tail, head, signed(1), n)
        _mark(bits, head, tail, signed(1), n)
    ways = 0
    for node in range(n):
        for word in range(words):
            others, own = bits[word * n :], bits[word * n + node]
            for other in range(node if own else 0):
                shared[other] += count_ones(own & others[other])
        for other in range(node):
            ways += shared[other] * (shared[other] - 1)
            shared[other] = 0
    return ways // 4


@inner
def four_cliques_by_bits(n: int, tails: np.ndarray, heads: np.ndarray) -> int:
    """Each is met once, as a head that a triangle's nodes share. O(triangles × n / 512)."""
    stride = n_vectors(n) * _WORDS
    rows = aligned_zeros(n * stride).view(np.int64)
    for edge in range(len(tails)):
        tail, head = tails[edge], heads[edge]
        _mark(rows, tail, head, stride, signed(1))
    thirds, cliques = np.empty(n, np.int64), repeat(0, _WORDS)
    for edge in range(len(tails)):
        one, two, count = tails[edge] * stride, heads[edge] * stride, 0
        for word in range(padded(n, 64) // 64):
            left = rows[np.uint64(one + word)] & rows[np.uint64(two + word)]
            while left:
                thirds[np.uint64(count)] = (64 * word + count_ones(~left & (left - 1))) * stride
                left &= left - 1
                count += 1
        for at in range(0, stride, _WORDS):
            both = load(rows, one + at, _WORDS) & load(rows, two + at, _WORDS)
            for third in range(count):
                cliques = cliques + count_ones(both & load(rows, thirds[third] + at, _WORDS))
    return total(cliques)

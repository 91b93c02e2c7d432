"""The degree-corrected model's sums over all pairs of nodes, with their effects on a grid.

`rows` holds weights on the grid, with `WIDTH` zeros at each end; the first are those of whole
blocks. A row is 0 on most of the grid, so only its span is visited. A term (own row, partners' row,
cell) stands for all their pairs, and terms come in the order of their cells. A cell's window is the
sum of its blocks' spans.
"""

import math

import numpy as np

from occam_core.evidence.vectors import WIDTH, floats, log, read, write
from occam_core.features.lanes import load, padded, store, total
from occam_core.kernel import inner, kernel


def pair_odds(grid: np.ndarray) -> np.ndarray:
    """exp(u_i + u_j) at each sum of two points of the grid, and zeros to fill the lanes."""
    odds = np.zeros(2 * len(grid) + 4 * WIDTH)
    odds[: 2 * len(grid) - 1] = np.exp(
        2 * grid[0] + (grid[1] - grid[0]) * np.arange(2 * len(grid) - 1)
    )
    return odds


@kernel
def find_spans(rows: np.ndarray, blocks: np.ndarray, n_blocks: int) -> np.ndarray:
    """The points of the grid from and before which each row has weight.

    `blocks` gives the block of each row after the first `n_blocks`, and a block spans all its rows.
    """
    n_points = rows.shape[1] - 2 * WIDTH
    spans = np.zeros((len(rows), 2), np.int64)
    for block in range(n_blocks):
        spans[block, 0] = n_points
    for row in range(n_blocks, len(rows)):
        low, high, block = 0, n_points, blocks[row - n_blocks]
        while low < high - 1 and rows[row, WIDTH + low] == 0:
            low += 1
        while low < high - 1 and rows[row, WIDTH + high - 1] == 0:
            high -= 1
        spans[row, 0], spans[row, 1] = low, high
        spans[block, 0], spans[block, 1] = min(spans[block, 0], low), max(spans[block, 1], high)
    return spans


@kernel
def count_pairs(
    terms: np.ndarray,
    rows: np.ndarray,
    spans: np.ndarray,
    windows: np.ndarray,
    n_blocks: int,
    self_loops: bool,
    sums: np.ndarray,
) -> None:
    """Add to `sums` each cell's pairs at each u_i + u_j in its window: a convolution a term."""
    for term in range(len(terms)):
        own, partner, cell = terms[term, 0], terms[term, 1], terms[term, 2]
        if partner < own < n_blocks:
            continue
        share, start = 1.0 if own < partner < n_blocks else 0.5, windows[cell, 0]
        low, high, first, last = spans[own, 0], spans[own, 1], spans[partner, 0], spans[partner, 1]
        for at in range(low + first - (low + first - start) % WIDTH, high + last - 1, WIDTH):
            lanes = floats(0.0)
            for g in range(max(low, at + 1 - last), min(high, at + WIDTH - first)):
                lanes += rows[own, np.uint64(WIDTH + g)] * read(rows, partner, WIDTH + at - g)
            write(sums, cell, at - start, read(sums, cell, at - start) + share * lanes)
        for g in range(low, high if self_loops and own == partner else low):
            sums[cell, 2 * g - start] += rows[own, WIDTH + g]


@kernel
def fit_levels(
    sums: np.ndarray,
    windows: np.ndarray,
    odds: np.ndarray,
    edges: np.ndarray,
    starts: np.ndarray,
    shifts: np.ndarray,
    a: float,
    b: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's most probable level by Newton's method, and the curvature that the data give."""
    levels, told = np.zeros(len(edges)), np.zeros(len(edges))
    for cell in range(len(edges)):
        level, longest, last = starts[cell], 2.0, 0.0
        for _ in range(60):
            scale, expected, curvature = math.exp(level), floats(0.0), floats(0.0)
            for at in range(windows[cell, 0], windows[cell, 1], WIDTH):
                scaled = scale * load(odds, at, WIDTH)
                rest = 1.0 / (1.0 + scaled)
                mass = read(sums, cell, at - windows[cell, 0]) * scaled * rest
                expected, curvature = expected + mass, curvature + mass * rest
            told[cell] = max(total(curvature), 0.0)
            chance = 1 / (1 + math.exp(-level - shifts[cell]))
            slope = edges[cell] - total(expected) + a - (a + b) * chance
            step = slope / (told[cell] + (a + b) * chance * (1 - chance))
            if step * last < 0:
                longest /= 2
            level, last = level + min(max(step, -longest), longest), step
            if abs(step) < 1e-4:
                break
        levels[cell] = level
    return levels, told


@kernel
def feel_pairs(
    terms: np.ndarray,
    rows: np.ndarray,
    spans: np.ndarray,
    windows: np.ndarray,
    sums: np.ndarray,
    odds: np.ndarray,
    levels: np.ndarray,
    n_owners: int,
    self_loops: bool,
) -> tuple[float, np.ndarray]:
    """The mean of Σ ln(1 + odds) over all pairs, and over each own row's at each of its effects."""
    n_points = rows.shape[1] - 2 * WIDTH
    fields = np.zeros((n_owners, padded(n_points, 2 * WIDTH)))
    costs, overall, cell = np.zeros(len(odds)), floats(0.0), -1
    for term in range(len(terms)):
        own, partner = terms[term, 0], terms[term, 1]
        if cell != terms[term, 2]:
            cell = terms[term, 2]
            _fill_costs(costs, odds, math.exp(levels[cell]), 2 * n_points - 1)
            for at in range(windows[cell, 0], windows[cell, 1], WIDTH):
                overall += read(sums, cell, at - windows[cell, 0]) * load(costs, at, WIDTH)
        for at in range(0, n_points, 2 * WIDTH):
            left, right = floats(0.0), floats(0.0)
            for h in range(spans[partner, 0], spans[partner, 1]):
                weight = rows[partner, np.uint64(WIDTH + h)]
                left += weight * load(costs, at + h, WIDTH)
                right += weight * load(costs, at + h + WIDTH, WIDTH)
            write(fields, own, at, read(fields, own, at) + left)
            write(fields, own, at + WIDTH, read(fields, own, at + WIDTH) + right)
        for g in range(n_points if self_loops and own == partner else 0):
            fields[own, g] += costs[2 * g]
    return total(overall), fields


@inner
def _fill_costs(costs: np.ndarray, odds: np.ndarray, scale: float, count: int) -> None:
    """ln(1 + scale × odds), with what rounding takes from the sum put back."""
    for at in range(0, count, WIDTH):
        scaled = scale * load(odds, at, WIDTH)
        rounded = 1.0 + scaled
        store(costs, at, log(rounded) + (scaled - (rounded - 1.0)) / rounded)

"""The E step of EM: share each point among a mixture's components, and sum what each receives.

Points go a tile at a time, one in each lane of a vector, so their shares stay in the nearest cache.
"""

from functools import cache

import numpy as np

from occam_core.features.lanes import Lanes, aligned_empty, less, load, repeat, select, store, total
from occam_core.kernel import kernel

_TILE = 64
# A share is at least e to this times the largest, so that no component is left with nothing.
_LEAST_LOG_SHARE = -50.0

upper_triangle = cache(np.triu_indices)


def moments_of(points: np.ndarray) -> np.ndarray:
    """1, each x_i and each x_i x_j: a log Gaussian is linear in them.

    `points` are (point, axis) or (half, point, axis), and the result is (half, tile, moment,
    point). Zeros fill the last tile, and add nothing to any sum.
    """
    n_points, n_axes = points.shape[-2:]
    points = points.reshape(-1, n_points, n_axes)
    padded = np.zeros((1 + n_axes, len(points), -(-n_points // _TILE) * _TILE))
    padded[0, :, :n_points], padded[1:, :, :n_points] = 1, np.moveaxis(points, -1, 0)
    tiles = padded.reshape(1 + n_axes, len(points), -1, _TILE)
    rows, columns = upper_triangle(1 + n_axes)
    moments = aligned_empty(tiles[0].size * len(rows)).reshape(*tiles.shape[1:3], -1, _TILE)
    for moment, (row, column) in enumerate(zip(rows, columns, strict=True)):
        np.multiply(tiles[row], tiles[column], moments[:, :, moment])
    return moments


def share_out(
    coefficients: np.ndarray, moments: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`coefficients` (half, start, component, moment) give each component's log weighted density.

    Returns
    -------
    sums
        Of the moments, weighted by each component's shares; shaped like `coefficients`.
    tops, totals
        As (half, start, point): the mixture's density is `totals` × exp(`tops`).
    """
    sums, shares = np.zeros(coefficients.shape), aligned_empty(coefficients.shape[2] * _TILE)
    tops, totals = np.empty((2, *coefficients.shape[:2], moments.shape[1] * _TILE))
    _share_out(coefficients, moments, shares, sums, tops, totals)
    return sums, tops, totals


@kernel
def _share_out(
    coefficients: np.ndarray,
    moments: np.ndarray,
    shares: np.ndarray,
    sums: np.ndarray,
    tops: np.ndarray,
    totals: np.ndarray,
) -> None:
    """O(mixtures × components × moments × points)."""
    n_halves, n_starts, n_components, n_moments = coefficients.shape
    zero, least = repeat(0.0, _TILE), repeat(_LEAST_LOG_SHARE, _TILE)
    for half in range(n_halves):
        for tile in range(moments.shape[1]):
            own = moments[half % len(moments), tile]
            for start in range(n_starts):
                top, whole = repeat(-np.inf, _TILE), zero
                for part in range(n_components):
                    log = zero
                    for moment in range(n_moments):
                        factor = repeat(coefficients[half, start, part, moment], _TILE)
                        log = log + factor * load(own, moment * _TILE, _TILE)
                    store(shares, part * _TILE, log)
                    top = select(less(top, log), log, top)
                for part in range(n_components):
                    log = load(shares, part * _TILE, _TILE) - top
                    share = _exp(select(less(log, least), least, log))
                    store(shares, part * _TILE, share)
                    whole = whole + share
                scale = repeat(1.0, _TILE) / whole
                for part in range(n_components):
                    share = load(shares, part * _TILE, _TILE) * scale
                    for moment in range(n_moments):
                        weighted = share * load(own, moment * _TILE, _TILE)
                        sums[half, start, part, moment] += total(weighted)
                store(tops[half, start], tile * _TILE, top)
                store(totals[half, start], tile * _TILE, whole)


@kernel
def _exp(x: Lanes) -> Lanes:
    """From −50 to 0, to 12 figures: the [6/6] Padé approximant at x / 64, squared six times."""
    small = x * repeat(1 / 64, _TILE)
    square = small * small
    even = (square + repeat(840.0, _TILE)) * square + repeat(75_600.0, _TILE)
    even = even * square + repeat(665_280.0, _TILE)
    odd = (repeat(42.0, _TILE) * square + repeat(10_080.0, _TILE)) * square
    odd = (odd + repeat(332_640.0, _TILE)) * small
    power = (even + odd) / (even - odd)
    for _ in range(6):
        power = power * power
    return power

"""Count the negative eigenvalues of shift·I + D ∓ rA by Lanczos iteration, in linear memory.

Lanczos sees a repeated eigenvalue only once. Scaling rows and columns by random weights parts such
eigenvalues and, by Sylvester's law of inertia, changes no sign. The vectors are not kept
orthogonal, so converged values come back as copies; these are recognised afterwards, in the manner
of Cullum and Willoughby (1985).
"""

import math

import numpy as np

from occam_core.features.lanes import (
    aligned_zeros,
    less,
    load,
    padded,
    repeat,
    select,
    store,
    total,
)
from occam_core.features.products import Woven, sum_neighbours
from occam_core.kernel import inner, kernel, signed
from occam_core.streams import open_stream, uniform

UNKNOWN = -1

# Vectors hold both signs side by side, so that one pass over the edges serves both.
_NODES = 4
_WIDTH = 2 * _NODES
_SIGNS = np.array([-1.0, 1.0])
_MINUS_LANES = 0b01010101
_SHIFTS = 32
_JITTER = 0.1
# An eigenvector with less of the start vector than this, in units of its expected share 1 / n, may
# be missed; the chance of so little is its square root.
_LEAST_WEIGHT = 1e-14
_OFF_AXIS = 1e-14
_RESIDUAL = 1e-6
_SAME_VALUE = 1e-8
_FORECAST_STEP = 16


@kernel
def count_by_lanczos(
    matrix: Woven,
    own_terms: np.ndarray,
    r: float,
    patience: float,
    limit: float,
    counts: np.ndarray,
) -> None:
    """Fill in those `counts`, for the minus and the plus sign, that are `UNKNOWN`.

    `matrix` is A, woven two floats wide, and `own_terms` is the diagonal. A sign is given up once
    it is forecast to need over `patience` steps, or has taken `limit`.
    """
    n = len(own_terms)
    size = 2 * padded(n + 1, _NODES)
    own, scales, work = aligned_zeros(size), aligned_zeros(size), aligned_zeros(2 * size)
    old, now = aligned_zeros(size), aligned_zeros(size)
    stream, squares = open_stream(signed(0), signed(0), signed(0)), 0.0
    for node in range(n):
        weight, start = 1 + _JITTER * (uniform(stream) - 0.5), uniform(stream) - 0.5
        store(own, 2 * node, repeat(weight**2, 2))
        store(scales, 2 * node, repeat(weight * math.sqrt(r / own_terms[node]), 2))
        store(now, 2 * node, repeat(start, 2))
        squares += start**2
    along, norm = np.empty(2), np.empty(2)
    norm[0] = norm[1] = math.sqrt(squares)

    # For each sign: the tridiagonal matrix; and at 0, the last two orthogonal polynomials and the
    # sum of the squares of all, whose reciprocal bounds the weight of an eigenvalue not yet seen.
    diagonal, beside = np.empty((2, 256)), np.empty((2, 256))
    previous, latest, power = np.zeros(2), np.empty(2), np.empty(2)
    wanted, next_look, earlier = np.empty(2, np.int64), np.zeros(2, np.int64), np.zeros(2)
    for sign in range(2):
        latest[sign], power[sign], wanted[sign] = 1.0, 1.0, counts[sign] == UNKNOWN
    steps = 0
    while (wanted[0] or wanted[1]) and steps < limit:
        _step(matrix, own, scales, old, now, work, along, norm)
        old, now = now, old
        if steps == diagonal.shape[1]:
            diagonal, beside = _doubled(diagonal), _doubled(beside)
        for sign in range(2):
            diagonal[sign, steps], beside[sign, steps] = along[sign], norm[sign]
            if power[sign] * _LEAST_WEIGHT < n:
                behind = beside[sign, steps - 1] * previous[sign] if steps else 0.0
                value = -(along[sign] * latest[sign] + behind) / norm[sign]
                previous[sign], latest[sign] = latest[sign], value
                power[sign] += value**2
                # About n / power eigenvalues near 0 are still blurred into one. The forecast holds
                # level if 0 lies among many, and falls fast if it lies beside them.
                forecast = steps * n / power[sign]
                if steps == _FORECAST_STEP // 2:
                    earlier[sign] = forecast
                elif steps == _FORECAST_STEP and forecast > max(patience, earlier[sign] / 2):
                    wanted[sign] = False
            elif wanted[sign] and steps >= next_look[sign]:
                counts[sign] = _settled_count(diagonal[sign], beside[sign], steps + 1, n)
                wanted[sign] = counts[sign] == UNKNOWN
                next_look[sign] = steps + 8 + steps // 8
        steps += 1


@inner
def _step(
    matrix: Woven,
    own: np.ndarray,
    scales: np.ndarray,
    old: np.ndarray,
    now: np.ndarray,
    work: np.ndarray,
    along: np.ndarray,
    norm: np.ndarray,
) -> None:
    """One step with the matrix own ∓ scales · A · scales. O(n + m).

    `now` is divided by its `norm`. The next vector replaces `old`, and the tridiagonal matrix's new
    entries go to `along` and `norm`.
    """
    size, zero = len(now), repeat(0.0, _WIDTH)
    scaled, around = work[:size], work[size:]
    norms, signs = repeat(load(norm, 0, 2), _NODES), repeat(load(_SIGNS, 0, 2), _NODES)
    inverse = repeat(1.0, _WIDTH) / norms
    for at in range(0, size, _WIDTH):
        unit = load(now, at, _WIDTH) * inverse
        store(now, at, unit)
        store(scaled, at, unit * load(scales, at, _WIDTH))
    sum_neighbours(matrix, scaled, around, 2)
    products = squares = zero
    for at in range(0, size, _WIDTH):
        unit = load(now, at, _WIDTH)
        pull = signs * load(scales, at, _WIDTH) * load(around, at, _WIDTH)
        rest = load(own, at, _WIDTH) * unit + pull - norms * load(old, at, _WIDTH)
        store(old, at, rest)
        products = products + rest * unit
    for sign in range(2):
        along[sign] = total(select(_MINUS_LANES << sign, products, zero))
    alongs = repeat(load(along, 0, 2), _NODES)
    for at in range(0, size, _WIDTH):
        rest = load(old, at, _WIDTH) - alongs * load(now, at, _WIDTH)
        store(old, at, rest)
        squares = squares + rest * rest
    for sign in range(2):
        norm[sign] = max(math.sqrt(total(select(_MINUS_LANES << sign, squares, zero))), 1e-100)


@inner
def _doubled(rows: np.ndarray) -> np.ndarray:
    longer = np.empty((2, 2 * rows.shape[1]))
    for column in range(rows.shape[1]):
        longer[0, column], longer[1, column] = rows[0, column], rows[1, column]
    return longer


@inner
def _settled_count(diagonal: np.ndarray, beside: np.ndarray, steps: int, n: int) -> int:
    """The number of distinct, true negative eigenvalues found, once all have converged."""
    pivot, negative, lowest = 1.0, 0, 0.0
    for row in range(steps):
        above = beside[row - 1] if row else 0.0
        pivot = diagonal[row] - above**2 / pivot
        negative += pivot < 0
        lowest = min(lowest, diagonal[row] - above - beside[row])
    # From the value nearest 0, which is the last to converge, downward.
    values = np.empty(negative + 2 * _SHIFTS)
    count = known = 0
    for rank in range(negative):
        if known <= min(rank + 1, negative - 1):
            _bisect(diagonal, beside, steps, lowest, negative - 1 - known, values[known:])
            known += _SHIFTS
        value = values[rank]
        over = values[rank - 1] - value if rank > 0 else max(-value, _SAME_VALUE)
        under = value - values[rank + 1] if rank + 1 < negative else 1.0
        if over < _SAME_VALUE:
            continue
        if under < _SAME_VALUE:
            count += 1
            continue
        first, last = _end_weights(diagonal, beside, steps, value)
        if last * beside[steps - 1] ** 2 < _RESIDUAL**2:
            count += 1
        # A copy on its way has no weight of its own, only what spills from the values beside it.
        elif first > _LEAST_WEIGHT / n + (2 * _OFF_AXIS / min(over, under)) ** 2:
            return UNKNOWN
    return count


@inner
def _bisect(
    diagonal: np.ndarray, beside: np.ndarray, steps: int, lowest: float, rank: int, out: np.ndarray
) -> None:
    """The negative eigenvalues of ranks `rank`, `rank` − 1, …, one a lane, by Sturm counts."""
    for lane in range(_SHIFTS):
        out[lane] = rank - lane + 0.5
    ranks, zero, one = load(out, 0, _SHIFTS), repeat(0.0, _SHIFTS), repeat(1.0, _SHIFTS)
    low, high = repeat(lowest, _SHIFTS), zero
    for _ in range(int(math.log2(1 - lowest * 1e15)) + 1):
        middle = (low + high) * repeat(0.5, _SHIFTS)
        pull = below = zero
        for row in range(steps):
            pivot = repeat(diagonal[row], _SHIFTS) - middle - pull
            pull = repeat(beside[row] ** 2, _SHIFTS) / pivot
            below = select(less(pivot, zero), below + one, below)
        passed = less(ranks, below)
        low, high = select(passed, low, middle), select(passed, middle, high)
    store(out, 0, high)


@inner
def _end_weights(
    diagonal: np.ndarray, beside: np.ndarray, steps: int, value: float
) -> tuple[float, float]:
    """The squared first and last entries of an eigenvector, as residues of the resolvent.

    A continued fraction just off the real axis is stable where the three-term recurrence is not.
    """
    point = complex(value, _OFF_AXIS)
    first, last = 1 / (diagonal[steps - 1] - point), 1 / (diagonal[0] - point)
    for row in range(1, steps):
        back = steps - 1 - row
        first = 1 / (diagonal[back] - point - beside[back] ** 2 * first)
        last = 1 / (diagonal[row] - point - beside[row - 1] ** 2 * last)
    return point.imag * first.imag, point.imag * last.imag

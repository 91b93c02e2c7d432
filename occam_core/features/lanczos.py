"""Count the negative eigenvalues of shift·I + D ∓ rA by Lanczos iteration, in linear memory.

Lanczos sees a repeated eigenvalue only once. Scaling rows and columns by random weights parts such
eigenvalues and, by Sylvester's law of inertia, changes no sign. The vectors are not kept
orthogonal, so converged values come back as copies; these are recognised afterwards, in the manner
of Cullum and Willoughby (1985).
"""

import math

import numpy as np

from occam_core.features.lanes import aligned_zeros, less, load, padded, repeat, select, store
from occam_core.features.structure import degree, sum_neighbours
from occam_core.kernel import kernel
from occam_core.streams import open_stream, uniform

# Vectors hold both signs side by side, so that one pass over the edges serves both.
_NODES = 4
_WIDTH = 2 * _NODES
_SHIFTS = 16
_JITTER = 0.1
# Weights are shares of the start vector, in units of an eigenvector's expected share, 1 / n.
_OVERLOOKED_WEIGHT = 1e-5
_SPURIOUS_WEIGHT = 1e-10
_RESIDUAL = 1e-6
_SAME_VALUE = 1e-8
_FIRST_GUESS = 24


@kernel
def count_by_lanczos(
    ptr: np.ndarray, indices: np.ndarray, r: float, shift: float, limit: float
) -> tuple[int, int]:
    """The counts for the minus and the plus sign, or −1 if they would take over `limit` steps.

    The nodes must be in order of degree.
    """
    n = len(ptr) - 1
    size = 2 * padded(n, _NODES)
    scales, own = aligned_zeros(size), aligned_zeros(size)
    old, now = aligned_zeros(size), aligned_zeros(size)
    scaled, around = aligned_zeros(size), aligned_zeros(size)
    stream, squares = open_stream(np.int64(0), np.int64(0), np.int64(0)), 0.0
    for node in range(n):
        weight, start = 1 + _JITTER * (uniform(stream) - 0.5), uniform(stream) - 0.5
        store(own, 2 * node, repeat(weight**2, 2))
        store(scales, 2 * node, repeat(weight * math.sqrt(r / (shift + degree(ptr, node))), 2))
        store(now, 2 * node, repeat(start, 2))
        squares += start**2
    pair = np.empty(_WIDTH)
    for lane in range(_WIDTH):
        pair[lane] = 1.0 if lane % 2 else -1.0
    signs, zero = load(pair, 0, _WIDTH), repeat(0.0, _WIDTH)
    norm = repeat(math.sqrt(squares), _WIDTH)

    # For each sign: the tridiagonal matrix; and at 0, the last two orthogonal polynomials and the
    # sum of the squares of all, whose reciprocal bounds the weight of an eigenvalue not yet seen.
    diagonal, beside = np.empty((2, 256)), np.empty((2, 256))
    polynomials, counts, looks = np.zeros((2, 3)), np.zeros(2, np.int64), np.zeros(2, np.int64)
    for sign in range(2):
        polynomials[sign, 1] = polynomials[sign, 2] = 1.0
        counts[sign] = -1
    steps = 0
    while counts[0] < 0 or counts[1] < 0:
        inverse = repeat(1.0, _WIDTH) / norm
        for at in range(0, size, _WIDTH):
            unit = load(now, at, _WIDTH) * inverse
            store(now, at, unit)
            store(scaled, at, unit * load(scales, at, _WIDTH))
        sum_neighbours(ptr, indices, scaled, around, 2)
        sums = zero
        for at in range(0, size, _WIDTH):
            unit = load(now, at, _WIDTH)
            pull = signs * load(scales, at, _WIDTH) * load(around, at, _WIDTH)
            rest = load(own, at, _WIDTH) * unit + pull - norm * load(old, at, _WIDTH)
            store(old, at, rest)
            sums = sums + rest * unit
        store(pair, 0, sums)
        along = load(pair, 0, 2) + load(pair, 2, 2) + load(pair, 4, 2) + load(pair, 6, 2)
        sums = zero
        for at in range(0, size, _WIDTH):
            rest = load(old, at, _WIDTH) - repeat(along, _NODES) * load(now, at, _WIDTH)
            store(old, at, rest)
            sums = sums + rest * rest
        store(pair, 0, sums)
        store(pair, 0, load(pair, 0, 2) + load(pair, 2, 2) + load(pair, 4, 2) + load(pair, 6, 2))
        store(pair, 2, along)
        old, now = now, old

        if steps == diagonal.shape[1]:
            diagonal, beside = _doubled(diagonal), _doubled(beside)
        for sign in range(2):
            pair[sign] = max(math.sqrt(pair[sign]), 1e-100)
            diagonal[sign, steps], beside[sign, steps] = pair[2 + sign], pair[sign]
            if polynomials[sign, 2] * _OVERLOOKED_WEIGHT < n:
                behind = beside[sign, steps - 1] * polynomials[sign, 0] if steps else 0.0
                value = -(pair[2 + sign] * polynomials[sign, 1] + behind) / pair[sign]
                polynomials[sign, 0], polynomials[sign, 1] = polynomials[sign, 1], value
                polynomials[sign, 2] += value**2
            elif counts[sign] < 0 and steps >= looks[sign]:
                counts[sign] = _settled_count(diagonal[sign], beside[sign], steps + 1, n)
                looks[sign] = steps + 8 + steps // 8
        norm = repeat(load(pair, 0, 2), _NODES)
        steps += 1
        # While 0 lies among crowded eigenvalues, this many share one step's power to resolve them.
        crowding = n / min(polynomials[0, 2], polynomials[1, 2]) if steps >= _FIRST_GUESS else 1.0
        if steps * max(crowding, 1.0) > limit:
            return -1, -1
    return counts[0], counts[1]


@kernel
def _doubled(rows: np.ndarray) -> np.ndarray:
    longer = np.empty((2, 2 * rows.shape[1]))
    for column in range(rows.shape[1]):
        longer[0, column], longer[1, column] = rows[0, column], rows[1, column]
    return longer


@kernel
def _settled_count(diagonal: np.ndarray, beside: np.ndarray, steps: int, n: int) -> int:
    """The number of distinct, true negative eigenvalues found; −1 while one has not converged."""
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
        if rank > 0 and values[rank - 1] - value < _SAME_VALUE:
            continue
        if rank + 1 < negative and value - values[rank + 1] < _SAME_VALUE:
            count += 1
            continue
        first, last = _end_weights(diagonal, beside, steps, value)
        if last * beside[steps - 1] ** 2 < _RESIDUAL**2:
            count += 1
        elif first * n > _SPURIOUS_WEIGHT:
            return -1
    return count


@kernel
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


@kernel
def _end_weights(
    diagonal: np.ndarray, beside: np.ndarray, steps: int, value: float
) -> tuple[float, float]:
    """The squared first and last entries of an eigenvector, as residues of the resolvent.

    A continued fraction just off the real axis is stable where the three-term recurrence is not.
    """
    point = complex(value, 1e-14)
    first, last = 1 / (diagonal[steps - 1] - point), 1 / (diagonal[0] - point)
    for row in range(1, steps):
        back = steps - 1 - row
        first = 1 / (diagonal[back] - point - beside[back] ** 2 * first)
        last = 1 / (diagonal[row] - point - beside[row - 1] ** 2 * last)
    return point.imag * first.imag, point.imag * last.imag

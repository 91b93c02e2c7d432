"""Eigenvector centrality, on the largest component."""

import math
from collections.abc import Collection

import numpy as np

from occam_core.batch import Batch
from occam_core.features.lanes import aligned_empty, load, padded, repeat, store, total
from occam_core.features.products import Woven, sum_neighbours, weave, weaving_order
from occam_core.features.structure import (
    all_nodes,
    components,
    degree,
)
from occam_core.kernel import inline, inner, kernel, signed

_WIDTH = 8
_RESIDUAL = 1e-10
_MOST_STORED = 128
_STORED_NUMBERS = 8_000_000


def eigenvector_centralization(batch: Batch, names: Collection[str]) -> dict[str, np.ndarray]:
    """Σ (1 − xᵢ) / (k − 2) over the k nodes of the largest component, with the largest x at 1."""
    values = _eigenvectors(batch.indptr, batch.indices)[0]
    return {"eigenvector_centralization": values.round(13)}


def node_eigenvector(batch: Batch) -> np.ndarray:
    """Each node's centrality: 1 for the most central, and 0 outside the largest component."""
    return _eigenvectors(batch.indptr, batch.indices)[1]


@kernel
def _eigenvectors(indptr: np.ndarray, indices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of several largest components, the most centralized counts, so that numbering does not."""
    n = indptr.shape[1] - 1
    index, centralities = np.zeros(len(indptr)), np.zeros((len(indptr), n))
    nodes, numbers = all_nodes(indptr[0]), np.zeros(n, np.uint32)
    stored = max(2, min(_MOST_STORED, _STORED_NUMBERS // n))
    basis = aligned_empty((stored + 3) * padded(n + 1, _WIDTH))
    for g in range(len(indptr)):
        order, starts = components(indptr[g], indices, nodes)
        size = 0
        for part in range(len(starts) - 1):
            size = max(size, signed(starts[part + 1] - starts[part]))
        chosen = nodes[:0]
        for part in range(len(starts) - 1):
            members = order[starts[part] : starts[part + 1]]
            if len(members) < max(size, 2):
                continue
            members = weaving_order(indptr[g], members, numbers)
            matrix = weave(indptr[g], indices, members, signed(1), numbers)
            vector = _leading_eigenvector(matrix, indptr[g], members, basis, stored)
            top = shortfall = 0.0
            for member in range(size):
                top = max(top, vector[member])
            for member in range(size):
                vector[member] = max(vector[member] / top, 0.0)
                shortfall += (1 - vector[member]) / max(size - 2, 1)
            if len(chosen) == 0 or shortfall > index[g]:
                for node in chosen:
                    centralities[g, node] = 0.0
                for member in range(size):
                    centralities[g, members[member]] = vector[member]
                index[g], chosen = shortfall, members
    return index, centralities


@inline
def _row(step: int, stored: int) -> int:
    return step if step < stored else stored + (step - stored) % 3


@inner
def _leading_eigenvector(
    matrix: Woven, ptr: np.ndarray, members: np.ndarray, basis: np.ndarray, stored: int
) -> np.ndarray:
    """Lanczos iteration from the vector of degrees, on a connected graph. O(steps × m).

    The first `stored` Lanczos vectors are kept. Long, thin graphs need more, and those are made a
    second time once their weights are known, so that memory stays linear.
    """
    n = len(members)
    stride = padded(n + 1, _WIDTH)
    # Exact arithmetic would end within n steps; rounding can delay that a few times over.
    limit = 10 * n + 50
    diagonal, beside, weights = np.empty(limit), np.empty(limit), np.empty(limit)
    squares = 0
    for node in members:
        squares += degree(ptr, node) ** 2
    scale = 1 / math.sqrt(squares)
    for row in range(stride):
        basis[row] = degree(ptr, members[row]) * scale if row < n else 0.0
    # On a small graph, a look at the residual costs as much as many steps.
    steps, check, coupling = signed(0), 8 + min(10, 1000 // len(matrix.words)), 0.0
    while True:
        diagonal[steps], coupling = _lanczos_step(matrix, basis, stride, steps, stored, coupling)
        beside[steps] = coupling
        steps += 1
        if steps in (check, n, limit) or coupling < 1e-6:
            residual = _leading_ritz_vector(diagonal, beside, steps, weights)
            if residual < _RESIDUAL or steps == limit:
                break
            # Convergence is about geometric, so the rate so far says when to look again.
            more = steps * (math.log(_RESIDUAL) / math.log(min(residual, 0.1)) - 1)
            check = steps + 1 + int(min(more, 12 + steps / 4))
    vector = np.zeros(stride)
    for step in range(steps):
        if step >= stored:
            _lanczos_step(matrix, basis, stride, step - 1, stored, beside[step - 2])
        weight, start = repeat(weights[step], _WIDTH), _row(step, stored) * stride
        for at in range(0, stride, _WIDTH):
            store(vector, at, load(vector, at, _WIDTH) + weight * load(basis, start + at, _WIDTH))
    return vector


@inner
def _lanczos_step(
    matrix: Woven, basis: np.ndarray, stride: int, step: int, stored: int, coupling: float
) -> tuple[float, float]:
    """Make vector `step + 1`, and return the tridiagonal matrix's two new entries."""
    old = _row(max(step - 1, 0), stored) * stride
    now, new = _row(step, stored) * stride, _row(step + 1, stored) * stride
    current, following = basis[now : now + stride], basis[new : new + stride]
    store(following, stride - _WIDTH, repeat(0.0, _WIDTH))
    sum_neighbours(matrix, current, following, 1)
    products = squares = repeat(0.0, _WIDTH)
    for at in range(0, stride, _WIDTH):
        rest = load(following, at, _WIDTH) - repeat(coupling, _WIDTH) * load(
            basis, old + at, _WIDTH
        )
        store(following, at, rest)
        products = products + rest * load(current, at, _WIDTH)
    along = total(products)
    for at in range(0, stride, _WIDTH):
        rest = load(following, at, _WIDTH) - repeat(along, _WIDTH) * load(current, at, _WIDTH)
        store(following, at, rest)
        squares = squares + rest * rest
    norm = math.sqrt(total(squares))
    scale = repeat(1 / max(norm, 1e-100), _WIDTH)
    for at in range(0, stride, _WIDTH):
        store(following, at, load(following, at, _WIDTH) * scale)
    return along, norm


@inner
def _leading_ritz_vector(
    diagonal: np.ndarray, beside: np.ndarray, steps: int, weights: np.ndarray
) -> float:
    """Put the tridiagonal matrix's leading eigenvector in `weights`; return the relative residual.

    Laguerre's iteration falls to the largest eigenvalue from Gershgorin's bound. The pivots of the
    factorisation from the last row up, all positive there, give the ratios of the entries.
    """
    value = 0.0
    for row in range(steps):
        value = max(value, diagonal[row] + beside[row] + (beside[row - 1] if row else 0.0))
    value *= 1 + 1e-12
    for _ in range(200):
        # `slope` and `bend` are a pivot's first two derivatives in `value`, over the pivot.
        inverse = slope = bend = first = second = 0.0
        for row in range(steps - 1, -1, -1):
            pull = beside[row] ** 2 * inverse
            pivot = value - diagonal[row] - pull
            if pivot <= 0:
                first = math.inf
                break
            inverse = weights[row] = 1 / pivot
            slope, bend = (1 + pull * slope) * inverse, pull * (bend - 2 * slope**2) * inverse
            first += slope
            second += slope**2 - bend
        if first == math.inf:
            break
        fall = steps / (first + math.sqrt(max((steps - 1) * (steps * second - first**2), 0.0)))
        if fall < 1e-15 * value:
            break
        value -= fall
    weights[0] = squares = 1.0
    for row in range(1, steps):
        weights[row] *= weights[row - 1] * beside[row - 1]
        squares += weights[row] ** 2
    return beside[steps - 1] * weights[steps - 1] / (value * math.sqrt(squares))

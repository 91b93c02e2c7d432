"""The rank-2 model's particles, each a (logit R, θ) for every block, annealed from the prior."""

import math

import numpy as np

from occam_core.evidence.integrate import pick_evenly
from occam_core.evidence.vectors import WIDTH, floats, keep, lane_of, larger, log, read, smaller
from occam_core.features.lanes import select, total
from occam_core.kernel import borrowing, inner, kernel
from occam_core.streams import uniform

ARC = math.pi / 2


@kernel
def anneal(
    edges: np.ndarray,
    absent: np.ndarray,
    a: float,
    b: float,
    points: np.ndarray,
    heats: np.ndarray,
    offsets: np.ndarray,
    stream: np.ndarray,
) -> tuple[float, np.ndarray]:
    """The log evidence and the last particles, by moving, weighing and resampling at each heat.

    The rows of `edges` and `absent` fill whole lanes. `offsets` are the resamplings' uniforms.
    """
    n_particles, _, n_blocks = points.shape
    spare, log_value = np.empty(points.shape), 0.0
    widths, taken = np.ones((2, n_blocks)), np.zeros((2, n_blocks))
    fits, places = np.zeros(n_particles), np.zeros((2, edges.shape[1]))
    parts = np.zeros((n_blocks, 4))
    for step in range(len(offsets)):
        top, whole = -np.inf, 0.0
        for particle in range(n_particles):
            point = points[particle]
            fit = _move(
                edges, absent, a, b, heats[step], point, places, parts, widths, taken, stream
            )
            fits[particle] = (heats[step + 1] - heats[step]) * fit
            top = max(top, fits[particle])
        for particle in range(n_particles):
            fits[particle] = math.exp(fits[particle] - top)
            whole += fits[particle]
        log_value += top + math.log(whole / n_particles)
        picks = pick_evenly(fits, n_particles, offsets[step])
        for axis in range(2):
            for k in range(n_blocks):
                widths[axis, k] *= math.exp(0.7 * (taken[axis, k] / n_particles - 0.4))
                taken[axis, k] = 0.0
                for particle in range(n_particles):
                    spare[particle, axis, k] = points[picks[particle], axis, k]
        points, spare = spare, points
    return log_value, points


@borrowing
def _move(
    edges: np.ndarray,
    absent: np.ndarray,
    a: float,
    b: float,
    heat: float,
    point: np.ndarray,
    places: np.ndarray,
    parts: np.ndarray,
    widths: np.ndarray,
    taken: np.ndarray,
    stream: np.ndarray,
) -> float:
    """A Metropolis sweep of one particle, and its log likelihood. O(K²).

    `places` gets the blocks' places in the plane, and `parts` their √R, log prior, cos θ and sin θ.
    """
    n_blocks, low, high = len(parts), ARC, 0.0
    for k in range(n_blocks):
        low, high = min(low, point[1, k]), max(high, point[1, k])
    turn = uniform(stream) * (ARC - high + low) - low
    for k in range(n_blocks):
        point[1, k] += turn
        parts[k, 0], parts[k, 1] = _radius(point[0, k], a, b)
        parts[k, 2], parts[k, 3] = math.cos(point[1, k]), math.sin(point[1, k])
        places[0, k], places[1, k] = parts[k, 0] * parts[k, 2], parts[k, 0] * parts[k, 3]
    whole = 0.0
    for k in range(n_blocks):
        root, prior, cosine, sine = parts[k, 0], parts[k, 1], parts[k, 2], parts[k, 3]
        fit, share = _block_fit(edges, absent, places, k, root * cosine, root * sine)
        value = point[0, k] + widths[0, k] * (2 * uniform(stream) - 1)
        new_root, new_prior = _radius(value, a, b)
        trial, new_share = _block_fit(edges, absent, places, k, new_root * cosine, new_root * sine)
        if math.log(uniform(stream)) < heat * (trial - fit) + new_prior - prior:
            point[0, k], root, fit, share = value, new_root, trial, new_share
            taken[0, k] += 1
        value = point[1, k] + widths[1, k] * (2 * uniform(stream) - 1)
        if 0 < value < ARC:
            x, y = math.cos(value), math.sin(value)
            trial, new_share = _block_fit(edges, absent, places, k, root * x, root * y)
            if math.log(uniform(stream)) < heat * (trial - fit):
                point[1, k], cosine, sine, share = value, x, y, new_share
                taken[1, k] += 1
        places[0, k], places[1, k] = root * cosine, root * sine
        whole += share
    return whole


@inner
def _radius(logit: float, a: float, b: float) -> tuple[float, float]:
    """√R, and the log prior density of logit R."""
    own = 1 / (1 + math.exp(-logit))
    return math.sqrt(own), (a + b) * math.log(own) - b * logit


@borrowing
def _block_fit(
    edges: np.ndarray, absent: np.ndarray, places: np.ndarray, k: int, x: float, y: float
) -> tuple[float, float]:
    """The log likelihood of block k's pairs were it at (x, y), and of those with blocks up to k."""
    every, earlier = floats(0.0), floats(0.0)
    for at in range(0, edges.shape[1], WIDTH):
        chance = x * read(places, 0, at) + y * read(places, 1, at)
        chance = select(lane_of(k, at), floats(x * x + y * y), chance)
        chance = smaller(larger(chance, 1e-300), 1 - 1e-16)
        terms = read(edges, k, at) * log(chance) + read(absent, k, at) * log(1.0 - chance)
        every, earlier = every + terms, earlier + keep(terms, k + 1 - at)
    return total(every), total(earlier)

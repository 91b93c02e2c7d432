"""The rank-2 block model: p = √(R_k R_l) cos(θ_k − θ_l), with θ ~ Uniform(0, π/2).

R is a block's own edge probability, and has Erdős–Rényi's prior. Two blocks need only quadrature.
More can lie along the arc in any order, and each order is a mode of its own, so a population of
particles is annealed from the prior (Del Moral, Doucet and Jasra, 2006).
"""

import math
from functools import partial

import numpy as np
from scipy.special import betaln, expit, log_expit

from occam_core.evidence.counts import BlockCounts
from occam_core.evidence.families.closed import log_likelihood
from occam_core.evidence.integrate import find_peak, log_sum, pool_repeats, quadrature, resample
from occam_core.evidence.problem import Chances, Fit, Kind, Problem
from occam_core.kernel import kernel
from occam_core.progress import Progress
from occam_core.streams import open_stream, uniform

_ARC = math.pi / 2
# Repeats that disagree by more than this may all have missed the best order of the blocks.
_TRUSTED_ERROR = 0.5


def fit_rank2(problem: Problem, labels: np.ndarray) -> Fit:
    counts = problem.counts(labels)
    log_evidence, error, points = (_two_blocks if counts.n_blocks == 2 else _anneal)(
        problem, counts
    )
    fit = max(
        log_likelihood(*counts.by_cell(), _chances(point)[counts.cells])
        for point in points[:: len(points) // 32]
    )
    kind: Kind = "estimate" if error < _TRUSTED_ERROR else "lower_bound"
    return Fit(log_evidence, error, kind, fit, partial(_draw, points))


def _two_blocks(problem: Problem, counts: BlockCounts) -> tuple[float, float, np.ndarray]:
    """Only the angle between the blocks matters, and its share of the arc is Beta(1, 2)."""
    (a, b), edges, absent = problem.prior, counts.edges, counts.pairs - counts.edges
    ups = np.array([*(a + edges.diagonal() + edges[0, 1] / 2), 1])
    downs = np.array([*(b + absent.diagonal()), 2])

    def log_density(points: np.ndarray) -> np.ndarray:
        logs = log_expit(points)
        rests = logs - points
        log_cosine = np.log(np.sin(_ARC * np.exp(rests[:, 2].clip(-600))))
        gap = -np.expm1((logs[:, 0] + logs[:, 1]) / 2 + log_cosine)
        between = edges[0, 1] * log_cosine + absent[0, 1] * np.log(gap + 1e-300)
        return logs @ ups + rests @ downs + between + math.log(2) - 2 * betaln(a, b)

    peak = find_peak(log_density, np.log(ups / (downs + absent[0, 1] * np.array([0.5, 0.5, 0]))))
    integral = quadrature(log_density, *peak, tolerance=0.5 if problem.rough else 0.01)
    points = np.zeros((len(integral.points), 2, 2))
    points[:, 0], points[:, 1, 1] = integral.points[:, :2], _ARC * expit(integral.points[:, 2])
    return integral.log_value, integral.error, points


def _anneal(problem: Problem, counts: BlockCounts) -> tuple[float, float, np.ndarray]:
    (a, b), n_blocks, n_pairs = problem.prior, counts.n_blocks, problem.totals[1]
    n_repeats, n_particles = (2, 16) if problem.rough else (8, min(max(256 // n_blocks, 16), 64))
    n_steps = round(math.log(2 + n_pairs) ** 2 * (0.5 if problem.rough else 1.5)) + 10
    heats = np.expm1(np.linspace(0, math.log1p(n_pairs), n_steps)) / n_pairs
    log_values, ends = np.zeros(n_repeats), []
    for repeat in range(n_repeats):
        problem.progress(Progress(repeat, n_repeats, "Annealing the rank-2 model"))
        random = np.random.default_rng([problem.seed, repeat, 3])
        own = random.beta(a, b, (n_particles, n_blocks)).clip(1e-15, 1 - 1e-15)
        points = np.stack([np.log(own / (1 - own)), random.uniform(0, _ARC, own.shape)], axis=1)
        stream, widths = open_stream(problem.seed, repeat, 3), np.ones((2, n_blocks))
        move = partial(_move, counts.edges, counts.pairs - counts.edges, a, b, widths, stream)
        for heat, rise in zip(heats[:-1], np.diff(heats), strict=True):
            weights = rise * move(points, heat)
            log_values[repeat] += log_sum(weights) - math.log(n_particles)
            points = points[resample(weights, n_particles, random.random())]
        ends.append(points)
    kept = resample(np.repeat(log_values, n_particles), n_repeats * n_particles)
    return *pool_repeats(log_values), np.concatenate(ends)[kept]


@kernel
def _block_fit(edges: np.ndarray, absent: np.ndarray, places: np.ndarray, k: int) -> float:
    """The log likelihood of block k's pairs, given every block's place in the plane."""
    total = 0.0
    for other in range(len(edges)):
        chance = places[k, 0] * places[other, 0] + places[k, 1] * places[other, 1]
        chance = min(max(chance, 1e-300), 1 - 1e-16)
        if edges[k, other] > 0:
            total += edges[k, other] * math.log(chance)
        total += absent[k, other] * math.log(1 - chance)
    return total


@kernel
def _place(point: np.ndarray, places: np.ndarray, k: int, a: float, b: float) -> float:
    """Set block k's place from its (logit R, θ), and return its log prior."""
    own = 1 / (1 + math.exp(-point[0, k]))
    places[k, 0] = math.sqrt(own) * math.cos(point[1, k])
    places[k, 1] = math.sqrt(own) * math.sin(point[1, k])
    return (a + b) * math.log(own) - b * point[0, k]


@kernel
def _move(
    edges: np.ndarray,
    absent: np.ndarray,
    a: float,
    b: float,
    widths: np.ndarray,
    stream: np.ndarray,
    points: np.ndarray,
    heat: float,
) -> np.ndarray:
    """A Metropolis sweep of each particle, and its log likelihood. Tunes `widths`. O(K²) each."""
    n_particles, _, n_blocks = points.shape
    fits, taken = np.zeros(n_particles), np.zeros((2, n_blocks))
    places, priors = np.empty((n_blocks, 2)), np.empty(n_blocks)
    for particle in range(n_particles):
        point, low, high = points[particle], _ARC, 0.0
        for k in range(n_blocks):
            low, high = min(low, point[1, k]), max(high, point[1, k])
        turn = uniform(stream) * (_ARC - high + low) - low
        for k in range(n_blocks):
            point[1, k] += turn
            priors[k] = _place(point, places, k, a, b)
        for k in range(n_blocks):
            fit = _block_fit(edges, absent, places, k)
            for axis in range(2):
                before, x, y = point[axis, k], places[k, 0], places[k, 1]
                point[axis, k] += widths[axis, k] * (2 * uniform(stream) - 1)
                if axis == 0 or 0 < point[1, k] < _ARC:
                    prior = _place(point, places, k, a, b)
                    trial = _block_fit(edges, absent, places, k)
                    if math.log(uniform(stream)) < heat * (trial - fit) + prior - priors[k]:
                        fit, priors[k] = trial, prior
                        taken[axis, k] += 1
                        continue
                point[axis, k], places[k, 0], places[k, 1] = before, x, y
        for k in range(n_blocks):
            fits[particle] += _block_fit(edges[: k + 1], absent, places, k)
    for axis in range(2):
        for k in range(n_blocks):
            widths[axis, k] *= math.exp(0.7 * (taken[axis, k] / n_particles - 0.4))
    return fits


def _chances(point: np.ndarray) -> np.ndarray:
    roots, angles = np.sqrt(expit(point[0])), point[1]
    return np.outer(roots, roots) * np.cos(angles[:, None] - angles)


def _draw(points: np.ndarray, random: np.random.Generator) -> Chances:
    return Chances(_chances(random.choice(points)))

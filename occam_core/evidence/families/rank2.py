"""The rank-2 block model: p = √(R_k R_l) cos(θ_k − θ_l), with θ ~ Uniform(0, π/2).

R is a block's own edge probability, and has Erdős–Rényi's prior. Two blocks need only quadrature.
More can lie along the arc in any order, and each order is a mode of its own, so a population of
particles is annealed from the prior (Del Moral, Doucet and Jasra, 2006).
"""

import math
from functools import partial

import numpy as np
from scipy.special import betaln, expit, log_expit, xlog1py, xlogy

from occam_core.evidence.counts import BlockCounts
from occam_core.evidence.families.particles import ARC, anneal
from occam_core.evidence.integrate import find_peak, pool_repeats, quadrature, resample
from occam_core.evidence.problem import Chances, Fit, Kind, Problem
from occam_core.evidence.vectors import WIDTH
from occam_core.progress import Progress
from occam_core.streams import open_stream

# Repeats that disagree by more than this may all have missed the best order of the blocks.
_TRUSTED_ERROR = 0.5


def fit_rank2(problem: Problem, labels: np.ndarray) -> Fit:
    counts = problem.counts(labels)
    log_evidence, error, points = (_two_blocks if counts.n_blocks == 2 else _anneal)(
        problem, counts
    )
    edges, pairs = counts.by_cell()
    chances = _chances(points[:: len(points) // 32])[:, counts.cells]
    fit = (xlogy(edges, chances) + xlog1py(pairs - edges, -chances)).sum(axis=1).max()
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
        log_cosine = np.log(np.sin(ARC * np.exp(rests[:, 2].clip(-600))))
        gap = -np.expm1((logs[:, 0] + logs[:, 1]) / 2 + log_cosine)
        between = edges[0, 1] * log_cosine + absent[0, 1] * np.log(gap + 1e-300)
        return logs @ ups + rests @ downs + between + math.log(2) - 2 * betaln(a, b)

    peak = find_peak(log_density, np.log(ups / (downs + absent[0, 1] * np.array([0.5, 0.5, 0]))))
    integral = quadrature(log_density, *peak, tolerance=0.5 if problem.rough else 0.01)
    points = np.zeros((len(integral.points), 2, 2))
    points[:, 0], points[:, 1, 1] = integral.points[:, :2], ARC * expit(integral.points[:, 2])
    return integral.log_value, integral.error, points


def _anneal(problem: Problem, counts: BlockCounts) -> tuple[float, float, np.ndarray]:
    (a, b), n_blocks, n_pairs = problem.prior, counts.n_blocks, problem.totals[1]
    n_repeats, n_particles = (2, 16) if problem.rough else (8, min(max(256 // n_blocks, 16), 64))
    n_steps = round(math.log(2 + n_pairs) ** 2 * (0.5 if problem.rough else 1.5)) + 10
    heats = np.expm1(np.linspace(0, math.log1p(n_pairs), n_steps)) / n_pairs
    edges, absent = np.zeros((2, n_blocks, -n_blocks % WIDTH + n_blocks))
    edges[:, :n_blocks], absent[:, :n_blocks] = counts.edges, counts.pairs - counts.edges
    log_values, ends = np.zeros(n_repeats), []
    for repeat in range(n_repeats):
        problem.progress(Progress(repeat, n_repeats, "Annealing the rank-2 model"))
        random = np.random.default_rng([problem.seed, repeat, 3])
        own = random.beta(a, b, (n_particles, n_blocks)).clip(1e-15, 1 - 1e-15)
        points = np.stack([np.log(own / (1 - own)), random.uniform(0, ARC, own.shape)], axis=1)
        stream, offsets = open_stream(problem.seed, repeat, 3), random.random(n_steps - 1)
        log_values[repeat], points = anneal(edges, absent, a, b, points, heats, offsets, stream)
        ends.append(points)
    kept = resample(np.repeat(log_values, n_particles), n_repeats * n_particles)
    return *pool_repeats(log_values), np.concatenate(ends)[kept]


def _chances(points: np.ndarray) -> np.ndarray:
    """The blocks' edge probabilities at a point, or at each of several."""
    roots, angles = np.sqrt(expit(points[..., 0, :, None])), points[..., 1, :, None]
    return roots * roots.mT * np.cos(angles - angles.mT)


def _draw(points: np.ndarray, random: np.random.Generator) -> Chances:
    return Chances(_chances(random.choice(points)))

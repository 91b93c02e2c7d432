"""An independent value of the evidence of `dc_sbm` and `rdpg`, by annealed importance sampling.

At each σ, Hamiltonian chains are annealed from the Laplace approximation to the posterior of every
node's effect (Neal, 2001), summing over all pairs. It shares no approximation with the product.
"""

import math
from collections.abc import Callable
from itertools import product

import numpy as np
from scipy import interpolate, optimize, stats
from scipy.special import betaln, expit, log_expit, logsumexp

from occam_core.evidence.matching import position_prior
from occam_core.evidence.problem import Problem
from occam_core.kernel import kernel

Target = Callable[[np.ndarray], tuple[float, np.ndarray]]


def annealed_evidence(
    problem: Problem, family: str, labels: np.ndarray, spreads: np.ndarray, n_steps: int = 200
) -> tuple[float, float]:
    """The log evidence and its error. The rising `spreads` must span the posterior of σ."""
    n_sides = problem.no_groups.max() + 1
    random = np.random.default_rng(0)
    found = np.array(
        [
            _anneal(*_target(problem, family, labels, np.array(each)), n_steps, random)
            for each in product(spreads, repeat=n_sides)
        ]
    )
    fine = np.linspace(0 if spreads[0] < 0.05 else spreads[0], spreads[-1], 801)
    fine, width = (fine[1:] + fine[:-1]) / 2, fine[1] - fine[0]

    def total(values: np.ndarray) -> float:
        values = values.reshape((len(spreads),) * n_sides)
        for _ in range(n_sides):
            terms = interpolate.CubicSpline(spreads, values)(fine).T + stats.halfnorm.logpdf(fine)
            values = logsumexp(terms, axis=-1) + math.log(width)
        return float(values)

    return total(found[:, 0]), float(np.std([total(random.normal(*found.T)) for _ in range(30)]))


def _target(
    problem: Problem, family: str, labels: np.ndarray, spreads: np.ndarray
) -> tuple[Target, int]:
    graph, counts, n = problem.graph, problem.counts(labels), problem.graph.n_nodes
    counted = np.triu(np.ones((n, n), bool), 0 if problem.self_loops else 1)
    if graph.sides is not None:
        counted &= graph.sides[:, None] != graph.sides
    counted[tuple(graph.unobserved.T)] = False
    tied = graph.to_sparse().toarray() > 0
    tied[graph.loops, graph.loops] = True
    i, j = np.nonzero(counted)
    pairs = np.column_stack([i, j, counts.numbers[labels[i], labels[j]], tied[i, j]])
    sigma, is_rdpg = spreads[problem.no_groups], family == "rdpg"
    a, b = position_prior(problem.prior) if is_rdpg else problem.prior

    def target(point: np.ndarray) -> tuple[float, np.ndarray]:
        noise, levels = point[:n], point[n:]
        if is_rdpg:
            value, slopes = _dot_product(pairs, expit(levels + sigma * noise))
            level_slopes = slopes.sum()
        else:
            value, slopes, level_slopes = _logistic(pairs, np.exp(sigma * noise), np.exp(levels))
        value += (a * log_expit(levels) + b * log_expit(-levels) - betaln(a, b)).sum()
        value -= noise @ noise / 2 + n * math.log(2 * math.pi) / 2
        return value, np.append(sigma * slopes - noise, level_slopes + a - (a + b) * expit(levels))

    return target, n + int(counts.cells.sum())


def _anneal(
    target: Target, size: int, n_steps: int, random: np.random.Generator, n_chains: int = 12
) -> tuple[float, float]:
    mode = optimize.minimize(
        lambda point: tuple(-part for part in target(point)),
        np.zeros(size),
        jac=True,
        method="L-BFGS-B",
    ).x
    slope = target(mode)[1]
    bend = np.array([slope - target(mode + 1e-5 * axis)[1] for axis in np.eye(size)]) / 1e-5
    root = np.linalg.cholesky(np.linalg.inv((bend + bend.T) / 2))

    def excess(z: np.ndarray) -> tuple[float, np.ndarray]:
        value, slope = target(mode + root @ z)
        return value + z @ z / 2, slope @ root + z

    weights = np.full(n_chains, np.log(root.diagonal()).sum() + size * math.log(2 * math.pi) / 2)
    for chain in range(n_chains):
        z = random.normal(size=size)
        value, slope = excess(z)
        for heat in np.arange(1, n_steps + 1) / n_steps:
            weights[chain] += value / n_steps
            # The normal part turns exactly, so only the excess limits the step.
            push, angle = random.normal(size=size), random.uniform(0.2, 0.6)
            y, q, new, force = z, push, value, slope
            for _ in range(3):
                q = q + angle / 2 * heat * force
                y, q = (
                    y * math.cos(angle) + q * math.sin(angle),
                    q * math.cos(angle) - y * math.sin(angle),
                )
                new, force = excess(y)
                q = q + angle / 2 * heat * force
            gain = heat * (new - value) + (z @ z + push @ push - y @ y - q @ q) / 2
            if math.log(random.random()) < gain:
                z, value, slope = y, new, force
    return logsumexp(weights) - math.log(n_chains), weights.std(ddof=1) / math.sqrt(n_chains)


@kernel
def _logistic(
    pairs: np.ndarray, weights: np.ndarray, rates: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray]:
    value, product, slopes, level_slopes = 0.0, 1.0, np.zeros(len(weights)), np.zeros(len(rates))
    for pair in range(len(pairs)):
        i, j, cell, tied = pairs[pair, 0], pairs[pair, 1], pairs[pair, 2], pairs[pair, 3]
        odds = rates[cell] * weights[i] * weights[j]
        rest = 1 / (1 + odds)
        product *= odds * rest if tied else rest
        if product < 1e-200:
            value, product = value + math.log(product), 1.0
        slopes[i] += tied - odds * rest
        slopes[j] += tied - odds * rest
        level_slopes[cell] += tied - odds * rest
    return value + math.log(product), slopes, level_slopes


@kernel
def _dot_product(pairs: np.ndarray, x: np.ndarray) -> tuple[float, np.ndarray]:
    value, product, slopes = 0.0, 1.0, np.zeros(len(x))
    for pair in range(len(pairs)):
        i, j, tied = pairs[pair, 0], pairs[pair, 1], pairs[pair, 3]
        chance = x[i] * x[j]
        product *= chance if tied else 1 - chance
        if product < 1e-200:
            value, product = value + math.log(product), 1.0
        pull = 1.0 if tied else -chance / (1 - chance)
        slopes[i] += pull * (1 - x[i])
        slopes[j] += pull * (1 - x[j])
    return value + math.log(product), slopes

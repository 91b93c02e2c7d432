"""The families whose evidence is a product of Beta functions."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaln, xlog1py, xlogy

from occam_core.evidence.problem import Chances, Fit, Problem


def fit_er(problem: Problem, labels: np.ndarray) -> Fit:
    """One edge probability for all pairs."""
    n_blocks = labels.max() + 1
    edges, pairs = np.array(problem.totals, float)[:, None]
    return _fit_shared(edges, pairs, np.zeros((n_blocks, n_blocks), int), problem.prior)


def fit_planted(problem: Problem, labels: np.ndarray) -> Fit:
    """One edge probability within blocks, and one between them."""
    counts = problem.counts(labels)
    return _fit_shared(*counts.planted(), 1 - np.eye(counts.n_blocks, dtype=int), problem.prior)


def fit_sbm(problem: Problem, labels: np.ndarray) -> Fit:
    """An edge probability for each pair of blocks."""
    counts = problem.counts(labels)
    return _fit_shared(*counts.by_cell(), counts.numbers, problem.prior)


def fit_ie(problem: Problem, labels: np.ndarray) -> Fit:
    """An edge probability for each pair, Beta(a/N, b/N). Each is an edge with chance a/(a + b)."""
    (a, b), (edges, pairs) = problem.prior, problem.totals
    if_edge, if_none = (pairs + a) / (pairs + a + b), a / (pairs + a + b)
    fit = log_likelihood(edges, edges, if_edge) + log_likelihood(0, pairs - edges, if_none)
    chances = Chances(np.full((labels.max() + 1,) * 2, if_none), repeat=pairs / (pairs + b))
    return Fit(
        log_likelihood(edges, pairs, a / (a + b)), 0.0, "exact", fit, partial(_same, chances)
    )


def beta_evidence(edges: ArrayLike, pairs: ArrayLike, prior: tuple[float, float]) -> float:
    """The log evidence of sets of pairs, each set with its own p ~ Beta(a, b)."""
    a, b = prior
    return float((betaln(np.add(a, edges), b + np.subtract(pairs, edges)) - betaln(a, b)).sum())


def log_likelihood(edges: ArrayLike, pairs: ArrayLike, chance: ArrayLike) -> float:
    """The log probability of these edges, and of no others, among the pairs."""
    absent = np.subtract(pairs, edges)
    return float((xlogy(edges, chance) + xlog1py(absent, np.negative(chance))).sum())


def _fit_shared(
    edges: np.ndarray, pairs: np.ndarray, sets: np.ndarray, prior: tuple[float, float]
) -> Fit:
    """`sets[k, l]` says which of the free probabilities the blocks k and l use."""
    a, b = prior
    fit = log_likelihood(edges, pairs, (a + edges) / (a + b + pairs))
    draw = partial(_draw_shared, a + edges, b + pairs - edges, sets)
    return Fit(beta_evidence(edges, pairs, prior), 0.0, "exact", fit, draw)


def _draw_shared(
    a: np.ndarray, b: np.ndarray, sets: np.ndarray, random: np.random.Generator
) -> Chances:
    return Chances(random.beta(a, b)[sets])


def _same(chances: Chances, random: np.random.Generator) -> Chances:
    return chances

"""The degree-corrected block model: logit p = B_kl + u_i + u_j, with u ~ Normal(0, σ²).

expit(B) has Erdős–Rényi's prior, so at σ = 0 this is the block model. Given σ, the effects u are
mean-field factors and each B is integrated as a Beta would be. What mean field misses is the ridge
along which a block's effects rise as its B fall, and linear response adds that back.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaln, expit, log_expit

from occam_core.evidence.counts import BlockCounts
from occam_core.evidence.effects import EffectDraws
from occam_core.evidence.factors import (
    Classes,
    Factors,
    Mixture,
    fit_factors,
    grid_spacing,
    node_classes,
    normal_factors,
)
from occam_core.evidence.families import pair_sums
from occam_core.evidence.problem import Fit, Problem
from occam_core.evidence.spreads import MEAN_FIELD_ERROR, State, sum_over_spreads
from occam_core.evidence.vectors import WIDTH

# Measured against annealed sampling. Blocks of a few nodes are the worst.
_ERROR_PER_BLOCK = 0.04
# Past this many pairs of blocks, the error for each block outweighs what the sparser ones add.
_MOST_CELLS_CHECKED = 36


def fit_degree_corrected(problem: Problem, labels: np.ndarray) -> Fit:
    model = _Model(problem, labels)
    log_evidence, error, state = sum_over_spreads(problem, model)
    classes, factors, (a, b) = model.classes, state.factors, problem.prior
    spreads = np.full(len(classes.sizes), 1e-3)
    at_means = model.settle(normal_factors(factors.means, spreads, model.spacing), state, spreads)
    draw = EffectDraws(
        labels=labels,
        means=factors.means[classes.members],
        spreads=np.sqrt(factors.variances)[classes.members],
        totals=model.over_nodes(factors.weights @ np.exp(factors.grid)),
        rates=np.exp(state.levels),
        present=a + model.edges,
        absent=b + model.pairs - model.edges,
        numbers=model.numbers,
        are_odds=True,
    )
    error = math.hypot(error, MEAN_FIELD_ERROR + _ERROR_PER_BLOCK * (model.n_blocks - 1))
    if not problem.rough:
        error = math.hypot(error, model.pairwise_response(state))
    return Fit(log_evidence, error, "estimate", at_means.log_likelihood, draw)


class _Model:
    """A cell is a pair of blocks with any possible pair of nodes.

    The sum over pairs of nodes is a list of terms: every block with every block, less each class
    with its excluded partners in each block. Shifting a block's effects and its centre up, and its
    levels down, changes nothing, so B = level + centre_k + centre_l. Moving the centres is what
    makes the iteration quick along that ridge.
    """

    def __init__(self, problem: Problem, labels: np.ndarray) -> None:
        counts = problem.counts(labels)
        self.problem, self.spacing = problem, grid_spacing(problem.totals[0])
        self.classes = classes = node_classes(problem, labels, problem.graph.unobserved)
        self.n_blocks, self.numbers = counts.n_blocks, counts.numbers
        self.edges, self.pairs = counts.by_cell()
        self.ends = np.nonzero(counts.cells)
        self.terms, self.to_rows, self.row_blocks = _terms(classes, counts)
        # Laplace's method for each level is corrected by its own error at σ = 0.
        present, absent = problem.prior[0] + self.edges, problem.prior[1] + self.pairs - self.edges
        self.first_levels = np.log(present / absent)
        laplace = _log_laplace(
            present, absent, self.first_levels, present * absent / (present + absent)
        )
        self.constant = (betaln(present, absent) - laplace - betaln(*problem.prior)).sum()

    def start(self, spreads: np.ndarray) -> State:
        classes, sizes = self.classes, self.over_nodes(1.0)
        mean = (self._by_end(self.edges) / sizes)[classes.blocks]
        most = (self._by_end(self.pairs) / sizes)[classes.blocks]
        absent = np.maximum(most - classes.degrees, 0)
        means = np.log((classes.degrees + 2) / (mean + 2) * (most - mean + 2) / (absent + 2))
        factors = normal_factors(means, spreads / np.sqrt(1 + spreads**2 * mean), self.spacing)
        blank = State(factors, factors.weights, np.zeros(self.n_blocks), self.first_levels, 0, 0)
        return self.settle(factors, blank, spreads)

    def sweep(self, state: State, spreads: np.ndarray) -> State:
        centres = state.centres[self.classes.blocks]
        factors = fit_factors(state.factors.grid, state.log_likelihoods, centres, spreads)
        return self.settle(factors, state, spreads)

    def settle(self, factors: Factors, state: State, spreads: np.ndarray) -> State:
        """Fit the centres and levels to the factors, and find what each class then feels."""
        classes, grid = self.classes, factors.grid
        n_blocks, loops, odds = self.n_blocks, self.problem.self_loops, pair_sums.pair_odds(grid)
        rows = self.to_rows.times(factors.weights, WIDTH)
        spans = pair_sums.find_spans(rows, self.row_blocks, n_blocks)
        windows = spans[self.ends[0]] + spans[self.ends[1]]
        sums = np.zeros((len(windows), (windows[:, 1] - windows[:, 0]).max() + WIDTH))
        pair_sums.count_pairs(self.terms, rows, spans, windows, n_blocks, loops, sums)
        fit_levels = partial(pair_sums.fit_levels, sums, windows, odds, self.edges)
        levels, centres, of_levels = self._fit_blocks(factors, state, spreads, fit_levels)
        cost, fields = pair_sums.feel_pairs(
            self.terms, rows, spans, windows, sums, odds, levels, n_blocks + len(spreads), loops
        )
        fields = fields[:, : len(grid)]
        felt = fields[classes.blocks] + fields[n_blocks:] / classes.sizes[:, None]
        log_likelihood = self.edges @ levels + (classes.sizes * classes.degrees) @ factors.means
        log_likelihood -= cost
        of_effects = factors.entropies + factors.log_prior(centres[classes.blocks], spreads)
        log_evidence = log_likelihood + of_levels + classes.sizes @ of_effects
        log_likelihoods = classes.degrees[:, None] * grid - felt
        return State(factors, log_likelihoods, centres, levels, log_likelihood, log_evidence)

    def _fit_blocks(
        self,
        factors: Factors,
        state: State,
        spreads: np.ndarray,
        fit_levels: Callable[..., tuple[np.ndarray, np.ndarray]],
    ) -> tuple[np.ndarray, np.ndarray, float]:
        """The best levels and centres, and what integrating over them adds to the log evidence."""
        (a, b), levels, centres = self.problem.prior, state.levels, state.centres
        pull, target = self.over_nodes(spreads**-2), self.over_nodes(factors.means / spreads**2)
        for remaining in reversed(range(30)):
            shifts = centres[self.ends[0]] + centres[self.ends[1]]
            levels, told = fit_levels(levels, shifts, a, b)
            log_odds = levels + shifts
            prior_edges = (a + b) * expit(log_odds)
            bend = prior_edges * expit(-log_odds)
            # Newton's step for the centres, allowing for how the levels will follow.
            stiffness = self._between(told * bend / (told + bend))
            slope = target - pull * centres + self._by_end(a - prior_edges)
            step = np.linalg.solve(np.diag(pull) + stiffness, slope)
            if step @ slope < 1e-3 or not remaining:
                break
            centres = centres + step / max(1.0, np.abs(step).max())
        laplace = _log_laplace(a, b, log_odds, told + bend).sum() + self.constant
        return levels, centres, laplace + self._ridge(factors, spreads, told, stiffness)

    def _ridge(
        self, factors: Factors, spreads: np.ndarray, told: np.ndarray, stiffness: np.ndarray
    ) -> float:
        """Linear response in each block's total effect: about ½ ln(1 + σ² × degree) a block.

        `told` is the curvature that the data give each level, and `stiffness` what the prior on B
        adds along the ridge. `free` is the share of a block's curvature that its effects do not
        absorb, by Stein's identity.
        """
        totals = np.maximum(self._by_end(told), 1e-12)
        kept = self.over_nodes((1 - factors.variances / spreads**2) / spreads**2)
        free = (kept / totals).clip(1e-6, 1)
        variances = (1 - free) / totals
        response = np.diag(free) + variances[:, None] * stiffness
        within = self.ends[0] == self.ends[1]
        return variances[self.ends[0][within]] @ told[within] - np.linalg.slogdet(response)[1] / 2

    def pairwise_response(self, state: State) -> float:
        """What `_ridge` leaves out, to second order (Thouless, Anderson and Palmer, 1977).

        Two effects are coupled by their pair's p (1 − p). The ridge holds the part of that which
        is a product of one number for each end: all of it, until some p near 1, as at a star's hub.
        """
        factors, classes = state.factors, self.classes
        blocks, each = classes.blocks, np.arange(len(classes.sizes))
        masses, loose = (
            Mixture(blocks, each, classes.sizes * by, self.n_blocks).times(factors.weights)
            for by in (1.0, factors.variances)
        )
        response = 0.0
        for cell in np.argsort(-self.edges, stable=True)[:_MOST_CELLS_CHECKED]:
            first, second = self.ends[0][cell], self.ends[1][cell]
            log_odds = state.levels[cell] + factors.grid[:, None] + factors.grid
            coupling = expit(log_odds) * expit(-log_odds)
            left, right = coupling @ masses[second], masses[first] @ coupling
            rest = coupling - np.outer(left, right) / max(masses[first] @ left, 1e-300)
            response += loose[first] @ rest**2 @ loose[second] / (4 if first == second else 2)
        return response

    def over_nodes(self, values: np.ndarray | float) -> np.ndarray:
        """For each block, the sum over its nodes of their classes' values."""
        return np.bincount(self.classes.blocks, self.classes.sizes * values)

    def _by_end(self, values: np.ndarray) -> np.ndarray:
        """For each block, the sum over its cells, counting its own cell twice."""
        (first, second), size = self.ends, self.n_blocks
        return np.bincount(first, values, size) + np.bincount(second, values, size)

    def _between(self, values: np.ndarray) -> np.ndarray:
        """Σ value × (e_k + e_l)(e_k + e_l)ᵀ over the cells."""
        upper = np.zeros((self.n_blocks,) * 2)
        upper[self.ends] = values
        both = upper + upper.T
        both.flat[:: self.n_blocks + 1] += both.sum(axis=0)
        return both


def _terms(classes: Classes, counts: BlockCounts) -> tuple[np.ndarray, Mixture, np.ndarray]:
    """For `pair_sums`: the terms, each row as a mixture of classes, and the rows' blocks.

    The rows are the blocks, then the classes, then each class's excluded partners in each block.
    """
    n_blocks, numbers, excluded = counts.n_blocks, counts.numbers, classes.excluded
    each, n_owners = np.arange(excluded.n_rows), n_blocks + excluded.n_rows
    own, other = classes.blocks[excluded.rows], classes.blocks[excluded.columns]
    kept = counts.pairs[own, other] > 0
    keys, sets = np.unique((excluded.rows * n_blocks + other)[kept], return_inverse=True)
    mixture = Mixture(
        np.concatenate([classes.blocks, n_blocks + each, n_owners + sets]),
        np.concatenate([each, each, excluded.columns[kept]]),
        np.concatenate([classes.sizes, np.ones(len(each)), -excluded.values[kept]]),
        n_owners + len(keys),
    )
    (first, second), (owner, block) = np.nonzero(counts.pairs), np.divmod(keys, n_blocks)
    whole = [first, second, numbers[first, second]]
    less = [
        n_blocks + owner,
        n_owners + np.arange(len(keys)),
        numbers[classes.blocks[owner], block],
    ]
    terms = np.vstack([np.column_stack(whole), np.column_stack(less)])
    by_cell = np.argsort(terms[:, 2], kind="stable")
    return terms[by_cell], mixture, np.concatenate([classes.blocks, block])


def _log_laplace(
    a: ArrayLike, b: ArrayLike, log_odds: np.ndarray, curvature: np.ndarray
) -> np.ndarray:
    """ln pᵃ (1 − p)ᵇ, and the log width of a peak with that curvature."""
    return a * log_expit(log_odds) + b * log_expit(-log_odds) + np.log(2 * np.pi / curvature) / 2

"""The degree-corrected block model: logit p = B_kl + u_i + u_j, with u ~ Normal(0, σ²).

expit(B) has Erdős–Rényi's prior, so at σ = 0 this is the block model. Given σ, the effects u are
mean-field factors and each B is integrated as a Beta would be. What mean field misses is the ridge
along which a block's effects rise as its B fall, and linear response adds that back.
"""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import betaln, expit, log_expit

from occam_core.evidence.counts import BlockCounts
from occam_core.evidence.effects import EffectDraws
from occam_core.evidence.factors import (
    Classes,
    Factors,
    fit_factors,
    grid_spacing,
    node_classes,
    normal_factors,
)
from occam_core.evidence.problem import Fit, Problem
from occam_core.evidence.spreads import MEAN_FIELD_ERROR, State, sum_over_spreads
from occam_core.kernel import kernel

# Measured against annealed sampling. Blocks of a few nodes are the worst.
_ERROR_PER_BLOCK = 0.04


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
        totals=model.by_block @ factors.weights @ np.exp(factors.grid),
        rates=np.exp(state.levels),
        present=a + model.edges,
        absent=b + model.pairs - model.edges,
        numbers=model.numbers,
        are_odds=True,
    )
    error = math.hypot(error, MEAN_FIELD_ERROR + _ERROR_PER_BLOCK * (model.n_blocks - 1))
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
        members = classes.blocks, np.arange(len(classes.sizes))
        self.by_block = sparse.csr_array((classes.sizes, members))
        self.terms, left_out = _terms(classes, counts)
        self.partners = sparse.vstack([self.by_block, -left_out], format="csr")
        # Laplace's method for each level is corrected by its own error at σ = 0.
        present, absent = problem.prior[0] + self.edges, problem.prior[1] + self.pairs - self.edges
        self.first_levels = np.log(present / absent)
        laplace = _log_laplace(
            present, absent, self.first_levels, present * absent / (present + absent)
        )
        self.constant = (betaln(present, absent) - laplace - betaln(*problem.prior)).sum()

    def start(self, spreads: np.ndarray) -> State:
        classes, sizes = self.classes, self.by_block.sum(axis=1)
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
        partners = self.partners @ factors.weights
        owners = np.vstack([partners[: self.n_blocks], factors.weights])
        sums = _sums_of_effects(self.terms, owners, partners, len(self.edges))
        if self.problem.self_loops:
            sums[self.numbers.diagonal(), ::2] += partners[: self.n_blocks]
        odds = np.exp(np.linspace(2 * grid[0], 2 * grid[-1], 2 * len(grid) - 1))
        levels, centres, of_levels = self._fit_blocks(factors, state, spreads, sums, odds)
        costs = np.log1p(np.outer(np.exp(levels), odds))
        fields = _fields(self.terms, costs, partners, len(owners))
        felt = fields[classes.blocks] + fields[self.n_blocks :] / classes.sizes[:, None]
        if self.problem.self_loops:
            felt += costs[self.numbers.diagonal()[classes.blocks], ::2]
        log_likelihood = self.edges @ levels + (classes.sizes * classes.degrees) @ factors.means
        log_likelihood -= np.vdot(sums, costs)
        of_effects = factors.entropies + factors.log_prior(centres[classes.blocks], spreads)
        log_evidence = log_likelihood + of_levels + classes.sizes @ of_effects
        log_likelihoods = np.outer(classes.degrees, grid) - felt
        return State(factors, log_likelihoods, centres, levels, log_likelihood, log_evidence)

    def _fit_blocks(
        self,
        factors: Factors,
        state: State,
        spreads: np.ndarray,
        sums: np.ndarray,
        odds: np.ndarray,
    ) -> tuple[np.ndarray, np.ndarray, float]:
        """The best levels and centres, and what integrating over them adds to the log evidence."""
        (a, b), levels, centres = self.problem.prior, state.levels, state.centres
        pull, target = self.by_block @ spreads**-2, self.by_block @ (factors.means / spreads**2)
        for remaining in reversed(range(30)):
            shifts = centres[self.ends[0]] + centres[self.ends[1]]
            levels, told = _fit_levels(sums, odds, self.edges, levels, shifts, a, b)
            log_odds = levels + shifts
            bend = (a + b) * expit(log_odds) * expit(-log_odds)
            # Newton's step for the centres, allowing for how the levels will follow.
            stiffness = self._between(told * bend / (told + bend))
            slope = target - pull * centres + self._by_end(a - (a + b) * expit(log_odds))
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
        kept = self.by_block @ ((1 - factors.variances / spreads**2) / spreads**2)
        free = (kept / totals).clip(1e-6, 1)
        variances = (1 - free) / totals
        response = np.diag(free) + variances[:, None] * stiffness
        within = self.ends[0] == self.ends[1]
        return variances[self.ends[0][within]] @ told[within] - np.linalg.slogdet(response)[1] / 2

    def _by_end(self, values: np.ndarray) -> np.ndarray:
        """For each block, the sum over its cells, counting its own cell twice."""
        return np.add(*(np.bincount(end, values, self.n_blocks) for end in self.ends))

    def _between(self, values: np.ndarray) -> np.ndarray:
        """Σ value × (e_k + e_l)(e_k + e_l)ᵀ over the cells."""
        upper = np.zeros((self.n_blocks,) * 2)
        upper[self.ends] = values
        return upper + upper.T + np.diag(self._by_end(values))


def _terms(classes: Classes, counts: BlockCounts) -> tuple[np.ndarray, sparse.csr_array]:
    """Rows of (owner, partners, cell), and each class's excluded partners in each block.

    Owners are numbered blocks first, then classes; partners blocks first, then those sets.
    """
    n_blocks, numbers, excluded = counts.n_blocks, counts.numbers, classes.excluded.tocoo()
    own, other = classes.blocks[excluded.row], classes.blocks[excluded.col]
    kept = counts.pairs[own, other] > 0
    keys, rows = np.unique((excluded.row * np.int64(n_blocks) + other)[kept], return_inverse=True)
    shape = len(keys), len(classes.sizes)
    left_out = sparse.csr_array((excluded.data[kept], (rows, excluded.col[kept])), shape)
    (first, second), (owner, block) = np.nonzero(counts.pairs), np.divmod(keys, n_blocks)
    whole = [first, second, numbers[first, second]]
    less = [
        n_blocks + owner,
        n_blocks + np.arange(len(keys)),
        numbers[classes.blocks[owner], block],
    ]
    return np.vstack([np.column_stack(whole), np.column_stack(less)]), left_out


def _log_laplace(
    a: ArrayLike, b: ArrayLike, log_odds: np.ndarray, curvature: np.ndarray
) -> np.ndarray:
    """ln pᵃ (1 − p)ᵇ, and the log width of a peak with that curvature."""
    return a * log_expit(log_odds) + b * log_expit(-log_odds) + np.log(2 * np.pi / curvature) / 2


@kernel
def _sums_of_effects(
    terms: np.ndarray, owners: np.ndarray, partners: np.ndarray, n_cells: int
) -> np.ndarray:
    """For each cell, the number of pairs at each value of u_i + u_j: a convolution a term."""
    n_points = owners.shape[1]
    sums = np.zeros((n_cells, 2 * n_points - 1))
    for term in range(len(terms)):
        own, partner = owners[terms[term, 0]], partners[terms[term, 1]]
        for g in range(n_points):
            if own[g] != 0:
                row, half = sums[terms[term, 2], g:], own[g] / 2
                for h in range(n_points):
                    row[h] += half * partner[h]
    return sums


@kernel
def _fields(terms: np.ndarray, costs: np.ndarray, partners: np.ndarray, n_rows: int) -> np.ndarray:
    """For each own row, the mean cost of its pairs at each value of its effect."""
    n_points = partners.shape[1]
    fields = np.zeros((n_rows, n_points))
    for term in range(len(terms)):
        field, partner = fields[terms[term, 0]], partners[terms[term, 1]]
        for h in range(n_points):
            if partner[h] != 0:
                row, weight = costs[terms[term, 2], h:], partner[h]
                for g in range(n_points):
                    field[g] += weight * row[g]
    return fields


@kernel
def _fit_levels(
    sums: np.ndarray,
    odds: np.ndarray,
    edges: np.ndarray,
    starts: np.ndarray,
    shifts: np.ndarray,
    a: float,
    b: float,
) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's most probable level by Newton's method, and the curvature that the data give."""
    levels, told = np.empty(len(edges)), np.empty(len(edges))
    for cell in range(len(edges)):
        level, longest, last = starts[cell], 2.0, 0.0
        for _ in range(60):
            scale, expected, curvature = math.exp(level), 0.0, 0.0
            for point in range(len(odds)):
                rest = 1 / (1 + scale * odds[point])
                mass = sums[cell, point] * scale * odds[point] * rest
                expected += mass
                curvature += mass * rest
            told[cell] = max(curvature, 0.0)
            chance = 1 / (1 + math.exp(-level - shifts[cell]))
            slope = edges[cell] - expected + a - (a + b) * chance
            step = slope / (told[cell] + (a + b) * chance * (1 - chance))
            if step * last < 0:
                longest /= 2
            level, last = level + min(max(step, -longest), longest), step
            if abs(step) < 1e-4:
                break
        levels[cell] = level
    return levels, told

"""The random dot product graph: p = x_i x_j, with logit x ~ Normal(m, σ²).

expit(m) has the prior of √p, so at σ = 0 this is Erdős–Rényi. Given σ, the logits are mean-field
factors, and linear response adds the doubt about m and about their common level.
"""

import math
from dataclasses import replace

import numpy as np
from scipy.special import expit, log_expit

from occam_core.evidence.effects import EffectDraws
from occam_core.evidence.factors import (
    Factors,
    fit_factors,
    grid_spacing,
    node_classes,
    normal_factors,
)
from occam_core.evidence.families.rank import find_mode, log_kernel, rank1_evidence
from occam_core.evidence.matching import position_prior
from occam_core.evidence.problem import Fit, Problem
from occam_core.evidence.spreads import MEAN_FIELD_ERROR, State, sum_over_spreads

_PROBE = 0.002


def fit_rdpg(problem: Problem, labels: np.ndarray) -> Fit:
    model = _Model(problem, labels)
    log_evidence, error, state = sum_over_spreads(problem, model)
    classes, factors = model.classes, state.factors
    spreads = np.full(len(classes.sizes), 1e-3)
    points = normal_factors(factors.means, spreads, model.spacing)
    (a, b), (n_edges, n_pairs) = problem.prior, problem.totals
    draw = EffectDraws(
        labels=labels,
        means=factors.means[classes.members],
        spreads=np.sqrt(factors.variances)[classes.members],
        totals=np.array([classes.sizes @ factors.weights @ expit(factors.grid)]),
        rates=np.ones(1),
        present=np.array([a + n_edges]),
        absent=np.array([b + n_pairs - n_edges]),
        numbers=np.zeros((1, 1), int),
        are_odds=False,
    )
    fit = model.settle(points, state.centres[0], spreads).log_likelihood
    # Against annealed sampling, the pairwise term made up about two thirds of what was missing.
    pairwise = model.pairwise_response(factors)
    error = math.hypot(error, MEAN_FIELD_ERROR + pairwise / 2)
    return Fit(log_evidence + pairwise, error, "estimate", fit, draw)


class _Model:
    """The absent edges are all pairs, less the edges and the unobserved ones."""

    def __init__(self, problem: Problem, labels: np.ndarray) -> None:
        graph, counts = problem.graph, problem.counts(labels)
        self.spacing = grid_spacing(problem.totals[0])
        self.classes = node_classes(problem, labels, np.vstack([graph.edges, graph.unobserved]))
        self.unlooped = (1 - self.classes.loops) * float(problem.self_loops)
        self.shapes = a, b = position_prior(problem.prior)
        # m is integrated by Laplace's method, which is corrected by its own error at σ = 0.
        terms = 2 * counts.edges[0] + a, b, counts.pairs - counts.edges
        mode, curvature = find_mode(*terms)
        laplace = log_kernel(mode[None], *terms)[0] + math.log(2 * math.pi / curvature.item()) / 2
        self.constant = rank1_evidence(counts, problem.prior) - laplace
        self.first_centre = mode.item()

    def start(self, spreads: np.ndarray) -> State:
        degrees, centre = self.classes.degrees, self.first_centre
        mean = np.average(degrees, weights=self.classes.sizes)
        means = centre + np.log((degrees + 2) / (mean + 2))
        factors = normal_factors(means, spreads / np.sqrt(1 + spreads**2 * mean), self.spacing)
        return self.settle(factors, centre, spreads)

    def sweep(self, state: State, spreads: np.ndarray) -> State:
        factors = fit_factors(state.factors.grid, state.log_likelihoods, state.centres, spreads)
        return self.settle(factors, state.centres[0], spreads)

    def settle(self, factors: Factors, centre: float, spreads: np.ndarray) -> State:
        """Shift all factors together, fit m to them, and find what each class then feels."""
        sizes, weights, (a, b) = self.classes.sizes, factors.weights, self.shapes
        partners, absent = self._absent(weights)
        absent += np.diag((sizes * self.unlooped) @ weights)
        present = (sizes * self.classes.degrees) @ weights

        def log_likelihood(shift: float) -> float:
            grid = factors.grid + shift
            return present @ log_expit(grid) + np.vdot(absent, np.log(_gaps(grid)))

        pull, mean, shift = sizes @ spreads**-2, np.average(factors.means, weights=sizes), 0.0
        for _ in range(30):
            left, middle, right = (log_likelihood(shift + probe) for probe in (-_PROBE, 0, _PROBE))
            told, chance = max(2 * middle - left - right, 0.0) / _PROBE**2, expit(centre)
            strain = pull * (mean + shift - centre)
            slope = [(right - left) / (2 * _PROBE) - strain, strain + a - (a + b) * chance]
            bend = [[told + pull, -pull], [-pull, pull + (a + b) * chance * (1 - chance)]]
            step = np.linalg.solve(bend, slope)
            shift, centre = (shift, centre) + step / max(1.0, np.abs(step).max())
            if step @ slope < 0.01:
                break
        fit = log_likelihood(shift)
        of_centre = a * log_expit(centre) + b * log_expit(-centre) + self.constant
        factors = replace(factors, grid=factors.grid + shift, means=factors.means + shift)
        centres, logs = np.array([centre]), np.log(_gaps(factors.grid))
        log_likelihoods = partners @ logs + np.outer(self.unlooped, logs.diagonal())
        log_likelihoods += np.outer(self.classes.degrees, log_expit(factors.grid))
        of_effects = sizes @ (factors.entropies + factors.log_prior(centres, spreads))
        log_evidence = (
            fit + of_centre + of_effects + self._response(factors, centre, spreads, absent)
        )
        return State(factors, log_likelihoods, centres, np.zeros(0), fit, log_evidence)

    def _absent(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Over the absent edges: the weight of each class's partners, and of both ends."""
        sizes = self.classes.sizes
        partners = sizes @ weights - self.classes.excluded.times(weights) / sizes[:, None]
        return partners, (weights.T * sizes) @ partners / 2

    def _response(
        self, factors: Factors, centre: float, spreads: np.ndarray, absent: np.ndarray
    ) -> float:
        """The integral over m, and the nodes' pull on one another, which is nearly c ψ(x) ψ(x′).

        With ψ = arcsin, that has the right mean curvature for pairs of like nodes, sparse or dense.
        """
        sizes, weights, grid = self.classes.sizes, factors.weights, factors.grid
        mixed, slopes = _curvatures(grid)
        psi, slopes = np.arcsin(expit(grid)), weights @ slopes
        coupling = max(2 * np.vdot(absent, mixed), 0.0) / (sizes @ slopes) ** 2
        pull = coupling * max(sizes @ (weights @ psi**2 - (weights @ psi) ** 2), 0.0)
        carried = sizes @ (slopes * factors.variances / spreads**2)
        curvature = max(sizes @ ((1 - factors.variances / spreads**2) / spreads**2), 0.0)
        curvature += coupling * carried**2 / (1 + pull)
        curvature += sum(self.shapes) * expit(centre) * expit(-centre)
        return (math.log(2 * math.pi / curvature) + pull - math.log1p(pull)) / 2

    def pairwise_response(self, factors: Factors) -> float:
        """What `_response` leaves out, to second order (Thouless, Anderson and Palmer, 1977).

        It matters in dense graphs, where each of the few absent edges couples its ends strongly.
        """
        sizes, weights = self.classes.sizes, factors.weights
        mixed, slopes = _curvatures(factors.grid)
        coupling = 2 * np.vdot(self._absent(weights)[1], mixed) / (sizes @ weights @ slopes) ** 2
        loose = weights * factors.variances[:, None]
        everything = np.vdot(self._absent(loose)[1], mixed**2) / 2
        return max(everything - (coupling * (sizes @ loose @ slopes**2)) ** 2 / 4, 0.0)


def _gaps(logits: np.ndarray) -> np.ndarray:
    """1 − x x′ for each two logits, without cancellation."""
    rest = expit(-logits)
    return rest[:, None] + np.outer(expit(logits), rest)


def _curvatures(logits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mixed second derivative of −ln(1 − x x′), and the slope of arcsin x, both by logit."""
    x, rest = expit(logits), expit(-logits)
    return np.outer(x * rest, x * rest) / _gaps(logits) ** 2, x * np.sqrt(rest / (1 + x))

"""Sum a mean-field model's evidence over σ ~ HalfNormal(1), the spread of its node effects.

The evidence is nearly a parabola in v = ln(1 + σ² d), where d is what one node's ties tell about
its effect, and its width there is about √(2/n). So a few values of v, evenly spaced, fix it. A
two-mode network has a σ for each side, and the two are summed one at a time about their peak.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.special import log_ndtr

from occam_core.evidence.factors import Classes, Factors
from occam_core.evidence.integrate import log_sum
from occam_core.evidence.problem import Problem
from occam_core.progress import Progress

# The typical gap to annealed sampling, in nats; each model adds what it knows to be worse.
MEAN_FIELD_ERROR = 0.05

_MOST_SWEEPS = 60
# At σ = 0 the factors would be points, so the first value of v is this share of a step instead.
_SMALLEST = 0.02


@dataclass(frozen=True, eq=False)
class State:
    """Where the iteration stands.

    Attributes
    ----------
    log_likelihoods
        What each class's ties say about its effect, on the factors' grid.
    centres
        The prior mean of the effects, for each block.
    levels
        The log odds of each pair of blocks, where the model has them.
    log_likelihood, log_evidence
        The mean log likelihood under the factors, and the evidence given σ.
    """

    factors: Factors
    log_likelihoods: np.ndarray
    centres: np.ndarray
    levels: np.ndarray
    log_likelihood: float
    log_evidence: float


class NodeEffects(Protocol):
    """A model with an effect for each node."""

    classes: Classes

    def start(self, spreads: np.ndarray) -> State:
        """A first guess, given each class's σ."""

    def sweep(self, state: State, spreads: np.ndarray) -> State:
        """Update every factor once."""


def sum_over_spreads(problem: Problem, model: NodeEffects) -> tuple[float, float, State]:
    """The log evidence, the error of the sum, and the state at the posterior mean of σ."""
    classes = model.classes
    sides = np.zeros(len(classes.sizes), int)
    sides[classes.members] = problem.no_groups
    n_edges, n_pairs = problem.totals
    n_nodes = np.bincount(sides, classes.sizes)
    degrees = np.bincount(sides, classes.sizes * classes.degrees) + 1
    told = degrees * (n_pairs - n_edges + 1) / (n_pairs + 1) / n_nodes
    scales = np.maximum(told, 0.5)
    steps = np.minimum(2.5 * np.sqrt(2 / n_nodes) * scales / told, 0.6)
    solved: dict[tuple[float, ...], State] = {}

    def spreads_at(v: np.ndarray) -> np.ndarray:
        return np.sqrt(np.expm1(np.maximum(v, _SMALLEST * steps)) / scales)[sides]

    def solve(v: np.ndarray) -> State:
        if tuple(v) not in solved:
            nearest = min(solved, key=lambda key: np.abs((v - key) / steps).sum(), default=None)
            begin = solved[nearest] if nearest else state
            solved[tuple(v)] = _converge(problem, model, begin, spreads_at(v))
        return solved[tuple(v)]

    peak = np.log1p(0.25 * scales)
    state = model.start(spreads_at(peak))
    for _ in range(20):
        problem.progress(Progress(0, 1, "Fitting the degrees"))
        state = model.sweep(state, spreads_at(peak))
        variances = _better_variances(state, classes, sides, spreads_at(peak))
        previous, peak = peak, np.log1p(variances * scales)
        if (np.abs(peak - previous) < steps / 8).all():
            break
    peak = np.maximum(np.rint(peak / steps), 1) * steps
    total, error, mean = -(len(peak) - 1) * solve(peak).log_evidence, 0.0, peak.copy()
    for side, step in enumerate(steps):

        def along(v: float, side: int = side) -> float:
            return solve(np.where(np.arange(len(peak)) == side, v, peak)).log_evidence

        value, doubt, mean[side] = _sum_one(along, peak[side], step, scales[side], problem.rough)
        total, error = total + value, math.hypot(error, doubt)
    return total, error, solve(peak if problem.rough else mean)


def _converge(problem: Problem, model: NodeEffects, state: State, spreads: np.ndarray) -> State:
    tolerance, previous = 0.1 if problem.rough else 0.01, math.inf
    for _ in range(_MOST_SWEEPS):
        problem.progress(Progress(0, 1, "Fitting the degrees"))
        state = model.sweep(state, spreads)
        if abs(state.log_evidence - previous) < tolerance:
            break
        previous = state.log_evidence
    return state


def _better_variances(
    state: State, classes: Classes, sides: np.ndarray, spreads: np.ndarray
) -> np.ndarray:
    """MacKay's (1992) update of σ²: the squared effects, over the number that the data fix."""
    factors = state.factors
    squares = np.bincount(
        sides, classes.sizes * (factors.means - state.centres[classes.blocks]) ** 2
    )
    fixed = np.bincount(sides, classes.sizes * (1 - factors.variances / spreads**2))
    return (squares / np.maximum(fixed, 1.0)).clip(max=9.0)


def _sum_one(
    evidence_at: Callable[[float], float], peak: float, step: float, scale: float, rough: bool
) -> tuple[float, float, float]:
    """The log of the sum over one σ, its error, and the posterior mean of v."""

    def height(v: float) -> float:
        return evidence_at(v) - math.expm1(v) / scale / 2

    least = _SMALLEST * step
    for _ in range(1 if rough else 3):
        places, step = _walk(height, peak, step, depth=1.5 if rough else 4.0)
        values = np.array([evidence_at(place * step) for place in places])
        # Even steps in √v follow the prior, which piles up at v = 0.
        roots = np.linspace(math.sqrt(max(places.start - 1, 0)), math.sqrt(places.stop), 401)
        edges, middles = roots[::2] ** 2, roots[1::2] ** 2
        log_prior = _log_prior_masses(np.sqrt(np.expm1(edges * step) / scale))
        known = np.maximum(places, least / step)
        terms, cruder = (_through(known, values, middles, order) + log_prior for order in (4, 3))
        total = float(log_sum(terms))
        error, peak = abs(total - log_sum(cruder)), step * np.exp(terms - total) @ middles
        if error < MEAN_FIELD_ERROR:
            break
        step /= 2
    return total, float(error), peak


def _walk(
    height: Callable[[float], float], start: float, step: float, depth: float
) -> tuple[range, float]:
    """The multiples of a step that reach `depth` below the top on both sides, and that step."""
    low = high = max(round(start / step), 1)
    while high - low <= 10:
        floor = max(height(place * step) for place in range(low, high + 1)) - depth
        if low > 0 and height(low * step) > floor:
            low -= 1
        elif height(high * step) > floor or high - low < 2:
            high += 1
        else:
            return range(low, high + 1), step
    best = max((place * step for place in range(low, high + 1)), key=height)
    return _walk(height, best, 2 * step, depth)


def _log_prior_masses(edges: np.ndarray) -> np.ndarray:
    tails = log_ndtr(-edges)
    return math.log(2) + tails[:-1] + np.log(-np.expm1(np.diff(tails)))


def _through(known: np.ndarray, values: np.ndarray, places: np.ndarray, order: int) -> np.ndarray:
    """The polynomial through the `order` values nearest to each place; `known` is about 1 apart."""
    order = min(order, len(values))
    first = np.rint(places - known[0] - (order - 1) / 2).astype(int).clip(0, len(values) - order)
    near = first[:, None] + np.arange(order)
    powers = (known[near] - places[:, None])[..., None] ** np.arange(order)
    return np.linalg.solve(powers, values[near][..., None])[:, 0, 0]

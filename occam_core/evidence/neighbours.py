"""The prior on Erdős–Rényi's p, in a scientist's terms: how many neighbours a node has."""

import math

from scipy.special import betainc, betaincinv

from occam_core.errors import InputError
from occam_core.evidence.matching import PRIOR_LIMITS, check_prior
from occam_core.graph import Graph

MASS = 0.9
_TAIL = (1 - MASS) / 2


def most_neighbours(graph: Graph) -> float:
    """The mean degree if every possible pair were tied."""
    return 2 * (graph.n_pairs + len(graph.unobserved)) / graph.n_nodes


def neighbour_range(graph: Graph, prior: tuple[float, float]) -> tuple[float, float]:
    """The central 90% of the expected mean degree, under a Beta prior on the density."""
    low, high = most_neighbours(graph) * betaincinv(*prior, [_TAIL, 1 - _TAIL])
    return float(low), float(high)


def prior_from_neighbours(graph: Graph, low: float, high: float) -> tuple[float, float]:
    """The Beta prior whose central 90% is a mean degree from `low` to `high`, to four figures."""
    from scipy.optimize import brentq

    most = most_neighbours(graph)
    if not 0 < low < high < most:
        raise InputError(
            f"The range of neighbours must rise, and lie between 0 and {most:,.6g}, not run from "
            f"{low:g} to {high:g}."
        )

    def second_shape(a: float) -> float:
        def excess(log_b: float) -> float:
            return betainc(a, math.exp(log_b), high / most) - (1 - _TAIL)

        return math.exp(brentq(excess, -40, 60))

    def excess_below(log_a: float) -> float:
        a = math.exp(log_a)
        return betainc(a, second_shape(a), low / most) - _TAIL

    ends = [math.log(limit) for limit in PRIOR_LIMITS]
    if excess_below(ends[0]) * excess_below(ends[1]) > 0:
        raise InputError(f"{low:g} to {high:g} neighbours is too narrow a range. Widen it.")
    a = math.exp(brentq(excess_below, *ends))
    return check_prior([float(f"{shape:.4g}") for shape in (a, second_shape(a))])

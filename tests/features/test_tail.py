import igraph as ig
import networkx as nx
import numpy as np
import pytest
from scipy import optimize, special

from occam_core.batch import Batch
from occam_core.features.measure import measure
from occam_core.features.tail import STEEPEST


def exponent_of(degrees):
    """The exponent reads the degrees only, so the neighbours can be left out."""
    indptr = np.concatenate([[0], np.cumsum(degrees)]).astype(np.uint32)[None]
    return measure(Batch(indptr, np.empty(0, np.uint32)), ["tail_exponent"])["tail_exponent"][0]


def by_scipy(degrees):
    degrees, fits = degrees[degrees > 0], [(np.inf, STEEPEST)]
    for lowest in np.unique(degrees)[:-1]:
        tail = degrees[degrees >= lowest]
        if len(tail) >= min(10, len(degrees)):
            exponent = optimize.minimize_scalar(
                lambda s, tail=tail: s * np.log(tail).mean() + np.log(special.zeta(s, tail.min())),
                bounds=(1.01, STEEPEST),
                options={"xatol": 1e-9},
            ).x
            fitted = special.zeta(exponent, tail) / special.zeta(exponent, lowest)
            fits.append((np.abs(fitted - (tail >= tail[:, None]).mean(axis=1)).max(), exponent))
    return min(fits)[1]


def test_the_exponent_matches_a_fit_by_scipy(awkward, value):
    expected = by_scipy(np.array([k for _, k in awkward.degree]))
    assert value(awkward, "tail_exponent") == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("exponent", [2.1, 2.5, 3.2, 4.0])
def test_known_exponents_are_recovered(exponent):
    degrees = np.random.default_rng(0).zipf(exponent, 50_000).clip(max=49_999)
    assert exponent_of(degrees) == pytest.approx(exponent, rel=0.02)


def test_a_tail_is_found_above_a_body_that_is_no_power_law():
    rng = np.random.default_rng(0)
    tail = rng.zipf(2.5, 400_000).clip(max=20_000)
    degrees = np.concatenate([rng.integers(1, 10, 30_000), tail[tail >= 10]])
    assert exponent_of(degrees) == pytest.approx(2.5, abs=0.06)


def test_the_exponent_matches_igraph_on_a_graph_with_hubs(value):
    graph = nx.barabasi_albert_graph(3000, 3, seed=1)
    expected = ig.power_law_fit([k for _, k in graph.degree], p_precision=0.5).alpha
    assert value(graph, "tail_exponent") == pytest.approx(expected, abs=1e-4)

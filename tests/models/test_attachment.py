"""Preferential attachment against enumeration and its limiting degree law."""

from itertools import permutations

import numpy as np
import pytest
from scipy.special import betaln

from occam_core import BarabasiAlbert, InputError, sample_graph


def law(graph, appeal):
    """The probability of each arrival's set of targets, given how many it has."""
    received, probability = np.zeros(len(graph)), 1.0
    for node in range(1, len(graph)):
        targets = np.flatnonzero(graph[node, :node])
        weights = received[:node] + appeal
        probability *= sum(
            np.prod(picks / (weights.sum() - np.cumsum(picks) + picks))
            for picks in (weights[list(order)] for order in permutations(targets))
        )
        received[targets] += 1
    return probability


@pytest.mark.parametrize("exponent", [2.02, 3, 5])
def test_five_nodes_have_their_enumerated_law(exponent, adjacency, every_graph, codes, fit):
    # Seven edges: the arrivals bring 1, 2, 2 and 2.
    graphs = every_graph(5)
    fits = (np.tril(graphs).sum(axis=2) == [0, 1, 2, 2, 2]).all(axis=1)
    exact = [
        law(g, (exponent - 2) * 7 / 5) if ok else 0 for g, ok in zip(graphs, fits, strict=True)
    ]
    drawn = codes(adjacency(BarabasiAlbert(exponent=exponent), 5, 7, 60_000))
    assert fit(drawn, exact) > 0.001


def test_nodes_that_have_almost_no_weight_are_picked_evenly(adjacency):
    # Node 4 needs three targets; where only 0 and 1 have received an edge, 2 and 3 tie for third.
    graphs = adjacency(BarabasiAlbert(exponent=2 + 1e-9), 6, 11, 8000)
    ties = graphs[(graphs[:, 3, 2] == 0) & (graphs[:, 4, :4].sum(axis=1) == 3), 4]
    assert len(ties) > 500
    assert ties[:, :2].all()
    assert ties[:, 2].mean() == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize(("mean_degree", "exponent"), [(4, 3), (6, 3.2), (2, 2.5), (6, 5)])
def test_degrees_follow_prices_law(mean_degree, exponent):
    # The share of nodes that received q edges is B(q + a, γ) / B(a, γ − 1).
    graph = sample_graph(BarabasiAlbert(mean_degree, exponent), 100_000)
    received = np.bincount(graph.edges[:, 0], minlength=graph.n_nodes)
    appeal = (exponent - 2) * mean_degree / 2
    shares = np.exp(betaln(np.arange(40) + appeal, exponent) - betaln(appeal, exponent - 1))
    for q in (1, 3, 10, 25):
        assert (received >= q).mean() == pytest.approx(1 - shares[:q].sum(), rel=0.1)


@pytest.mark.parametrize("side", [0, 1])
def test_both_sides_of_a_two_mode_graph_follow_prices_law(side):
    sizes, exponent = (30_000, 60_000), 3.2
    graph = sample_graph(BarabasiAlbert(4, exponent), sizes)
    time = np.concatenate([(np.arange(n) + 0.5) / n for n in sizes])[graph.edges]
    earlier = graph.edges[np.arange(graph.n_edges), time.argmin(axis=1)]
    received = np.bincount(earlier, minlength=graph.n_nodes)[graph.sides == side]
    appeal = (exponent - 2) * 2 * sizes[1 - side] / sizes[side]
    shares = np.exp(betaln(np.arange(40) + appeal, exponent) - betaln(appeal, exponent - 1))
    for q in (1, 3, 10):
        assert (received >= q).mean() == pytest.approx(1 - shares[:q].sum(), rel=0.1)


@pytest.mark.parametrize("exponent", [2, 1.5])
def test_the_exponent_must_be_above_two(exponent):
    with pytest.raises(InputError, match="exponent must be above 2"):
        BarabasiAlbert(exponent=exponent)

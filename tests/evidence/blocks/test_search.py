"""The kernels keep their counts step by step; these tests count again from nothing."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import betaln, gammaln

from occam_core.evidence.blocks.merges import merge_blocks
from occam_core.evidence.blocks.moves import move_nodes
from occam_core.evidence.blocks.objective import beta_cells, gamma_cells, log_gamma
from occam_core.evidence.blocks.partitions import count_prior, log_partition_prior
from occam_core.evidence.blocks.ties import read_ties
from occam_core.evidence.problem import Problem

BOOST = 1.5


def objective_pair_by_pair(problem, labels, weight, poisson):
    graph, (a, b) = problem.graph, problem.prior
    adjacency = graph.to_sparse().toarray()
    adjacency[graph.loops, graph.loops] = 1
    possible = np.triu(np.ones_like(adjacency, bool), 0 if problem.self_loops else 1)
    possible[tuple(graph.unobserved.T)] = False
    if graph.sides is not None:
        possible &= graph.sides[:, None] != graph.sides
    cells = {}
    for i, j in np.argwhere(possible):
        key = frozenset([labels[i], labels[j]])
        cells[key] = cells.get(key, 0) + np.array([adjacency[i, j], weight[i] * weight[j]])
    edges, pairs = np.array(list(cells.values())).T
    if poisson:
        edges, pairs = BOOST * edges, BOOST * pairs
        terms = gammaln(a + edges) - (a + edges) * np.log(b + pairs) + a * np.log(b) - gammaln(a)
    else:
        terms = betaln(a + edges, b + pairs - edges) - betaln(a, b)
    return terms.sum() + log_partition_prior(graph, labels)


@given(
    seed=st.integers(0, 10**6),
    kind=st.sampled_from(["plain", "loops", "two-mode"]),
    silent=st.sampled_from([0, 6]),
    poisson=st.booleans(),
)
def test_moves_and_merges_report_the_true_objective_and_never_lower_it(
    plant, seed, kind, silent, poisson
):
    random = np.random.default_rng(seed)
    chances = random.random((4, 4)) ** 3
    first_side = 12 if kind == "two-mode" else None
    graph, _ = plant([6] * 4, chances, seed, first_side=first_side, silent=silent)
    problem = Problem(graph, (0.7, 2.0), self_loops=kind == "loops")
    weight = random.uniform(0.3, 3, 24) if poisson else np.ones(24)
    ties = read_ties(problem)._replace(weight=weight)
    cells = gamma_cells(*problem.prior, BOOST) if poisson else beta_cells(*problem.prior)
    log_v = count_prior(graph)
    labels = (random.integers(5, size=24) + 5 * ties.side).astype(np.uint32)

    start = objective_pair_by_pair(problem, labels, weight, poisson)
    moved, _ = move_nodes(ties, cells, log_v, labels, 2, 0.0)
    assert moved == pytest.approx(objective_pair_by_pair(problem, labels, weight, poisson))
    merged, n_blocks = merge_blocks(ties, cells, log_v, labels, 1, 24)
    assert merged == pytest.approx(objective_pair_by_pair(problem, labels, weight, poisson))
    assert start - 1e-6 <= moved <= merged + 1e-6
    assert set(labels) == set(range(n_blocks))
    assert len(set(zip(labels, ties.side, strict=True))) == n_blocks


@pytest.mark.parametrize("x", [1e-4, 0.5, 1.0, 6.99, 7.0, 123.4, 1e9])
def test_log_gamma_matches_the_standard_library(x):
    assert log_gamma(x) == pytest.approx(math.lgamma(x), rel=1e-14, abs=1e-9)

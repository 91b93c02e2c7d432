"""Small random graphs of every kind, and their pairs listed one by one."""

from itertools import combinations, combinations_with_replacement

import numpy as np
import pytest

from occam_core import Graph


def _random_graph(n, chance, seed, *, loops=False, first_side=0, hidden=0.0, **attributes):
    random = np.random.default_rng(seed)
    pairs = np.column_stack(np.triu_indices(n, 0 if loops else 1))
    sides = np.arange(n) >= first_side if first_side else None
    if first_side:
        pairs = pairs[sides[pairs[:, 0]] != sides[pairs[:, 1]]]
    is_hidden = (random.random(len(pairs)) < hidden) & (pairs[:, 0] != pairs[:, 1])
    is_edge = random.random(len(pairs)) < np.broadcast_to(chance, (n, n))[tuple(pairs.T)]
    return Graph.from_edges(
        n,
        pairs[is_edge & ~is_hidden],
        sides=sides,
        unobserved=pairs[is_hidden],
        attributes=attributes,
    )


def _observed_pairs(graph, self_loops=False):
    edges = {*map(tuple, graph.edges.tolist()), *((i, i) for i in graph.loops.tolist())}
    hidden = set(map(tuple, graph.unobserved.tolist()))
    choose = combinations_with_replacement if self_loops else combinations
    return np.array(
        [
            (i, j, (i, j) in edges)
            for i, j in choose(range(graph.n_nodes), 2)
            if (i, j) not in hidden and (graph.sides is None or graph.sides[i] != graph.sides[j])
        ]
    ).reshape(-1, 3)


@pytest.fixture(scope="session")
def random_graph():
    """`random_graph(n, chance or matrix, seed, loops=, first_side=, hidden=, **attributes)`."""
    return _random_graph


@pytest.fixture(scope="session")
def observed_pairs():
    """A row (i, j, is an edge) for each pair that counts, found the slow and obvious way."""
    return _observed_pairs

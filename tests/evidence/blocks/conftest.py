"""Graphs with planted blocks, and every partition of a tiny graph."""

import numpy as np
import pytest

from occam_core.graph import Graph


@pytest.fixture(scope="session")
def plant():
    def draw(sizes, chances, seed=0, *, first_side=None, silent=0):
        """A graph and its labels. The first `silent` nodes have half their pairs hidden."""
        random = np.random.default_rng(seed)
        labels = np.repeat(np.arange(len(sizes)), sizes)
        n_nodes = len(labels)
        possible = np.triu(np.ones((n_nodes, n_nodes), bool), 1)
        sides = None if first_side is None else np.arange(n_nodes) >= first_side
        if sides is not None:
            possible &= sides[:, None] != sides
        hidden = possible & (np.arange(n_nodes)[:, None] < silent)
        hidden &= random.random(hidden.shape) < 0.5
        ties = random.random(hidden.shape) < np.array(chances)[labels][:, labels]
        edges = np.argwhere(possible & ties & ~hidden)
        loops = np.flatnonzero(ties.diagonal() & (sides is None))
        edges = np.concatenate([edges, np.column_stack([loops, loops])])
        return Graph.from_edges(n_nodes, edges, sides=sides, unobserved=np.argwhere(hidden)), labels

    return draw


@pytest.fixture(scope="session")
def partitions():
    def every(graph):
        """Each partition of the nodes whose blocks lie within the sides, once."""
        sides = np.zeros(graph.n_nodes) if graph.sides is None else graph.sides
        found = [[0]]
        for node in range(1, graph.n_nodes):
            found = [
                [*labels, block]
                for labels in found
                for block in range(max(labels) + 2)
                if block not in labels or sides[labels.index(block)] == sides[node]
            ]
        return [np.array(labels) for labels in found]

    return every

"""Graphs on which features are easy to get wrong, and ways to put them in a batch."""

import networkx as nx
import numpy as np
import pytest

from occam_core.batch import Batch
from occam_core.features.measure import measure

AWKWARD = {
    "empty": lambda: nx.empty_graph(5),
    "one edge": lambda: nx.disjoint_union(nx.path_graph(2), nx.empty_graph(1)),
    "matching": lambda: nx.disjoint_union_all([nx.path_graph(2)] * 4),
    "triangle": lambda: nx.complete_graph(3),
    "complete": lambda: nx.complete_graph(19),
    "star": lambda: nx.star_graph(40),
    "path": lambda: nx.path_graph(70),
    "ring": lambda: nx.cycle_graph(33),
    "complete bipartite": lambda: nx.complete_bipartite_graph(4, 18),
    "lattice": lambda: nx.grid_2d_graph(7, 9),
    "hypercube": lambda: nx.hypercube_graph(5),
    "tree": lambda: nx.random_labeled_tree(90, seed=1),
    "equal cliques": lambda: nx.disjoint_union_all([nx.complete_graph(6)] * 10),
    "ring of cliques": lambda: nx.ring_of_cliques(8, 5),
    "tied components": lambda: nx.disjoint_union_all(
        [nx.cycle_graph(6), nx.star_graph(5), nx.path_graph(6), nx.path_graph(3)]
    ),
    "lollipop": lambda: nx.lollipop_graph(12, 40),
    "karate": nx.karate_club_graph,
    "fragments": lambda: nx.gnm_random_graph(130, 70, seed=2),
    "sparse": lambda: nx.gnm_random_graph(100, 150, seed=3),
    "dense": lambda: nx.gnp_random_graph(40, 0.7, seed=4),
    "hubs": lambda: nx.powerlaw_cluster_graph(150, 3, 0.6, seed=5),
}


@pytest.fixture(params=AWKWARD)
def awkward(request):
    return nx.convert_node_labels_to_integers(AWKWARD[request.param]())


@pytest.fixture(scope="session")
def batch_of():
    """networkx graphs of one size as a batch, with each row shuffled as a model may leave it."""

    def build(*graphs, first_side=0):
        rng = np.random.default_rng(0)
        indptr, indices = [], []
        for graph in graphs:
            number = {node: place for place, node in enumerate(graph)}
            indptr.append([len(indices)])
            for node in graph:
                indices.extend(rng.permutation([number[other] for other in graph[node]]))
                indptr[-1].append(len(indices))
        return Batch(np.array(indptr, np.uint32), np.array(indices, np.uint32), first_side)

    return build


@pytest.fixture(scope="session")
def value(batch_of):
    """One feature of one networkx graph."""
    return lambda graph, name, first_side=0: measure(
        batch_of(graph, first_side=first_side), [name]
    )[name][0]

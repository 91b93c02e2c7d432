import networkx as nx
import numpy as np
import pytest

from occam_core.features.lanczos import count_by_lanczos
from occam_core.features.measure import measure


def branching(degrees):
    return (degrees**2).sum() / max(degrees.sum(), 1) - 1


def by_dense_solver(graph, first_side=0):
    """r², and the number of negative eigenvalues for each sign."""
    adjacency = nx.to_numpy_array(graph, weight=None)
    degrees = adjacency.sum(axis=1)
    r2 = branching(degrees[first_side:])
    if first_side:
        r2 = np.sqrt(r2 * branching(degrees[:first_side]))
    if r2 <= 1:
        return r2, (0, 0)
    hessians = (np.diag(r2 - 1 + degrees) + sign * np.sqrt(r2) * adjacency for sign in (-1, 1))
    return r2, tuple((np.linalg.eigvalsh(hessian) < -1e-9).sum() for hessian in hessians)


def with_equal_cliques(core, n_cliques, size):
    graph = nx.disjoint_union_all([core] + [nx.complete_graph(size)] * n_cliques)
    graph.add_edges_from((0, len(core) + size * clique) for clique in range(n_cliques))
    return graph


LARGER = {
    "random": lambda: nx.gnm_random_graph(600, 3000, seed=1),
    "hubs": lambda: nx.barabasi_albert_graph(600, 3, seed=1),
    "planted": lambda: nx.planted_partition_graph(20, 30, 0.4, 0.01, seed=1),
    "disassortative": lambda: nx.planted_partition_graph(3, 150, 0.002, 0.05, seed=1),
    "small world": lambda: nx.watts_strogatz_graph(600, 10, 0.1, seed=1),
    "lattice": lambda: nx.grid_2d_graph(22, 22),
    "hypercube": lambda: nx.hypercube_graph(9),
    "equal cliques on a core": lambda: with_equal_cliques(
        nx.gnm_random_graph(400, 1600, seed=1), 12, 10
    ),
    "complete": lambda: nx.complete_graph(200),
}


def test_n_blocks_matches_a_dense_solver(awkward, value):
    assert value(awkward, "n_blocks") == max(sum(by_dense_solver(awkward)[1]), 1)


@pytest.mark.parametrize("name", LARGER)
def test_lanczos_counts_match_a_dense_solver_with_repeated_eigenvalues_too(name, value, batch_of):
    graph = LARGER[name]()
    r2, expected = by_dense_solver(graph)
    by_degree = nx.empty_graph(sorted(graph, key=graph.degree))
    by_degree.add_edges_from(graph.edges)
    batch = batch_of(by_degree)
    assert count_by_lanczos(batch.indptr[0], batch.indices, r2**0.5, r2 - 1, np.inf) == expected
    assert value(graph, "n_blocks") == sum(expected)


def test_every_graph_of_seven_nodes_matches_a_dense_solver(batch_of):
    graphs = [graph for graph in nx.graph_atlas_g() if len(graph) == 7]
    expected = [max(sum(by_dense_solver(graph)[1]), 1) for graph in graphs]
    assert measure(batch_of(*graphs), ["n_blocks"])["n_blocks"].tolist() == expected


@pytest.mark.parametrize(("n_blocks", "size"), [(2, 50), (4, 50), (10, 30), (10, 400)])
def test_planted_blocks_are_counted(n_blocks, size, value):
    n = n_blocks * size
    graph = nx.planted_partition_graph(n_blocks, size, 12 / size, 1 / n, seed=1)
    assert value(graph, "n_blocks") == n_blocks


@pytest.mark.parametrize(("rows", "columns", "p"), [(30, 80, 0.15), (10, 200, 0.3), (60, 60, 0.07)])
def test_random_two_mode_matrices_have_one_block(rows, columns, p, batch_of):
    graphs = [nx.bipartite.random_graph(rows, columns, p, seed=seed) for seed in range(40)]
    found = measure(batch_of(*graphs, first_side=rows), ["n_blocks"])["n_blocks"]
    assert (found == 1).mean() >= 0.95
    assert found[0] == by_dense_solver(graphs[0], rows)[1][0]


def test_planted_two_mode_blocks_are_counted(value):
    probabilities = np.kron([[0, 1], [1, 0]], np.where(np.eye(3), 0.4, 0.03))
    graph = nx.stochastic_block_model([15] * 3 + [40] * 3, probabilities.tolist(), seed=1)
    assert value(graph, "n_blocks", 45) == 3

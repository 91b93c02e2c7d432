import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from occam_core import BarabasiAlbert, BlockModel, HolmeKim
from occam_core.features.elimination import count_by_elimination, schedule
from occam_core.features.fronts import by_levels
from occam_core.features.lanczos import UNKNOWN, count_by_lanczos
from occam_core.features.measure import measure
from occam_core.features.minimum_degree import by_minimum_degree
from occam_core.features.products import weave
from occam_core.features.structure import all_nodes, components
from occam_core.predictive.simulate import sample_batch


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
    "geometric": lambda: nx.random_geometric_graph(700, 0.06, seed=1),
    "wheel": lambda: nx.wheel_graph(600),
    "two hubs": lambda: nx.complete_bipartite_graph(2, 500),
    "ring of cliques": lambda: nx.ring_of_cliques(100, 6),
    "many small pieces": lambda: nx.disjoint_union_all(
        nx.gnm_random_graph(4 + seed % 9, 16, seed=seed) for seed in range(60)
    ),
}


def test_n_blocks_matches_a_dense_solver(awkward, value):
    assert value(awkward, "n_blocks") == max(sum(by_dense_solver(awkward)[1]), 1)


@pytest.mark.parametrize("name", LARGER)
def test_lanczos_counts_match_a_dense_solver_with_repeated_eigenvalues_too(name, value, batch_of):
    graph = LARGER[name]()
    r2, expected = by_dense_solver(graph)
    batch, counts = batch_of(graph), np.full(2, UNKNOWN)
    ptr = batch.indptr[0]
    matrix = weave(ptr, batch.indices, all_nodes(ptr), 2, np.zeros(len(graph), np.uint32))
    count_by_lanczos(matrix, np.diff(ptr) + r2 - 1 + 1e-7, r2**0.5, np.inf, np.inf, counts)
    assert tuple(counts) == expected
    assert value(graph, "n_blocks") == max(sum(expected), 1)


def assert_both_orders_match_a_dense_solver(graph, batch_of):
    r2, expected = by_dense_solver(graph)
    batch = batch_of(graph)
    ptr, indices, scratch = batch.indptr[0], batch.indices, np.zeros(len(graph), np.uint32)
    order = components(ptr, indices, all_nodes(ptr))[0]
    for fronts in (by_levels(ptr, indices, order, scratch), by_minimum_degree(ptr, indices)):
        assert fronts.pivots.sum() == len(graph)
        found = [
            count_by_elimination(ptr, indices, tie, r2 - 1 + 1e-7, schedule(fronts), scratch)
            for tie in (-(r2**0.5), r2**0.5)
        ]
        assert tuple(found) == expected
        assert not scratch.any()


@pytest.mark.parametrize("name", LARGER)
def test_elimination_in_either_order_matches_a_dense_solver(name, batch_of):
    assert_both_orders_match_a_dense_solver(LARGER[name](), batch_of)


@settings(max_examples=25)
@given(st.integers(90, 300), st.integers(2, 6), st.floats(0, 0.5), st.integers(0, 999))
def test_elimination_matches_a_dense_solver_on_any_small_world(batch_of, n, half, rewiring, seed):
    graph = nx.watts_strogatz_graph(n, 2 * half, rewiring, seed=seed)
    assert_both_orders_match_a_dense_solver(graph, batch_of)


def test_minimum_degree_keeps_the_fronts_of_a_lattice_narrow(batch_of):
    batch = batch_of(nx.grid_2d_graph(100, 100))
    fronts = by_minimum_degree(batch.indptr[0], batch.indices)
    # Level by level, elimination would fill in about 100 ties for each node.
    assert (np.diff(fronts.starts) * fronts.pivots).sum() < 60 * batch.n_nodes


@pytest.mark.parametrize(
    ("model", "n", "draw"),
    [(BarabasiAlbert(), 220, 1022), (BlockModel(), 300, 173), (HolmeKim(), 500, 188)],
)
def test_lanczos_finds_an_eigenvector_that_its_start_vector_almost_misses(model, n, draw):
    batch = sample_batch(model, n, draws=1, seed=3, start=draw)
    expected = sum(by_dense_solver(batch.graph(0).to_networkx())[1])
    assert measure(batch, ["n_blocks"])["n_blocks"] == expected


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

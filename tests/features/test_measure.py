import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from occam_core.errors import InputError
from occam_core.features.measure import measure
from occam_core.features.nodes import NODE_VALUES, node_values
from occam_core.features.table import FEATURES, features_for

ONE_MODE, TWO_MODE = features_for(False), features_for(True)
DENSITIES, SEEDS = st.sampled_from([0, 0.02, 0.1, 0.3, 0.8, 1]), st.integers(0, 10**6)


def assert_as_declared(values):
    for name, column in values.items():
        low, high = FEATURES[name].bounds
        assert column.dtype == float
        assert (np.isfinite(column) & (low <= column) & (column <= high)).all(), name
        assert not FEATURES[name].integer or (column == column.round()).all(), name


@pytest.mark.parametrize("n", range(3, 8))
def test_every_small_graph_has_finite_values_within_the_declared_bounds(n, batch_of):
    graphs = [graph for graph in nx.graph_atlas_g() if len(graph) == n]
    assert_as_declared(measure(batch_of(*graphs), ONE_MODE))


def test_awkward_graphs_have_finite_values_within_the_declared_bounds(awkward, batch_of):
    assert_as_declared(measure(batch_of(awkward), ONE_MODE))


@given(st.integers(1, 12), st.integers(2, 12), DENSITIES, SEEDS)
def test_two_mode_graphs_have_finite_values_within_the_bounds(batch_of, rows, columns, p, seed):
    graph = nx.bipartite.random_graph(rows, columns, p, seed=seed)
    assert_as_declared(measure(batch_of(graph, first_side=rows), TWO_MODE))


def test_the_features_withheld_from_two_mode_graphs_are_those_that_are_always_zero(batch_of):
    values = measure(batch_of(nx.bipartite.random_graph(20, 30, 0.2, seed=1)), ONE_MODE)
    assert {name for name in ONE_MODE if values[name] == 0} == set(ONE_MODE) - set(TWO_MODE)


@given(
    st.sampled_from([3, 9, 40, 70]), st.lists(st.tuples(DENSITIES, SEEDS), min_size=2, max_size=4)
)
def test_a_value_depends_on_neither_the_batch_nor_the_other_names(batch_of, n, recipes):
    batch = batch_of(*(nx.gnp_random_graph(n, p, seed=seed) for p, seed in recipes))
    together = measure(batch, ONE_MODE)
    start = batch.indptr[-1, 0]
    alone = type(batch)(batch.indptr[-1:] - start, batch.indices[start:])
    for name in ONE_MODE:
        assert measure(alone, [name])[name][0] == together[name][-1], name


@given(st.integers(3, 40), DENSITIES, SEEDS)
def test_only_modularity_depends_on_the_numbering_of_nodes(batch_of, n, p, seed):
    graph = nx.gnp_random_graph(n, p, seed=seed)
    shuffled = nx.empty_graph(np.random.default_rng(seed).permutation(n).tolist())
    shuffled.add_edges_from(graph.edges)
    values = measure(batch_of(graph, shuffled), set(ONE_MODE) - {"modularity"})
    for name, (first, second) in values.items():
        assert first == pytest.approx(second, abs=1e-8), name


@pytest.mark.parametrize("name", NODE_VALUES)
def test_node_values_have_a_row_for_each_graph_and_put_a_stars_centre_first(name, batch_of):
    values = node_values(batch_of(nx.cycle_graph(9), nx.star_graph(8)), name)
    assert values[0] == pytest.approx(values[0, 0])
    assert values[1, 0] == pytest.approx(8 if name == "degree" else 1)
    assert (values[1, 1:] < values[1, 0]).all()


@pytest.mark.parametrize(
    ("names", "first_side", "message"),
    [
        (["diametre"], 0, "Did you mean 'diameter'"),
        ([["edges"]], 0, "no feature called"),
        ([], 0, "at least one"),
        (7, 0, "list of names"),
        (["nodf"], 0, "two-mode networks only"),
        (["triangles"], 2, "always 0"),
    ],
)
def test_bad_names_are_refused(names, first_side, message, batch_of):
    with pytest.raises(InputError, match=message):
        measure(batch_of(nx.complete_bipartite_graph(2, 3), first_side=first_side), names)

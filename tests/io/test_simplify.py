"""From stated ties to a simple graph: directions, weights, sides and unobserved pairs."""

import json

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse, stats

import occam_core
from occam_core import InputError, example_network, import_network, read_network
from occam_core.cli import main
from occam_core.io.convert import as_graph
from occam_core.io.examples import EXAMPLES, example_of, load_example

RULES = {"either": np.logical_or, "both": np.logical_and}
OFF_DIAGONAL = ~np.eye(6, dtype=bool)


def survey(elements):
    """Matrices with a mutual tie, so that none is one triangle."""

    def with_mutual_tie(matrix):
        matrix[0, 1], matrix[1, 0] = 4, 5
        matrix[2, 3] = matrix[3, 2] = 6
        return matrix

    return arrays(float, (6, 6), elements=st.sampled_from(elements)).map(with_mutual_tie)


@given(survey([0, 0, 1, 2, 3]), st.sampled_from(list(RULES)), st.integers(1, 4))
def test_a_threshold_and_a_rule_give_what_they_give_cell_by_cell(matrix, rule, threshold):
    graph = read_network(matrix, directions=rule, threshold=threshold)
    expected = RULES[rule](matrix >= threshold, threshold <= matrix.T) & OFF_DIAGONAL
    assert (graph.to_sparse().toarray() == expected).all()


@given(survey([0, 1, np.nan]), st.sampled_from(list(RULES)))
def test_a_pair_is_observed_only_where_both_its_cells_are(matrix, rule):
    graph = read_network(matrix, directions=rule)
    hidden = np.isnan(matrix + matrix.T) & OFF_DIAGONAL
    reported = RULES[rule](matrix > 0, matrix.T > 0) & OFF_DIAGONAL
    assert graph.unobserved.tolist() == np.argwhere(np.triu(hidden)).tolist()
    assert (graph.to_sparse().toarray() == reported).all()
    assert (as_graph(graph).to_sparse().toarray() == (reported & ~hidden)).all()


@pytest.mark.parametrize("rule", RULES)
def test_who_answered_does_not_change_the_density_of_the_observed_pairs(rule):
    matrix = (np.random.default_rng(0).random((300, 300)) < 0.2).astype(float)
    matrix[:60] = np.nan
    reported = read_network(matrix, directions=rule)
    graph, chance = as_graph(reported), {"either": 0.36, "both": 0.04}[rule]
    assert stats.binomtest(graph.n_edges, graph.n_pairs, chance).pvalue > 0.01
    # The control: taking a missing answer for "no tie" does change it.
    assert stats.binomtest(reported.n_edges, 300 * 299 // 2, chance).pvalue < 1e-9


def test_a_missing_cell_of_a_two_mode_matrix_hides_one_pair():
    graph = as_graph(np.array([[1, np.nan, 0], [0, 1, 1]]))
    assert (graph.side_sizes, graph.n_edges, graph.unobserved.tolist()) == ((2, 3), 3, [[0, 3]])


def test_a_density_keeps_the_strongest_ties_and_never_splits_equal_ones():
    upper = np.triu(np.random.default_rng(0).random((20, 20)), 1)
    graph = read_network(upper + upper.T, density=0.1)
    assert set(upper[tuple(graph.edges.T)]) == set(np.sort(upper, axis=None)[-19:])
    coarse = np.ceil(upper * 4)
    assert read_network(coarse, density=0.2).n_edges == (coarse == 4).sum()


def test_a_nearly_complete_weighted_matrix_gets_no_verdict_without_a_threshold():
    matrix = np.abs(np.corrcoef(np.random.default_rng(0).random((12, 30))))
    with pytest.raises(InputError, match="threshold="):
        as_graph(read_network(matrix))
    assert as_graph(matrix, as_reported=True).n_edges == 66
    assert as_graph(read_network(matrix, threshold=0)).n_edges == 66


def test_negative_weights_are_dropped_or_kept_by_size(load, ties):
    text = "a,b,2\nb,c,-3\nc,a,1\n"
    assert ties(load(text, negative="drop")) == {"a-b": 2, "a-c": 1}
    assert ties(load(text, negative="absolute")) == {"a-b": 2, "a-c": 1, "b-c": 3}


def test_repeats_add_up_but_a_mirrored_list_does_not_double(load, ties):
    assert ties(load("a,b,2\na,b,3\nb,c,1\n")) == {"a-b": 5, "b-c": 1}
    assert ties(load("a,b,2\nb,a,2\nb,c,1\nc,b,1\n")) == {"a-b": 2, "b-c": 1}


def test_the_largest_component_keeps_its_attributes_and_says_what_went(load):
    graph = load("x,y\na,b\nb,c\n", nodes="id,g\nc,3\nb,2\na,1", largest_component=True).graph
    assert (graph.names, graph.attributes["g"].tolist()) == (("a", "b", "c"), [1, 2, 3])
    assert "3 of 5 nodes" in graph.discarded[-1]


def test_the_user_can_name_the_sides(load):
    nodes = "id,kind,age\na,plant,1\nb,bee,1\nc,plant,2\nd,bee,2\n"
    assert load("a,b\nb,c\n", nodes=nodes).graph.sides is None
    assert load("a,b\nb,c\n", nodes=nodes, sides="kind").graph.side_sizes == (2, 2)
    with pytest.raises(InputError, match="Choose from: 'kind'"):
        load("a,b\nb,c\n", nodes=nodes, sides="age")


def test_networkx_dense_and_sparse_give_one_graph():
    reference = nx.karate_club_graph()
    dense = nx.to_numpy_array(reference)
    for other in (
        reference,
        nx.DiGraph(reference),
        nx.MultiDiGraph(reference),
        dense.astype(np.uint8),
        sparse.lil_matrix(dense),
    ):
        assert (nx.to_numpy_array(as_graph(other).to_networkx()) == dense).all()
    assert as_graph(as_graph(nx.davis_southern_women_graph()).to_networkx()).side_sizes == (18, 14)


@pytest.mark.parametrize("bad", ["file.csv", None, [[0, 1]], np.ones(3), np.array([["a"]])])
def test_what_is_not_a_graph_is_refused(bad):
    with pytest.raises(InputError, match="Give a"):
        as_graph(bad)


@pytest.mark.parametrize(
    "options",
    [
        {"direction": "both"},
        {"directions": "all"},
        {"threshold": float("nan")},
        {"threshold": 99},
        {"density": 1.5},
        {"density": 0.1, "threshold": 1},
        {"header": "yes"},
        {"format": "gmll"},
        {"source": "nobody"},
        {"encoding": "klingon"},
    ],
    ids=str,
)
def test_bad_options_are_refused_by_name(load, options):
    with pytest.raises(InputError, match=next(iter(options))):
        load("a,b,1\nb,c,2\n", **options)


def test_a_networks_source_and_the_command_line_load_it_again(tmp_path, capsys):
    path = tmp_path / "it's.csv"
    path.write_text("a,b,1\nb,a,2\nb,c,3\nc,b,3\nc,d,4\n")
    networks = [
        import_network(path, directions="both", threshold=2.0),
        *map(load_example, EXAMPLES),
    ]
    for network in networks:
        names = {name: getattr(occam_core, name) for name in ("read_network", "example_network")}
        assert eval(network.source, names).digest == network.graph.digest
    assert main(["read", str(path), "--directions", "both", "--threshold", "2", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["edges"], printed["summary"]) == (1, list(networks[0].summary))
    assert main(["read", str(tmp_path / "absent.csv")]) == 2


def test_stronger_groups_only_add_ties_within_and_remove_ties_between():
    weak, strong = (
        example_network("planted", strength=s).to_sparse().toarray() for s in (0.3, 0.4)
    )
    within = np.equal.outer(np.arange(100) < 50, np.arange(100) < 50)
    assert set((strong - weak)[within]) == {0, 1}
    assert set((strong - weak)[~within]) == {0, -1}
    assert example_of(load_example("planted", strength=0.3)) == ("planted", {"strength": 0.3})


def test_dropping_the_negative_correlations_is_no_threshold():
    matrix = np.corrcoef(np.random.default_rng(0).random((20, 30)))
    with pytest.raises(InputError, match="threshold="):
        as_graph(read_network(matrix, negative="drop"))
    kept = as_graph(read_network(matrix, negative="drop", threshold=0))
    assert kept.n_edges == (np.triu(matrix, 1) > 0).sum()
    matrix[np.abs(matrix) < 0.1] = 0
    assert as_graph(read_network(matrix, negative="drop")).n_edges == (np.triu(matrix, 1) > 0).sum()


def test_an_array_of_pairs_is_not_silently_a_two_mode_matrix(ties):
    pairs = np.array([[0, 1], [1, 2], [2, 7], [7, 0]])
    for array in (pairs, pairs.T, np.column_stack([pairs, np.ones(4)])):
        with pytest.raises(InputError, match="layout="):
            as_graph(array)
        assert set(ties(read_network(array, layout="edges"))) == {"0-1", "1-2", "2-7", "0-7"}
        assert read_network(array, layout="matrix").side_sizes == array.shape
    assert read_network(pairs, layout="edges", two_mode=True).side_sizes == (4, 4)

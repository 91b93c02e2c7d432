import pickle

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from occam_core import Graph, InputError
from occam_core.batch import Batch
from occam_core.pairs import sort_keys

pairs = st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=30)


def as_set(rows):
    return {frozenset(row) for row in np.asarray(rows).tolist()}


@given(pairs)
def test_edges_degrees_and_loops_match_networkx(edges):
    graph, reference = Graph.from_edges(8, edges), nx.empty_graph(8)
    reference.add_edges_from(edges)
    assert graph.loops.tolist() == sorted(nx.nodes_with_selfloops(reference))
    reference.remove_edges_from(list(nx.selfloop_edges(reference)))
    assert graph.edges.tolist() == sorted(map(sorted, reference.edges))
    assert graph.degrees.tolist() == [degree for _, degree in reference.degree]
    assert (graph.to_sparse().toarray() == nx.to_numpy_array(reference)).all()


@given(pairs, pairs)
def test_the_observed_graph_has_no_edge_on_an_unobserved_pair(edges, hidden):
    graph = Graph.from_edges(8, edges, unobserved=hidden)
    assert graph.unobserved.tolist() == sorted(sorted(p) for p in as_set(hidden) if len(p) == 2)
    assert as_set(graph.observed.edges) == as_set(graph.edges) - as_set(hidden)
    assert graph.observed.n_pairs == graph.n_pairs == 28 - len(graph.unobserved)
    assert graph.observed.observed is graph.observed


def test_weights_follow_their_edges_through_merging_hiding_and_subgraphs():
    edges = [(2, 3), (1, 0), (0, 1), (1, 2)]
    graph = Graph.from_edges(4, edges, weights=[7, 1, 2, 5], unobserved=[(2, 1)])
    assert graph.weights.tolist() == [3, 5, 7]
    assert graph.observed.weights.tolist() == [3, 7]
    part = graph.subgraph([3, 2, 1])
    assert (part.names, part.weights.tolist()) == (("3", "2", "1"), [7, 5])
    assert part.unobserved.tolist() == [[1, 2]]


def test_only_pairs_across_the_sides_count():
    graph = Graph.from_edges(5, [(0, 1)], unobserved=[(0, 2), (0, 3)]).with_sides([0, 1, 0, 1, 1])
    assert (graph.side_sizes, graph.n_pairs) == ((2, 3), 5)
    assert Batch.of(graph).first_side == 2
    with pytest.raises(InputError, match="within a side"):
        Graph.from_edges(3, [(0, 1)], sides=[0, 0, 1])


def test_the_digest_tells_apart_every_part_of_a_graph():
    changes = [
        {},
        {"names": "abc"},
        {"attributes": {"g": [1, 1, 2]}},
        {"attributes": {"g": [1, 2, 2]}},
        {"weights": [2]},
        {"sides": [0, 1, 1]},
        {"unobserved": [(0, 2)]},
    ]
    digests = {Graph.from_edges(3, [(0, 1)], **change).digest for change in changes}
    assert len(digests) == len(changes)
    assert Graph.from_edges(3, [(1, 0), (0, 1)]).digest in digests


def test_arrays_stay_read_only_on_the_way_to_a_worker():
    graph = pickle.loads(pickle.dumps(Graph.from_edges(3, [(0, 1)], attributes={"g": [1, 1, 2]})))
    for array in (graph.indices, graph.indptr, graph.attributes["g"]):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


@pytest.mark.parametrize("edges", [[(0, 3)], [(-1, 0)], [(0.5, 1)], [(0, 1, 2)], [("a", "b")]])
def test_bad_pairs_are_refused(edges):
    with pytest.raises(InputError, match="whole node numbers"):
        Graph.from_edges(3, edges)


@pytest.mark.parametrize("n_nodes", [2**15 - 1, 2**15, 2**21])
def test_weights_add_up_at_every_width_of_key(n_nodes):
    random = np.random.default_rng(0)
    edges, weights = n_nodes - 1 - random.integers(40, size=(500, 2)), random.random(500)
    graph = Graph.from_edges(n_nodes, edges, weights=weights, names=[""] * n_nodes)
    expected = {}
    for (i, j), weight in zip(np.sort(edges).tolist(), weights, strict=True):
        if i != j:
            expected[i, j] = expected.get((i, j), 0) + weight
    assert [*map(tuple, graph.edges.tolist())] == sorted(expected)
    assert graph.weights == pytest.approx([expected[pair] for pair in sorted(expected)])


def test_keys_too_wide_to_carry_their_places_are_sorted_too():
    keys, weights = sort_keys(np.array([2**62, 1, 2**61]), np.array([3.0, 1, 2]))
    assert (keys.tolist(), weights.tolist()) == ([1, 2**61, 2**62], [1, 2, 3])

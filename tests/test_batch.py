import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from occam_core.batch import Batch
from occam_core.graph import Graph


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=30))
def test_a_graph_comes_back_from_a_batch_of_one_without_its_self_loops(edges):
    batch = Batch.of(Graph.from_edges(8, edges))
    assert (len(batch), batch.n_nodes, batch.first_side) == (1, 8, 0)
    expected = sorted({(min(pair), max(pair)) for pair in edges if pair[0] != pair[1]})
    assert list(map(tuple, batch.graph(0).edges)) == expected


def test_arrays_have_the_one_type_that_kernels_are_compiled_for():
    batch = Batch.of(Graph.from_edges(3, [(0, 1)]))
    for array in (batch.indptr, batch.indices):
        assert (array.dtype, array.flags.c_contiguous, array.flags.writeable) == (
            np.uint32,
            True,
            True,
        )


def test_a_later_member_is_read_from_its_own_offsets_in_any_order():
    indptr = np.array([[0, 1, 2, 2], [2, 3, 4, 6]], np.uint32)
    batch = Batch(indptr, np.array([1, 0, 2, 2, 1, 0], np.uint32))
    assert batch.graph(0).edges.tolist() == [[0, 1]]
    assert batch.graph(1).edges.tolist() == [[0, 2], [1, 2]]


def test_the_first_side_of_a_two_mode_graph_is_numbered_first():
    batch = Batch.of(Graph.from_edges(5, [(0, 1), (1, 2), (3, 4)], sides=[1, 0, 1, 0, 1]))
    assert batch.first_side == 2
    assert batch.graph(0).edges.tolist() == [[0, 2], [0, 3], [1, 4]]
    assert batch.graph(0).side_sizes == (2, 3)

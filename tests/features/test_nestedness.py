from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse


def graph_of(matrix):
    return nx.bipartite.from_biadjacency_matrix(sparse.csr_array(matrix.astype(int)))


@given(arrays(bool, st.tuples(st.integers(1, 8), st.integers(2, 8)), fill=st.nothing()))
def test_nodf_matches_its_definition_pair_by_pair(value, matrix):
    scores = [
        0 if a.sum() == b.sum() else (a & b).sum() / max(min(a.sum(), b.sum()), 1)
        for side in (matrix, matrix.T)
        for a, b in combinations(side, 2)
    ]
    assert value(graph_of(matrix), "nodf", len(matrix)) == pytest.approx(100 * np.mean(scores))


def test_a_triangular_matrix_is_perfectly_nested_and_a_diagonal_one_not_at_all(value):
    assert value(graph_of(np.tri(9)), "nodf", 9) == 100
    assert value(graph_of(np.eye(9)), "nodf", 9) == 0

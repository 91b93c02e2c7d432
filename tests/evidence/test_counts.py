import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from occam_core.evidence.counts import block_counts, total_counts


@given(
    seed=st.integers(0, 10**6),
    mode=st.sampled_from(["plain", "loops", "ignored loops", "two-mode"]),
    hidden=st.sampled_from([0.0, 0.3]),
)
def test_counts_match_a_walk_over_all_pairs(random_graph, observed_pairs, seed, mode, hidden):
    first_side = 4 if mode == "two-mode" else 0
    graph = random_graph(9, 0.4, seed, loops="loops" in mode, first_side=first_side, hidden=hidden)
    labels = np.random.default_rng(seed).permutation(9) % 3
    listed = observed_pairs(graph, mode == "loops")
    edges, pairs = np.zeros((2, 3, 3))
    for i, j, is_edge in listed:
        for cell in {(labels[i], labels[j]), (labels[j], labels[i])}:
            edges[cell] += is_edge
            pairs[cell] += 1
    counts = block_counts(graph, labels, self_loops=mode == "loops")
    np.testing.assert_array_equal(counts.edges, edges)
    np.testing.assert_array_equal(counts.pairs, pairs)
    assert total_counts(graph, self_loops=mode == "loops") == (listed[:, 2].sum(), len(listed))

import igraph
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from occam_core import Graph, block_agreement, score_models


def agreement(blocks, groups):
    graph = Graph.from_edges(len(blocks), [(0, 1)], attributes={"blocks": blocks, "known": groups})
    scores = score_models(graph, ["blocks", "known"], "sbm", infer_blocks=False, shuffles=0)
    return {row.groups: row for row in block_agreement(graph, scores, "sbm (blocks)")}["known"]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), max_size=30))
def test_adjusted_rand_equals_igraph(pairs):
    blocks, groups = map(list, zip((0, 0), (0, 1), (1, 1), *pairs, strict=True))
    expected = igraph.compare_communities(blocks, groups, "adjusted_rand")
    assert agreement(blocks, groups).adjusted_rand == pytest.approx(expected, abs=1e-12)


def test_blocks_that_subdivide_the_groups_keep_a_full_majority():
    found = agreement(np.arange(400) // 50, np.arange(400) // 200)
    assert found.majority == 1
    assert found.adjusted_rand < 0.3
    # A fair binomial of 50 is on average 2.8 from its middle.
    assert found.majority_by_chance == pytest.approx(0.5 + 2.8 / 50, abs=0.015)

import numpy as np
import pytest

from occam_core import empirical_graphon


def test_graphon_orders_shuffled_nodes_by_their_planted_blocks(plant):
    graph, _ = plant([120, 80], [[0.3, 0.02], [0.02, 0.5]])
    model = empirical_graphon(graph.subgraph(np.random.default_rng(0).permutation(200)))
    cuts, chances = model.picture(most=200)
    first = np.asarray(cuts[:-1]) < 120
    assert tuple(model.block_sizes) == (120, 80)
    assert chances[first][:, first].mean() == pytest.approx(0.3, abs=0.02)
    assert chances[first][:, ~first].mean() == pytest.approx(0.02, abs=0.01)

import numpy as np
import pytest

from occam_core import InputError
from occam_core.evidence.groups import known_groups, shuffled


@pytest.mark.parametrize("grouping", [("side", "age"), "side × age", "side*age"])
def test_crossed_groups_are_the_combinations_that_occur(random_graph, grouping):
    graph = random_graph(5, 0.5, 0, side=list("LLRRR"), age=[10, 9, 9, 9, 9])
    blocks = known_groups(graph, [grouping])["side × age"]
    assert blocks.names == ("L, 9", "L, 10", "R, 9")
    assert blocks.labels.tolist() == [1, 0, 2, 2, 2]


@pytest.mark.parametrize("values", [[2.0, np.nan, 1.0, np.nan], ["2", None, "1", np.nan]])
def test_nodes_without_a_value_form_the_last_group(random_graph, values):
    blocks = known_groups(random_graph(4, 0.5, 0, year=np.array(values, object)), "year")["year"]
    assert blocks.names == ("1", "2", "(missing)")
    assert blocks.labels.tolist() == [1, 2, 0, 2]


def test_two_mode_blocks_lie_within_a_side_even_when_shuffled(random_graph):
    graph = random_graph(12, 0.5, 0, first_side=5, kind=list("ab") * 6)
    graph = graph.subgraph(np.random.default_rng(0).permutation(12))
    labels = known_groups(graph, ["kind"])["kind"].labels
    dealt = shuffled(graph, labels, np.random.default_rng(1))
    assert (labels // 2 == graph.sides).all()
    assert (dealt // 2 == graph.sides).all()
    assert sorted(dealt) == sorted(labels)
    assert (dealt != labels).any()


def test_an_attribute_called_inferred_is_not_taken_for_inferred_blocks(random_graph):
    graph = random_graph(4, 0.5, 0, inferred=[0, 0, 1, 1])
    assert list(known_groups(graph, ["inferred"])) == ["attribute inferred"]


def test_an_unknown_attribute_is_named_with_the_nearest(random_graph):
    with pytest.raises(InputError, match="Did you mean 'tissue'"):
        known_groups(random_graph(4, 0.5, 0, tissue=[0, 0, 1, 1]), ["tisue"])

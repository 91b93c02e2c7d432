import pytest

from occam_core.errors import InputError
from occam_core.features.cost import estimate_seconds
from occam_core.features.table import FEATURES, MOTIFS


@pytest.mark.parametrize("name", FEATURES)
def test_every_feature_costs_more_on_a_larger_graph(name):
    sizes = [(3, 0), (100, 300), (100, 4000), (100_000, 500_000)]
    costs = [estimate_seconds([name], *size) for size in sizes]
    assert 0 < costs[0] < costs[1] < costs[2] < costs[3]


def test_features_that_are_computed_together_are_charged_once():
    size = (1000, 5000)
    assert estimate_seconds([*MOTIFS, "diameter"], *size) == pytest.approx(
        estimate_seconds(["clique4"], *size) + estimate_seconds(["mean_path_length"], *size)
    )


def test_an_unknown_feature_is_refused():
    with pytest.raises(InputError, match="no feature"):
        estimate_seconds(["colour"], 10, 10)

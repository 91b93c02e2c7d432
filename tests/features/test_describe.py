import json

import networkx as nx
import pytest

from occam_core import Graph, InputError, describe
from occam_core.cli import main
from occam_core.features.table import features_for


def test_networkx_graphs_and_matrices_give_the_same_description():
    graph = nx.florentine_families_graph()
    description = describe(graph)
    assert list(description) == features_for(False)
    assert description["transitivity"] == pytest.approx(nx.transitivity(graph))
    assert describe(nx.to_numpy_array(graph)) == pytest.approx(description)


def test_a_two_mode_graph_is_described_by_side_whatever_the_order_of_its_nodes():
    graph = Graph.from_edges(5, [(0, 1), (1, 2), (1, 4), (3, 4)], sides=[1, 0, 1, 0, 1])
    description = describe(graph)
    assert list(description) == features_for(True)
    assert description["density"] == pytest.approx(4 / 6)
    assert description["nodf"] == pytest.approx(100 * 3 / 4)


def test_unobserved_pairs_are_mentioned():
    graph = Graph.from_edges(4, [(0, 1)], unobserved=[(2, 3), (1, 3)])
    assert "2 pairs were not observed" in str(describe(graph, "edges"))


@pytest.mark.parametrize("n", [0, 1, 2])
def test_tiny_graphs_are_refused(n):
    with pytest.raises(InputError):
        describe(nx.path_graph(n))


def test_the_command_prints_a_table_or_names_with_values(tmp_path, capsys):
    path = tmp_path / "karate.gml"
    nx.write_gml(nx.karate_club_graph(), path)
    assert main(["describe", str(path), "--features", "triangles", "star4", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"triangles": 45, "star4": 1098}
    assert main(["describe", str(path)]) == 0
    assert ["star4", "1,098"] in [line.split() for line in capsys.readouterr().out.splitlines()]
    assert main(["describe", str(path), "--features", "colour"]) == 2

import json

import networkx as nx
import pytest

from occam_core import Graph, InputError, describe
from occam_core.cli import main
from occam_core.features.measure import measure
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


def test_a_large_graph_gives_the_same_values_on_threads_with_progress(batch_of):
    graph, names = nx.gnm_random_graph(1500, 4000, seed=1), ["betweenness_centralization", "edges"]
    reports = []
    description = describe(graph, names, progress=reports.append)
    expected = measure(batch_of(graph), names)
    assert description == pytest.approx({name: expected[name][0] for name in names})
    assert (reports[0].done, reports[-1].done) == (0, reports[-1].total)


def test_a_costly_run_says_so_first_and_can_be_given_up():
    def give_up(progress):
        raise TimeoutError(progress.message)

    with pytest.raises(TimeoutError, match=r"about [\d,]+ s, mostly for betweenness"):
        describe(Graph.from_edges(100_000, [(0, 1)]), progress=give_up)

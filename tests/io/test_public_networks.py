"""Real files, against counts that were made independently."""

import json

import numpy as np
import pytest

from occam_core import InputError, import_network, read_network, suggest_groups


def test_every_network_in_the_manifest_reads_to_its_counts(data):
    folder = data / "networks"
    entries = json.loads((folder / "manifest.json").read_text())
    assert len(entries) > 30
    for entry in entries:
        for companion in [None, *(folder / other["file"] for other in entry["companions"])]:
            graph = read_network(
                folder / entry["file"], companion, sheet=entry.get("counted_sheet")
            )
            found = {
                "file": entry["file"],
                "nodes": graph.n_nodes,
                "edges": graph.n_edges,
                "self_loops": graph.n_self_loops,
                "isolated_nodes": int((graph.degrees == 0).sum()),
                "weighted": graph.weights is not None,
                "directed": any("Directions" in sentence for sentence in graph.discarded),
                "sides": graph.side_sizes and list(graph.side_sizes),
            }
            assert found == {key: entry.get(key) for key in found}
            assert set(entry["node_attributes"]) <= set(suggest_groups(graph))
            assert len(set(graph.names)) == graph.n_nodes


@pytest.mark.parametrize(
    ("file", "companion", "levels"),
    [
        ("YeastS.net", "Yeast.clu", {"PIN_class": 13}),
        ("email-Eu-core.txt", "email-Eu-core-department-labels.txt", {"column 2": 42}),
        ("facebook_edges.csv", "facebook_target.csv", {"page_type": 4}),
        ("strucMatrix_ctx.csv", "strucLabels_ctx.csv", {"hemisphere": 2}),
        ("faa_routes_edges.csv", "faa_routes_nodes.csv", {}),
        ("asoiaf-all-edges.csv", "asoiaf-all-nodes.csv", {}),
        ("airlines.graphml", None, {}),
        ("ht2009_15min.gexf.gz", None, {}),
    ],
)
def test_groups_are_offered_and_ids_and_coordinates_are_not(data, file, companion, levels):
    graph = read_network(data / "networks" / file, companion and data / "networks" / companion)
    assert {name: len(set(graph.attributes[name])) for name in suggest_groups(graph)} == levels


def test_a_workbook_of_eight_networks_asks_which(data):
    path = data / "networks" / "synapse_count_matrices.xlsx"
    with pytest.raises(InputError, match=r"sheet=.*Dataset1.*Dataset8"):
        read_network(path)
    entries = json.loads((path.parent / "manifest.json").read_text())
    sheets = next(entry["sheets"] for entry in entries if entry["file"] == path.name)
    assert len(sheets) == 8
    for sheet, counts in sheets.items():
        graph = read_network(path, sheet=sheet)
        found = {"nodes": graph.n_nodes, "edges": graph.n_edges, "self_loops": graph.n_self_loops}
        assert found == counts


def test_the_connectomes_read_to_their_counts_and_groups(data):
    folder = data / "connectomes"
    for scan in json.loads((folder / "manifest.json").read_text())["scans"]:
        graph = read_network(folder / scan["edges_file"], nodes=folder / scan["nodes_file"])
        assert (graph.n_nodes, graph.n_edges) == (scan["nodes"], scan["edges"])
        assert dict(zip(*np.unique_counts(graph.attributes["Y"]), strict=True)) == scan["Y_counts"]
        assert suggest_groups(graph) == ["hemisphere", "tissue", "Y", "region"]


def test_a_connectome_is_the_same_from_graphml_and_from_two_tables(data, ties):
    folder = data / "connectomes"
    one = read_network(folder / "scan1.graphml")
    two = read_network(folder / "scan1_edges.csv", folder / "scan1_nodes.csv")
    assert ties(one) == ties(two)
    assert dict(one.to_networkx().nodes(data=True)) == dict(two.to_networkx().nodes(data=True))


def test_a_survey_is_analysed_on_pairs_of_respondents(data):
    network = import_network(data / "networks" / "sorority_matrix_wmissingdata.csv")
    assert network.graph.n_pairs == 58 * 57 // 2
    assert (network.graph.n_edges, network.graph.observed.n_edges) == (120, 88)
    assert "35.3% of all" in " ".join(network.summary)

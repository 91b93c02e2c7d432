import networkx as nx
import pytest

from occam_core import check_fit, check_robustness, import_network
from occam_core.io.examples import load_example
from occam_core.report.document import to_html
from occam_core.report.evidence import EvidenceQuestion

HOSTILE = "<img src=x> *\"club'"


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    graph = nx.karate_club_graph()
    for node, values in graph.nodes(data=True):
        values.update({HOSTILE: values.pop("club"), "parity": "eo"[node % 2]})
    path = tmp_path_factory.mktemp("network") / "it's.graphml"
    nx.write_graphml(graph, path)
    return import_network(path, threshold=2)


def run(script):
    names = {}
    exec(script, names)
    return names


def test_the_script_reproduces_every_number_of_the_default_page():
    network, asked = load_example("florentine"), EvidenceQuestion()
    scores = asked.answer(network)
    again = run(asked.report(network, scores).script)
    assert again["scores"].to_dict() == scores.to_dict()
    assert again["fit"].to_dict() == check_fit(network.graph, scores).to_dict()


def test_the_script_carries_the_file_the_settings_and_the_robustness(network):
    asked = EvidenceQuestion(
        crossed=True, families=("er", "sbm"), n_blocks=2, prior=(1.5, 7.0), self_loops=True, seed=5
    )
    scores = asked.answer(network)
    robustness = check_robustness(network.graph, scores, weighted=network.unthresholded)
    report = asked.report(network, scores, robustness=robustness)
    again = run(report.script)
    assert again["scores"].to_dict() == scores.to_dict()
    assert again["robustness"] == robustness
    assert len(robustness.sweeps) == len(scores.groupings) == 3
    for fact in (
        "34 nodes",
        "Beta(1.5, 7)",
        "seed 5",
        "fixed at 2",
        "weigh 2 or more",
        "self-loops",
    ):
        assert fact in report.methods
    assert scores.verdict.sentence in report.methods
    assert "<img src=x>" not in to_html(report).split("</head>")[1]


def test_the_papers_view_has_three_families_and_cites_only_what_it_used():
    network, asked = load_example("karate"), EvidenceQuestion(paper_view=True)
    scores = asked.answer(network)
    assert {model.name for model in scores.models} == {"er", "ie", "rank1_sbm (club)"}
    report = asked.report(network, scores)
    assert [source.split(",")[0] for source in report.references] == ["Gelman", "Kass", "Wang"]
    assert "inferred" not in report.methods
    assert any("fits badly" in note for note in report.notes)


def test_a_prior_fitted_to_the_same_network_is_flagged():
    karate, other = load_example("karate"), load_example("florentine")
    asked = EvidenceQuestion(families=("er", "ie"), prior_fitted_to=karate.graph.digest)
    assert "used twice" in asked.answer(karate).verdict.notes[0]
    assert not asked.answer(other).verdict.notes


def test_a_grouping_is_reported_against_erdos_renyi_even_when_that_was_not_asked_for():
    network, asked = load_example("karate"), EvidenceQuestion(families=("planted",))
    table = asked.report(network, asked.answer(network)).tables["Known groupings."]
    assert table["Compared with"].tolist() == ["Erdős–Rényi"]

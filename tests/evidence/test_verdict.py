from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from occam_core import Graph, read_network, score_models
from occam_core.evidence.problem import Problem
from occam_core.evidence.table import PAPER_FAMILIES
from occam_core.evidence.verdict import decide
from occam_core.io.convert import as_graph

KNOWN_ONLY = {"infer_blocks": False, "shuffles": 0}


@pytest.fixture(scope="module")
def verdict_on():
    """The verdict when "No structure" has a log evidence of 0, and its rival these fields."""
    graph = as_graph(nx.karate_club_graph())
    richer, simpler = score_models(graph, families=["er", "rdpg"]).explanations

    def verdict(**fields):
        rows = [replace(simpler, log_evidence=0.0), replace(richer, **{"error": 0.0, **fields})]
        return decide(Problem(graph), sorted(rows, key=lambda row: -row.log_evidence))

    return verdict


@pytest.mark.parametrize(
    ("factor", "winner", "word"),
    [
        (1e-3, "No structure", "very strong"),
        (0.5, "No structure", "slight"),
        (2.9, "No structure", "slight"),
        (3.1, "Uneven degrees", "positive"),
        (21, "Uneven degrees", "strong"),
        (151, "Uneven degrees", "very strong"),
    ],
)
def test_the_richer_model_must_be_clearly_ahead(verdict_on, factor, winner, word):
    verdict = verdict_on(log_evidence=np.log(factor))
    assert (verdict.winner, verdict.strength) == (winner, word)
    assert f"{word} evidence" in verdict.sentence


@pytest.mark.parametrize(
    "fields",
    [
        {"log_evidence": 3.0, "error": 2.0},
        {"log_evidence": -3.0, "error": 2.0},
        {"log_evidence": -30.0, "kind": "lower_bound", "headroom": 40.0},
    ],
)
def test_overlapping_errors_or_bounds_are_too_close_to_call(verdict_on, fields):
    verdict = verdict_on(**fields)
    assert verdict.winner == "No structure"
    assert verdict.sentence.startswith("Too close to call")


def test_the_word_allows_for_the_error_and_says_so(verdict_on):
    sentence = verdict_on(log_evidence=np.log(29), error=0.4).sentence
    assert sentence.endswith("29, which, allowing for its error, is positive evidence.")


def test_a_bound_is_never_quoted_as_the_factor_itself(verdict_on):
    bound = {"kind": "lower_bound", "headroom": np.log(100)}
    assert "at least 1,000," in verdict_on(log_evidence=np.log(1000), **bound).sentence
    behind = verdict_on(log_evidence=-np.log(1000), **bound)
    assert "about 10 or more" in behind.sentence
    assert behind.strength == "positive"


def test_a_win_for_independent_edges_is_put_down_to_the_density(random_graph):
    scores = score_models(random_graph(60, 0.5, 1), families=PAPER_FAMILIES, **KNOWN_ONLY)
    assert scores.best == "ie"
    assert "no sign of structure" in scores.verdict.sentence
    assert "p fixed at 0.5" in scores.verdict.sentence


@pytest.mark.parametrize("chance", [0, 1])
def test_no_grouping_matters_in_an_empty_or_a_complete_graph(random_graph, chance):
    graph = random_graph(200, chance, 0, half=np.arange(200) % 2, one=np.arange(200) == 0)
    scores = score_models(graph, ["half", "one"], **KNOWN_ONLY)
    assert scores.winner.topic == "none"
    assert [row.matters for row in scores.groupings] == [False, False]


def test_labels_that_beat_er_only_through_uneven_degrees_do_not_matter(random_graph):
    random = np.random.default_rng(0)
    columns = {str(index): random.permutation(150) % 2 for index in range(20)}
    activity = random.uniform(0, 1, 150)
    graph = random_graph(150, np.outer(activity, activity), 0, **columns)
    scores = score_models(graph, list(columns), **KNOWN_ONLY)
    assert all(scores[f"dc_sbm ({name})"].log_bayes_factor > 100 for name in columns)
    assert sum(row.matters for row in scores.groupings) <= 1
    # With no model of degrees to judge against, the shuffles have to catch lucky labels.
    lucky = sorted(columns, key=lambda name: scores[f"sbm ({name})"].log_evidence)[-3]
    (grouping,) = score_models(
        graph, [lucky], ["er", "sbm"], infer_blocks=False, shuffles=39
    ).groupings
    assert grouping.log_bayes_factor > np.log(3)
    assert not grouping.matters


def test_hemisphere_matters_in_a_connectome_and_tissue_only_beats_its_shuffles(data):
    graph = read_network(data / "connectomes/scan1.graphml")
    hemisphere, tissue = score_models(
        graph, ["hemisphere", "tissue"], infer_blocks=False, shuffles=10
    ).groupings
    assert hemisphere.matters
    assert hemisphere.baseline == "rdpg"
    assert max(hemisphere.shuffled) < 0
    assert not tissue.matters
    assert "beats all 10 shuffles" in tissue.sentence


def test_grade_matters_in_a_class(data):
    folder = data / "networks"
    graph = read_network(
        folder / "class555_matrix.csv", nodes=folder / "class555_attributedata.csv"
    )
    scores = score_models(graph, ["grade", "race"], infer_blocks=False)
    assert {row.groups: row.matters for row in scores.groupings} == {"grade": True, "race": False}
    assert np.exp(scores["planted (grade)"].log_bayes_factor) == pytest.approx(122, rel=0.01)


def test_not_answering_is_no_structure_and_the_verdict_says_how_much_is_missing(random_graph):
    whole, is_absent = random_graph(40, 0.2, 0), np.arange(40) < 8
    pairs = np.column_stack(np.triu_indices(40, 1))
    graph = Graph.from_edges(
        40,
        whole.edges[~is_absent[whole.edges].any(axis=1)],
        unobserved=pairs[is_absent[pairs].any(axis=1)],
        attributes={"absent": is_absent},
    )
    scores = score_models(graph, ["absent"], **KNOWN_ONLY)
    assert not scores.groupings[0].matters
    assert "284 of the 780 pairs (36.4%) were not observed" in scores.verdict.notes[0]
    for row in score_models(whole.subgraph(~is_absent), **KNOWN_ONLY).models:
        assert scores[row.name].log_evidence == pytest.approx(row.log_evidence, abs=0.03)


def test_a_two_mode_network_counts_pairs_across_its_sides_and_skips_other_families(random_graph):
    graph = random_graph(50, 0.2, 0, first_side=20, half=np.arange(50) % 2)
    scores = score_models(graph, ["half"], **KNOWN_ONLY)
    assert scores.n_pairs == 600
    assert scores.winner.topic == "none"
    assert {row.family for row in scores.skipped} == {"rank1_sbm", "rank2_sbm", "planted", "rdpg"}
    assert all("two-mode" in row.reason for row in scores.skipped)

import json
import pickle

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from occam_core import InputError, read_network, score_models
from occam_core.evidence.table import FAMILIES

# Erdős–Rényi, then rank-1 and the full block model by hemisphere, tissue and both.
CONNECTOMES = {
    1: (-61079.84, -61085.34, -58242.77, -56349.90, -56247.61, -56352.12, -53032.33),
    2: (-56162.99, -56166.27, -51761.57, -52884.65, -52797.34, -52895.45, -48251.59),
    3: (-57920.33, -57896.44, -54588.77, -53670.90, -53579.37, -53623.24, -49884.51),
    4: (-53793.17, -53783.53, -49697.94, -50692.79, -50572.32, -50690.11, -46332.02),
}


@pytest.fixture(scope="module")
def karate():
    reports = []
    return score_models(
        nx.karate_club_graph(), ["club"], shuffles=3, progress=reports.append
    ), reports


@pytest.mark.parametrize("scan", CONNECTOMES)
def test_connectomes_match_their_known_evidences(data, scan):
    stem = data / "connectomes" / f"scan{scan}"
    graph = read_network(f"{stem}_edges.csv", nodes=f"{stem}_nodes.csv")
    groups, families = ["hemisphere", "tissue", "hemisphere × tissue"], ["rank1_sbm", "sbm"]
    scores = score_models(graph, groups, ["er", *families], infer_blocks=False, shuffles=0)
    names = ["er", *(f"{family} ({name})" for name in groups for family in families)]
    values = [scores[name].log_evidence for name in names]
    assert values == pytest.approx(CONNECTOMES[scan], abs=0.02)


def test_rows_are_ranked_and_their_figures_agree(karate):
    scores = karate[0]
    values = np.array([row.log_evidence for row in scores.models])
    assert {row.family for row in scores.models} == set(FAMILIES)
    assert (np.diff(values) <= 0).all()
    shares = np.exp(values - values[0])
    assert [row.probability for row in scores.models] == pytest.approx(shares / shares.sum())
    for row in scores.models:
        assert row.log_bayes_factor == pytest.approx(row.log_evidence + 229.510064, abs=1e-5)
        assert row.fit - row.flexibility == pytest.approx(row.log_evidence)
        assert row.flexibility > 0


def test_an_explanation_is_the_mean_of_its_models(karate):
    scores = karate[0]
    assert sum(len(row.models) for row in scores.explanations) == len(scores.models)
    for row in scores.explanations:
        mean = np.mean([np.exp(model.log_evidence) for model in row.models])
        assert row.log_evidence == pytest.approx(np.log(mean))


def test_the_result_prints_pickles_and_is_json(karate):
    scores = karate[0]
    saved = json.loads(json.dumps(scores.to_dict(), allow_nan=False))
    assert saved["best"] == saved["models"][0]["name"]
    assert {row["groups"] for row in saved["models"]} == {None, "club", "inferred"}
    assert pickle.loads(pickle.dumps(scores)) == scores
    assert str(scores).startswith(scores.verdict.sentence)
    assert "sbm (club)" in str(scores)


def test_partial_results_grow_to_the_whole(karate):
    scores, reports = karate
    partials = [report.partial for report in reports if report.partial]
    assert len(partials[0].models) == 1
    assert partials[0].verdict.sentence.startswith("Still scoring")
    assert all(len(part.models) + len(part.pending) == len(scores.models) for part in partials)
    assert partials[-1] == scores
    assert reports[-1].done == reports[-1].total


def test_a_listener_cancels_by_raising():
    def cancel(report):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        score_models(nx.karate_club_graph(), progress=cancel)


@settings(max_examples=8)
@given(seed=st.integers(0, 1000), n=st.integers(4, 40), chance=st.sampled_from([0, 0.1, 0.5, 1]))
def test_the_order_of_the_nodes_changes_nothing(random_graph, seed, n, chance):
    graph = random_graph(n, chance, seed, half=np.arange(n) % 2)
    other = graph.subgraph(np.random.default_rng(seed).permutation(n))
    first, second = (
        score_models(g, ["half"], infer_blocks=False, shuffles=0) for g in (graph, other)
    )
    for row in first.models:
        assert second[row.name].log_evidence == pytest.approx(
            row.log_evidence, abs=0.001 + 6 * row.error
        )


@pytest.mark.parametrize("self_loops", [False, True])
@pytest.mark.parametrize("n", [4, 10, 60])
def test_erdos_renyi_wins_on_complete_graphs(random_graph, n, self_loops):
    graph = random_graph(n, 1, 0, loops=True, half=np.arange(n) % 2)
    scores = score_models(graph, ["half"], self_loops=self_loops, shuffles=0)
    assert scores.best == "er"
    assert scores.winner.topic == "none"


def test_a_family_that_cannot_be_scored_is_listed_with_its_reason(random_graph):
    graph = random_graph(600, 0.01, 0, same=[1] * 600, own=np.arange(600))
    families = ["er", "rank1_sbm", "planted"]
    scores = score_models(graph, ["same", "own"], families, infer_blocks=False, shuffles=0)
    reasons = {(row.family, row.groups): row.reason for row in scores.skipped}
    assert "does not divide" in reasons["planted", "same"]
    assert "too costly" in reasons["rank1_sbm", "own"]
    assert "known groups" in score_models(graph, families=["er", "planted"]).skipped[0].reason


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"families": ["smb"]}, "no family called 'smb'"),
        ({"families": []}, "nothing to score"),
        ({"families": 3}, "list of names"),
        ({"families": ["planted"]}, "needs known groups"),
        ({"groups": [3]}, "attribute's name"),
        ({"groups": 3}, "list of node attributes"),
        ({"prior": (0, 1)}, "Beta distribution"),
        ({"prior": (1, float("nan"))}, "Beta distribution"),
        ({"prior": 1}, "Beta distribution"),
        ({"n_blocks": 0}, "n_blocks"),
        ({"n_blocks": 35}, "n_blocks"),
        ({"seed": -1}, "seed"),
        ({"shuffles": 1.5}, "shuffles"),
        ({"self_loops": "no"}, "True or False"),
        ({"graph": nx.path_graph(2)}, "at least 3 nodes"),
        ({"graph": np.ones((3, 4)), "self_loops": True}, "two-mode"),
    ],
)
def test_bad_input_is_refused_by_name(options, message):
    with pytest.raises(InputError, match=message):
        score_models(**{"graph": nx.karate_club_graph(), **options})

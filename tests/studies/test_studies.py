import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from occam_core import Graph, reproduce, score_models
from occam_core.cli import main
from occam_core.report.studies import study_report
from occam_core.studies.three_models import MODELS, count_wins


def test_figure_2_matches_binomial_sums():
    rows = reproduce("er-versus-ie").rows
    shares = {(row["Nodes"], row["Edge probability"]): row["Share choosing IE"] for row in rows}
    assert [shares[50, 0.5], shares[50, 0.45]] == pytest.approx([0.9900, 0.1588], abs=5e-5)


def test_figure_3_is_the_theorems_bound():
    from scipy.stats import chi2

    row = next(row for row in reproduce("ie-bound").rows if (row["ε"], row["δ"]) == (0.11, 0.2))
    limit = (1 - 5050**-0.1) ** 2 * np.log(5050)
    assert row["Lower bound"] == pytest.approx(chi2(1).cdf(limit) - 0.11)


@pytest.mark.parametrize(
    ("x", "winner"), [((0.4, 0.4), "ER"), ((0.707, 0.707), "IE"), ((0.3, 0.7), "SBM")]
)
def test_three_counts_choose_what_the_whole_graph_chooses(x, winner):
    half = np.arange(50) // 25
    chances = np.outer(np.take(x, half), np.take(x, half))
    edges = np.argwhere(np.triu(np.random.default_rng(1).random((50, 50)) < chances))
    graph = Graph.from_edges(50, edges, attributes={"half": half})
    scores = score_models(
        graph, ["half"], ["er", "ie", "rank1_sbm"], self_loops=True, infer_blocks=False
    )
    counts = np.bincount(half[edges].sum(axis=1))[None]
    chosen = count_wins(counts, np.array([325, 625, 325])).argmax()
    assert MODELS[chosen] == winner
    assert ["er", "ie", "rank1_sbm"][chosen] == scores.models[0].family


def test_the_true_model_usually_wins():
    assert reproduce("er-recovery", quick=True).numbers["er_share"] > 0.95
    shares = reproduce("sbm-recovery", quick=True).numbers["sbm_share"]
    assert 0.88 < shares[50] < shares[250]
    assert min(reproduce("hubs-or-blocks", quick=True).numbers["success"].values()) == 1


def test_plugged_labels_find_blocks_in_noise_and_summed_ones_do_not():
    study = reproduce("plugged-labels", quick=True)
    assert study.numbers["plugged_false_alarms"] > 0.9
    assert study.numbers["summed_false_alarms"] < 0.05
    (figure,) = study_report(study, "plugged-labels", True, 0).figures.values()
    assert [sum(trace.y) for trace in figure.data] == [30, 30]


def test_figure_9_is_the_same_from_the_command_and_on_any_executor(capsys):
    assert main(["reproduce", "ie-recovery", "--quick", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert 0.97 < printed["mean_success"] <= 1
    with ThreadPoolExecutor(3) as executor:
        assert reproduce("ie-recovery", quick=True, executor=executor).to_dict() == printed

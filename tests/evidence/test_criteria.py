import json

import networkx as nx
import numpy as np
import pytest

from occam_core import InputError, information_criteria, score_models

FAMILIES = ["er", "ie", "planted", "sbm", "rank1_sbm", "rdpg"]


def criteria(graph):
    scores = score_models(graph, ["half"], FAMILIES, infer_blocks=False, shuffles=0)
    return {row.name: row for row in information_criteria(graph, scores)}


def test_bic_matches_its_definition(random_graph):
    graph = random_graph(30, 0.3, 0, half=np.arange(30) % 2)
    found, p = criteria(graph), graph.n_edges / 435
    best_fit = 435 * (p * np.log(p) + (1 - p) * np.log(1 - p))
    assert found["er"].bic == pytest.approx(best_fit - np.log(435) / 2)
    assert found["er"].prior_corrected_bic == pytest.approx(
        found["er"].bic + np.log(p * (1 - p)), abs=0.01
    )
    assert found["ie"].bic == pytest.approx(-435 / 2 * np.log(435))
    assert found["ie"].prior_corrected_bic is found["rdpg"].bic is found["er"].laplace is None
    # The rank-1 model lies between the other two, with two parameters to their one and three.
    fits = [
        found[name].bic + k / 2 * np.log(435)
        for k, name in enumerate(["er", "rank1_sbm (half)", "sbm (half)"], 1)
    ]
    assert fits == sorted(fits)


def test_kashyap_and_laplace_reach_the_evidence_on_large_blocks(random_graph):
    x = np.where(np.arange(300) % 2, 0.4, 0.6)
    found = criteria(random_graph(300, np.outer(x, x), 0, half=x))
    for name in ("er", "planted (half)", "sbm (half)", "rank1_sbm (half)"):
        assert found[name].kashyap == pytest.approx(found[name].log_evidence, abs=0.02)
    rank1 = found["rank1_sbm (half)"]
    assert rank1.laplace == pytest.approx(rank1.log_evidence, abs=0.002)


def test_laplace_is_too_high_on_a_complete_graph(random_graph):
    rank1 = criteria(random_graph(10, 1, 0, half=np.arange(10) % 2))["rank1_sbm (half)"]
    # The density is 4 x⁴⁶ y⁴⁶, with its mode at (1, 1).
    assert rank1.laplace == pytest.approx(np.log(4 * 2 * np.pi / 46), abs=1e-3)
    assert rank1.log_evidence == pytest.approx(np.log(4 / 47**2), abs=1e-3)


def test_criteria_print_and_refuse_another_network():
    scores = score_models(nx.karate_club_graph(), families=["er", "ie"])
    table = information_criteria(nx.karate_club_graph(), scores)
    assert "-229.37" in str(table)
    assert json.loads(json.dumps(table.to_dict()))["criteria"][1]["kashyap"] is None
    with pytest.raises(InputError, match="another network"):
        information_criteria(nx.path_graph(34), scores)

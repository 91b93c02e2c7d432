import math

import networkx as nx
import numpy as np
import pytest

from occam_core import (
    BlockModel,
    ErdosRenyi,
    Graph,
    Graphon,
    InputError,
    Observation,
    WattsStrogatz,
    compare_models,
    example_network,
    sample_graph,
)
from occam_core.compare.budget import plan_budget
from occam_core.compare.observation import default_features
from occam_core.models.size import Size
from occam_core.results import format_wait

QUICK = {"draws": 300, "max_draws": 300}


def test_typing_a_networks_values_gives_the_networks_numbers():
    measured = compare_models(nx.karate_club_graph(), **QUICK)
    typed = Observation(34, dict(measured.evidence.simulation.observation.values), n_edges=78)
    assert compare_models(typed, **QUICK).models == measured.models


def test_values_and_ranges_mix():
    observed = Observation(60, {"degree_entropy": (1.5, 2.5), "max_degree": 30}, n_edges=180)
    result = compare_models(observed, **QUICK)
    assert (result.best, result["BA"].fits, result["ER"].fits) == ("BA", True, False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((2, {"edges": 1}), "n_nodes"),
        ((10, {"edges": 1}, 46), "n_edges"),
        ((10, {}), "No feature"),
        ((10, [0.3]), "as a dict"),
        ((10, {"transitivity": 1.2}), "from 0 to 1"),
        ((10, {"transitivity": math.nan}), "finite number"),
        ((10, {"transitivity": "0.3"}), "finite number"),
        ((10, {"transitivity": (0.5, 0.2)}), "Swap its ends"),
        ((10, {"triangles": 2.5}), "whole numbers"),
        ((10, {"triangles": -1}), "0 or more"),
        (((5, 5), {"triangles": 0}), "two-mode"),
    ],
)
def test_impossible_typed_values_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        Observation(*arguments)


def test_random_two_mode_matrices_get_er_and_planted_ones_get_blocks():
    def choose(model, seed):
        return compare_models(sample_graph(model, (20, 30), seed=seed), **QUICK)

    results = [choose(ErdosRenyi(density=0.2), seed) for seed in range(5)]
    assert [result.best for result in results] == ["ER"] * 5
    assert list(results[0].weights) == list(default_features(two_mode=True))
    assert choose(BlockModel(n_blocks=3, mean_degree=5, mixing=0.1), 0).best == "SBM"


def test_a_model_with_no_two_mode_form_is_skipped_with_its_reason():
    models = {"ER": ErdosRenyi(), "WS": WattsStrogatz()}
    result = compare_models(example_network("davis"), models, prior_probabilities=[1, 3], **QUICK)
    reason = WattsStrogatz().why_not_two_mode()
    assert result.to_dict()["skipped"] == [{"name": "WS", "reason": reason}]
    assert [(row.name, row.score) for row in result.models] == [("ER", 1)]
    with pytest.raises(InputError, match="None of these models can draw a two-mode"):
        compare_models(example_network("davis"), {"WS": WattsStrogatz()})


def test_people_who_did_not_answer_are_not_taken_for_structure():
    silent = [(i, j) for i in range(12) for j in range(i + 1, 60)]
    masked = sample_graph(ErdosRenyi(mean_degree=10), 60, seed=3, unobserved=silent)
    right = compare_models(masked, **QUICK)
    assert (right.best, right.none_fits) == ("ER", False)
    assert "642 of 1,770 pairs (36%) were unobserved" in right.notes[-1]
    assert compare_models(Graph.from_edges(60, masked.edges), **QUICK).none_fits


def test_unobserved_cells_follow_their_nodes_when_the_sides_are_interleaved():
    sides = np.arange(20) % 2
    hidden = [(0, j) for j in range(1, 20, 2)]
    edges = [(i, j) for i in range(2, 20, 2) for j in range(1, 20, 2)]
    graph = Graph.from_edges(20, edges, sides=sides, unobserved=hidden)
    result = compare_models(graph, features=["first_side_entropy"], **QUICK)
    # Every observed cell is full, so each simulated graph must be this one.
    simulated = result.evidence.simulation.pooled("first_side_entropy")
    assert simulated == pytest.approx(-0.1 * math.log(0.1) - 0.9 * math.log(0.9))


def test_what_the_import_discarded_is_said_beside_the_verdict():
    graph = example_network("karate")
    assert graph.discarded
    assert set(graph.discarded) <= set(compare_models(graph, **QUICK).notes)


def test_a_graphon_is_marked_on_its_own_network_only():
    own, other = (sample_graph(ErdosRenyi(mean_degree=5), 40, seed=seed) for seed in (0, 1))
    models = {"copy": Graphon.from_blocks(own, None), "ER": ErdosRenyi()}
    assert "Fitted to this very network: copy" in str(compare_models(own, models, **QUICK))
    assert "Fitted to" not in str(compare_models(other, models, **QUICK))


def test_costly_graphs_get_fewer_draws_unless_more_are_asked_for():
    def plan(n_nodes, **options):
        size = Size.of(n_nodes, 5 * n_nodes)
        return plan_budget([ErdosRenyi()], size, default_features(False), **options)

    assert plan(100).draws == 2000 > plan(10_000).draws > plan(1_000_000).draws == 100
    assert plan(100).max_draws > 2000
    assert plan(1_000_000, draws=500).max_draws == 500
    assert format_wait(10_000) == "about 3 hours"

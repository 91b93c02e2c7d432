import json

import networkx as nx
import numpy as np
import pytest
from scipy.special import betaln

from occam_core import InputError, check_robustness, example_network, import_network, score_models
from occam_core.checks.variations import Rescorer
from occam_core.io.convert import as_graph

FAMILIES = ["er", "sbm"]


def scored(graph, groups="group", families=FAMILIES, **options):
    return score_models(graph, groups, families, infer_blocks=False, shuffles=0, **options)


def blocks_over_er(adjacency, half, a, b):
    """The closed form, for two blocks of `half` nodes."""
    first, between, second = (
        adjacency[:half, :half],
        adjacency[:half, half:],
        adjacency[half:, half:],
    )
    edges = np.array([first.sum() / 2, between.sum(), second.sum() / 2])
    pairs = np.array([half * (half - 1) / 2, half**2, half * (half - 1) / 2])
    blocks = (betaln(a + edges, b + pairs - edges) - betaln(a, b)).sum()
    return blocks - betaln(a + edges.sum(), b + (pairs - edges).sum()) + betaln(a, b)


@pytest.fixture(scope="module")
def weighted():
    """Every pair may have a weak tie; only ties within the two groups are strong."""
    random = np.random.default_rng(0)
    graph = nx.gnp_random_graph(40, 0.35, seed=1)
    nx.set_node_attributes(graph, {node: "ab"[node // 20] for node in graph}, "group")
    for i, j in graph.edges:
        graph[i][j]["weight"] = 1 + random.random() + (i // 20 == j // 20)
    return graph


def test_prior_curves_equal_the_closed_form():
    graph = example_network("planted", strength=0.6)
    means, strengths = check_robustness(graph, scored(graph, prior=(2, 6))).sweeps
    adjacency = graph.to_sparse().toarray()
    assert (means.chosen, strengths.chosen) == (0.25, 8)
    for sweep, to_prior in (
        (means, lambda m: (8 * m, 8 - 8 * m)),
        (strengths, lambda s: (s / 4, 0.75 * s)),
    ):
        expected = [blocks_over_er(adjacency, 50, *to_prior(value)) for value in sweep.values]
        assert sweep.log_bayes_factors["No structure"] == pytest.approx(expected)
        assert len(sweep.values) >= 6


def test_a_clear_verdict_is_robust_and_a_narrow_one_is_not():
    clear, narrow = (example_network("planted", strength=s) for s in (0.9, 0.24))
    assert check_robustness(clear, scored(clear)).is_robust
    fragile = check_robustness(narrow, scored(narrow))
    assert not fragile.is_robust
    assert "depends on the prior's" in fragile.sentence
    assert any("the winner changes to" in sweep.sentence for sweep in fragile.sweeps)


def test_the_threshold_curve_equals_the_closed_form_and_shows_the_flip(weighted):
    result = check_robustness(weighted, scored(weighted))
    sweep, weights = result.sweeps[-1], nx.to_numpy_array(weighted)
    expected = [-blocks_over_er(weights >= value, 20, 1, 1) for value in sweep.values]
    assert sweep.log_bayes_factors["Grouping by group"] == pytest.approx(expected)
    assert (sweep.winners[0], sweep.winners[-1]) == ("No structure", "Grouping by group")
    assert "weight threshold" in result.sentence
    json.dumps(result.to_dict(), allow_nan=False)


def test_a_thresholded_network_is_swept_to_both_sides_of_its_threshold(weighted):
    with_island = nx.disjoint_union(weighted, weighted.subgraph(range(8)))
    with_island.add_edge(0, 39, weight=3)
    network = import_network(with_island, threshold=2.35, largest_component=True)
    assert network.graph.n_nodes == 40
    sweep = check_robustness(
        network.graph, scored(network.graph), weighted=network.unthresholded
    ).sweeps[-1]
    assert sweep.chosen == pytest.approx(2.35, abs=0.05)
    assert sweep.values[0] < sweep.chosen < sweep.values[-1]


def test_curves_for_hidden_blocks_pass_through_the_scores_and_say_what_is_held_fixed():
    graph = example_network("planted", strength=1.0)
    scores = score_models(graph, families=FAMILIES, n_blocks=2)
    result = check_robustness(graph, scores)
    for sweep in result.sweeps:
        at_chosen = sweep.log_bayes_factors["No structure"][sweep.values.index(sweep.chosen)]
        assert at_chosen == pytest.approx(scores.winner.log_bayes_factor)
    assert "hidden blocks are held" in result.notes[0]


def test_finished_sweeps_are_reported_as_they_arrive(weighted):
    reports = []
    check_robustness(weighted, scored(weighted), progress=reports.append)
    assert {len(report.partial.sweeps) for report in reports if report.partial} == {1, 2}


def test_another_network_or_a_lone_explanation_is_refused():
    graph = example_network("planted")
    with pytest.raises(InputError, match="another network"):
        check_robustness(example_network("random"), scored(graph))
    with pytest.raises(InputError, match="two explanations"):
        check_robustness(graph, scored(graph, None, ["er", "ie"]))


def test_blocks_held_fixed_do_not_fake_a_change_of_winner():
    # Under a strong prior sixteen blocks cost more than they gain, but coarser blocks do not.
    graph = nx.disjoint_union_all([nx.complete_graph(10)] * 16)
    scores = score_models(graph, families=FAMILIES)
    strengths = check_robustness(graph, scores).sweeps[1]
    strongest = (strengths.values[-1] / 2,) * 2
    held = Rescorer(as_graph(graph), scores, lambda: None).with_same_blocks(strongest)
    assert held[0].name == "No structure"
    assert set(strengths.winners) == {"Hidden blocks"}

"""`dc_sbm` and `rdpg`, against brute force and annealed sampling."""

import networkx as nx
import numpy as np
import pytest
from scipy.special import expit, logit, logsumexp

from benchmarks.evidence_reference import annealed_evidence
from occam_core.evidence.families.closed import fit_er
from occam_core.evidence.matching import position_prior
from occam_core.evidence.problem import Problem
from occam_core.evidence.table import FAMILIES
from occam_core.io.convert import as_graph


def mean_likelihood_over_the_prior(problem, family, labels, pairs, count=200_000):
    random, n_blocks = np.random.default_rng(0), labels.max() + 1
    spreads = np.abs(random.normal(size=(2, count)))[problem.no_groups]
    effects = spreads * random.normal(size=spreads.shape)
    if family == "rdpg":
        x = expit(logit(random.beta(*position_prior(problem.prior), count)) + effects)
    levels = logit(random.beta(*problem.prior, (n_blocks, n_blocks, count)))
    total = 0.0
    for i, j, is_edge in pairs:
        low, high = sorted(labels[[i, j]])
        p = x[i] * x[j] if family == "rdpg" else expit(levels[low, high] + effects[i] + effects[j])
        total += np.log(np.maximum(p if is_edge else 1 - p, 1e-300))
    return logsumexp(total) - np.log(count)


@pytest.mark.parametrize(
    ("family", "n_blocks", "chance", "options", "prior"),
    [
        *(
            (family, 1, chance, options, prior)
            for family in ("dc_sbm", "rdpg")
            for chance, options, prior in [
                (0.4, {}, (1, 1)),
                (1.0, {}, (1, 1)),
                (np.eye(6)[:, :1], {}, (1, 1)),
                (0.5, {"loops": True}, (2, 5)),
                (0.5, {"hidden": 0.3}, (30, 30)),
            ]
        ),
        ("dc_sbm", 2, 0.4, {}, (1, 1)),
        ("dc_sbm", 3, 0.4, {"loops": True, "hidden": 0.2}, (1, 1)),
        ("dc_sbm", 2, np.eye(6)[:, :1], {"first_side": 3}, (1, 1)),
        ("dc_sbm", 6, 0.5, {"first_side": 3, "hidden": 0.2}, (1, 1)),
    ],
)
def test_tiny_graphs_match_brute_force(
    random_graph, observed_pairs, family, n_blocks, chance, options, prior
):
    graph, labels = random_graph(6, chance, 2, **options), np.arange(6) * n_blocks // 6
    problem = Problem(graph, prior, self_loops="loops" in options)
    pairs = observed_pairs(graph, problem.self_loops)
    fit = FAMILIES[family].fit(problem, labels)
    expected = mean_likelihood_over_the_prior(problem, family, labels, pairs)
    assert fit.log_evidence == pytest.approx(expected, abs=min(2 * fit.error, 0.12))


@pytest.mark.parametrize(
    ("family", "graph", "highest"),
    [
        ("dc_sbm", nx.karate_club_graph(), 1.8),
        ("rdpg", nx.karate_club_graph(), 1.8),
        ("dc_sbm", nx.cycle_graph(40), 0.6),
        # Each node's neighbours hold the next one's, so that many pairs are all but certain.
        ("dc_sbm", nx.Graph((i, j) for i in range(16) for j in range(16 - i, i)), 6.0),
    ],
)
def test_larger_graphs_match_annealed_sampling(family, graph, highest):
    problem = Problem(as_graph(graph))
    spreads = np.linspace(0.01, highest, 8)
    expected, error = annealed_evidence(problem, family, problem.no_groups, spreads, n_steps=30)
    fit = FAMILIES[family].fit(problem, problem.no_groups)
    assert error < 0.1
    assert fit.log_evidence == pytest.approx(expected, abs=2 * np.hypot(error, fit.error))


@pytest.mark.parametrize("family", ["dc_sbm", "rdpg"])
@pytest.mark.parametrize("chance", [0.03, 0.5])
def test_uneven_degrees_cost_a_few_nats_on_a_random_graph(random_graph, family, chance):
    problem = Problem(random_graph(300, chance, 0))
    cost = fit_er(problem, problem.no_groups).log_evidence
    cost -= FAMILIES[family].fit(problem, problem.no_groups).log_evidence
    assert 1 < cost < 6


def test_a_large_ring_matches_its_limit():
    # Near σ = 0 each of n nodes of degree 2 costs σ² × 2 / 2, and ∫ HalfNormal(σ) exp(−n σ²) dσ
    # is 1 / √(1 + 2n).
    problem = Problem(as_graph(nx.cycle_graph(5000)))
    fit = FAMILIES["dc_sbm"].fit(problem, problem.no_groups)
    expected = fit_er(problem, problem.no_groups).log_evidence - np.log(10_001) / 2
    assert fit.log_evidence == pytest.approx(expected, abs=0.05)


def test_each_side_has_its_own_spread(random_graph):
    activity = np.concatenate([np.random.default_rng(0).normal(0, 1.5, 40), np.zeros(60)])
    problem = Problem(random_graph(100, expit(activity[:, None] - 1), 0, first_side=40))
    weights = (
        FAMILIES["dc_sbm"].fit(problem, problem.no_groups).draw(np.random.default_rng(0)).nodes
    )
    assert np.log(weights[:40]).std() == pytest.approx(activity[:40].std(), rel=0.2)
    assert np.log(weights[40:]).std() < 0.3

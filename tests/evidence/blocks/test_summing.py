"""Sums over labellings against enumeration, by fits that share no code with the sampler."""

import math
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, logsumexp

from occam_core.evidence.blocks.finder import BlockFinder
from occam_core.evidence.blocks.partitions import count_prior, in_order, log_partition_prior
from occam_core.evidence.blocks.sampler.state import make_target, start_chain
from occam_core.evidence.blocks.sampler.sweeps import run_sweeps
from occam_core.evidence.blocks.sampler.variates import logit_beta
from occam_core.evidence.blocks.ties import read_ties
from occam_core.evidence.problem import Problem
from occam_core.evidence.table import FAMILIES
from occam_core.io.convert import as_graph
from occam_core.streams import open_stream

INFERRING = ["rank1_sbm", "sbm", "pooled_sbm", "dc_sbm"]
KINDS = ["plain", "loops and hidden pairs", "two-mode and hidden pairs"]


def tiny_problem(plant, kind):
    two_mode = "two-mode" in kind
    graph, _ = plant(
        [2, 1, 2],
        [[0.9, 0.9, 0.9], [0.9, 0.1, 0.1], [0.9, 0.1, 0.1]],
        seed=3,
        first_side=3 if two_mode else None,
        silent=1 if "hidden" in kind else 0,
    )
    assert ("hidden" in kind) == (len(graph.unobserved) > 0)
    return Problem(graph, (1.0, 1.0) if kind == "plain" else (0.7, 2.0), "loops" in kind)


def summed(problem, family, n_blocks=None, rivals=()):
    finder = BlockFinder(problem, n_blocks)
    return finder.summed(finder.bound(family), rivals)


def er_evidence(problem):
    return FAMILIES["er"].fit(problem, problem.no_groups).log_evidence


@pytest.mark.parametrize(
    ("family", "kind"),
    [(f, k) for f in INFERRING for k in KINDS if not (f == "rank1_sbm" and "two-mode" in k)],
)
def test_sum_and_each_count_match_enumeration(plant, partitions, family, kind):
    problem = tiny_problem(plant, kind)
    every = partitions(problem.graph)
    terms = np.array(
        [
            FAMILIES[family].fit(problem, z).log_evidence + log_partition_prior(problem.graph, z)
            for z in every
        ]
    )
    counts = np.array([z.max() + 1 for z in every])
    found = summed(problem, family)
    assert found.kind == "estimate"
    assert found.log_evidence == pytest.approx(logsumexp(terms), abs=0.2)
    assert found.log_evidence > found.bound + 0.5
    likely = [k for k in set(counts) if logsumexp(terms[counts == k]) > logsumexp(terms) - 2.5]
    for count in likely:
        expected = logsumexp(terms[counts == count])
        assert dict(found.by_count)[count] == pytest.approx(expected, abs=0.35)


@pytest.mark.parametrize("n_blocks", [1, 2, 3])
def test_sum_for_a_fixed_number_of_blocks_matches_enumeration(partitions, n_blocks):
    problem = Problem(as_graph(nx.lollipop_graph(4, 3)))
    terms = [
        FAMILIES["sbm"].fit(problem, z).log_evidence
        + log_partition_prior(problem.graph, z, n_blocks)
        for z in partitions(problem.graph)
    ]
    found = summed(problem, "sbm", n_blocks)
    assert found.log_evidence == pytest.approx(logsumexp(terms), abs=0.15)


def test_pulled_chain_has_the_mean_distance_of_its_stated_distribution(plant, partitions):
    problem = tiny_problem(plant, "plain")
    graph, reference = problem.graph, np.array([0, 0, 0, 1, 1], np.uint32)
    scale = np.bincount(reference)[reference] ** -0.5
    belong = reference[:, None] == reference
    distances, terms = [], []
    for z in partitions(graph):
        together = z[:, None] == z
        wrong = 1.0 * (belong & ~together) + 3.0 * (together & ~belong)
        distances.append(scale @ wrong @ scale / 2)
        terms.append(FAMILIES["sbm"].fit(problem, z).log_evidence + log_partition_prior(graph, z))
    ties, target = read_ties(problem), make_target(problem, "sbm", count_prior(graph))
    for pull in (0.0, 1.5):
        weights = np.exp(np.array(terms) - pull * np.array(distances))
        chain, trace = start_chain(ties, target, reference, 5), np.zeros((40_000, 2))
        pulls = np.full(len(trace), pull)
        run_sweeps(ties, target, chain, reference, pulls, open_stream(0, 0, 0), trace)
        assert trace[:, 0].mean() == pytest.approx(np.average(distances, None, weights), rel=0.03)


@pytest.mark.parametrize(("a", "b"), [(0.3, 0.6), (1.0, 1.0), (40.0, 900.0)])
def test_beta_variates_follow_their_law(a, b):
    stream = open_stream(1, 0, 0)
    draws = expit([logit_beta(stream, a, b) for _ in range(4000)])
    assert stats.kstest(draws, stats.beta(a, b).cdf).pvalue > 0.01


def test_stated_error_matches_the_spread_between_seeds(plant):
    graph, _ = plant([30, 30], np.outer([0.35, 0.6], [0.35, 0.6]))
    runs = [summed(Problem(graph, seed=seed), "rank1_sbm") for seed in range(16)]
    spread = np.std([run.log_evidence for run in runs], ddof=1)
    stated = math.sqrt(np.mean([run.error**2 for run in runs]))
    assert 0.4 < spread / stated < 1.5


def test_sum_over_several_modes_is_within_its_error_of_a_long_chains():
    # With degree correction, the karate club has modes of two to six blocks.
    graph = as_graph(nx.karate_club_graph())
    problem = Problem(graph)
    best = BlockFinder(problem).bound("sbm").labels
    ties, target = read_ties(problem), make_target(problem, "dc_sbm", count_prior(graph))
    chain, stream = start_chain(ties, target, best, 34), open_stream(0, 0, 0)
    visits = Counter()
    for _ in range(10_000):
        run_sweeps(ties, target, chain, ties.side, np.zeros(16), stream, np.zeros((16, 2)))
        visits[tuple(in_order(graph, chain.labels))] += 1
    labels, count = visits.most_common(1)[0]
    fit = FAMILIES["dc_sbm"].fit(problem, np.array(labels))
    joint = fit.log_evidence + log_partition_prior(graph, np.array(labels))
    expected = joint - math.log(count / visits.total())
    runs = [summed(Problem(graph, seed=seed), "dc_sbm", rivals=[0.0]) for seed in range(16)]
    misses, errors = np.array(
        [(run.log_evidence - expected, run.error) for run in runs if run.kind == "estimate"]
    ).T
    assert abs(misses.mean()) < 0.7
    assert (np.abs(misses) < 2.5 * errors).all()


def test_sum_finds_weak_tiers_that_the_bound_misses(plant):
    by_bound = by_sum = 0
    for seed in range(12):
        problem = Problem(plant([50, 50], np.outer([0.4, 0.55], [0.4, 0.55]), seed)[0])
        found, er = summed(problem, "rank1_sbm"), er_evidence(problem)
        by_bound += found.bound > er
        by_sum += found.log_evidence > er
        assert found.n_blocks > 1 or found.log_evidence < er + 2
    assert by_bound <= 3
    assert by_sum >= 10


@pytest.mark.parametrize("family", INFERRING)
@pytest.mark.parametrize("n_nodes", [8, 40])
def test_erdos_renyi_wins_on_complete_graphs(family, n_nodes):
    problem = Problem(as_graph(nx.complete_graph(n_nodes)))
    found = summed(problem, family)
    assert found.bound <= found.log_evidence < er_evidence(problem)


def test_pooled_sum_on_a_complete_graph_matches_enumeration(partitions):
    problem = Problem(as_graph(nx.complete_graph(5)))
    terms = [
        FAMILIES["pooled_sbm"].fit(problem, z).log_evidence + log_partition_prior(problem.graph, z)
        for z in partitions(problem.graph)
    ]
    assert summed(problem, "pooled_sbm").log_evidence == pytest.approx(logsumexp(terms), abs=0.05)


@pytest.mark.parametrize("family", ["sbm", "pooled_sbm", "dc_sbm"])
def test_clear_blocks_keep_their_number_and_their_bound(plant, family):
    graph, planted = plant([20] * 3, 0.02 + 0.7 * np.eye(3))
    found = summed(Problem(graph), family)
    assert (found.labels == planted).all()
    assert found.kind == "estimate"
    assert found.bound <= found.log_evidence < found.bound + 0.5


def test_large_graph_is_summed_only_when_a_rival_is_within_reach(plant):
    problem = Problem(plant([150, 150], [[0.06, 0.02], [0.02, 0.06]])[0])
    finder = BlockFinder(problem)
    bound = finder.bound("sbm")
    assert finder.summed(bound, [bound.bound + 1000]) is bound
    found = finder.summed(bound, [er_evidence(problem)])
    assert (found.kind, found.n_blocks) == ("estimate", 2)
    assert bound.bound + 5 < found.log_evidence < bound.bound + bound.headroom


def test_large_random_graph_leaves_no_room_to_overtake_erdos_renyi(plant):
    problem = Problem(plant([500], [[0.02]])[0])
    for family in INFERRING:
        found = summed(problem, family, rivals=[er_evidence(problem)])
        assert found.kind == "lower_bound"
        assert found.log_evidence + found.headroom < er_evidence(problem)


def test_a_seed_fixes_the_sum():
    graph = as_graph(nx.florentine_families_graph())
    first, again, other = (summed(Problem(graph, seed=s), "sbm").log_evidence for s in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("family", INFERRING)
@pytest.mark.parametrize("prior", [(1e-4, 1e-4), (1e9, 1e9), (1e-4, 1e9), (25.0, 400.0)])
def test_extreme_priors_give_finite_sums(family, prior):
    found = summed(Problem(as_graph(nx.lollipop_graph(5, 4)), prior), family)
    assert np.isfinite([found.log_evidence, found.error]).all()
    assert found.bound <= found.log_evidence < 0

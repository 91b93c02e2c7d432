import itertools
import math
from collections import Counter

import numpy as np
import pytest
from scipy.special import gammaln, logsumexp

from occam_core.errors import InputError
from occam_core.evidence.blocks.partitions import (
    check_n_blocks,
    count_prior,
    draw_partition,
    in_order,
    log_partition_prior,
)
from occam_core.graph import Graph


@pytest.mark.parametrize("n_blocks", [None, 2, 3, 6])
@pytest.mark.parametrize("sides", [None, [0, 1, 0, 1, 1, 0], [0, 1, 1, 1, 1, 1]])
def test_prior_sums_to_one_over_all_partitions(partitions, sides, n_blocks):
    graph = Graph.from_edges(6, [], sides=sides)
    total = logsumexp([log_partition_prior(graph, z, n_blocks) for z in partitions(graph)])
    assert total == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("n_blocks", [None, 3])
@pytest.mark.parametrize("sides", [None, [0, 1, 0, 1]])
def test_drawn_partitions_follow_the_prior(partitions, sides, n_blocks):
    graph, random = Graph.from_edges(4, [], sides=sides), np.random.default_rng(0)
    draws = Counter(tuple(draw_partition(graph, n_blocks, random)) for _ in range(2000))
    for labels in partitions(graph):
        expected = math.exp(log_partition_prior(graph, labels, n_blocks))
        assert draws[tuple(in_order(graph, labels))] / 2000 == pytest.approx(expected, abs=0.035)


def test_fixed_count_prior_is_the_dirichlet_multinomial_summed_over_relabellings():
    graph, labels = Graph.from_edges(5, []), np.array([0, 0, 1, 0, 1])
    total = 0.0
    for labelling in map(np.array, itertools.product(range(3), repeat=5)):
        if (in_order(graph, labelling) == labels).all():
            sizes = np.bincount(labelling, minlength=3)
            total += math.exp(gammaln(3) - gammaln(5 + 3) + gammaln(sizes + 1).sum())
    assert log_partition_prior(graph, labels, 3) == pytest.approx(math.log(total))


@pytest.mark.parametrize(("n_nodes", "occupied"), [(100, 1), (100, 40), (700, 512), (10**5, 20)])
def test_open_count_prior_matches_the_series_term_by_term(n_nodes, occupied):
    labels = np.arange(max(occupied, 2), 50_000.0)
    terms = gammaln(labels) - gammaln(n_nodes + labels) - np.log(labels * (labels - 1))
    terms += gammaln(labels + 1) - gammaln(labels - occupied + 1)
    table = count_prior(Graph.from_edges(n_nodes, []))
    assert table[occupied, 0] == pytest.approx(logsumexp(terms), abs=1e-6)


def test_blocks_are_numbered_by_side_and_then_by_size():
    graph = Graph.from_edges(6, [], sides=[1, 1, 1, 0, 0, 0])
    assert in_order(graph, np.array([7, 7, 7, 2, 4, 4])).tolist() == [2, 2, 2, 1, 0, 0]


@pytest.mark.parametrize("n_blocks", [0, -1, 7, 2.5, "3", math.nan])
def test_impossible_numbers_of_blocks_are_refused(n_blocks):
    with pytest.raises(InputError, match="number of blocks"):
        check_n_blocks(Graph.from_edges(6, []), n_blocks)

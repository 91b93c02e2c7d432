"""Erdős–Rényi graphs and block models against their exact laws."""

import numpy as np
import pytest
from scipy import stats

from occam_core import BlockModel, ErdosRenyi, InputError, prior_predictive
from occam_core.predictive.simulate import sample_batch

HALVES = np.kron(np.eye(2), np.ones((2, 2)))
THIRDS = np.array([[0.7, 0.2, 0.0], [0.2, 0.4, 0.5], [0.0, 0.5, 0.9]])
ACROSS = np.array([0, 0, 1, 1, 1])[:, None] != np.array([0, 0, 1, 1, 1])

# A model, its size, an edge count equal to its mean, and each pair's probability.
LAWS = {
    "er": (ErdosRenyi(density=0.3), 5, 3, np.full((5, 5), 0.3)),
    "er on an even ring": (ErdosRenyi(mean_degree=2), 4, 4, np.full((4, 4), 2 / 3)),
    "two-mode er": (ErdosRenyi(mean_degree=0.8), (2, 3), 2, ACROSS / 3),
    "blocks": (BlockModel(2, 1, 0.25), 4, 2, np.where(HALVES, 0.75, 0.125)),
    "disassortative": (BlockModel(2, 1.5, 0.9), 4, 3, np.where(HALVES, 0.15, 0.675)),
    "full blocks": (BlockModel(2, 2, 0.1), 4, 4, np.where(HALVES, 1, 0.5)),
    "two-mode blocks": (
        BlockModel(2, 1, 0.2),
        (2, 2),
        2,
        np.kron([[0, 1], [1, 0]], [[0.8, 0.2], [0.2, 0.8]]),
    ),
    # The conditional law is exact for any count, so this one is far from the mean.
    "matrix": (
        BlockModel(sizes=[2, 2, 1], matrix=THIRDS),
        5,
        6,
        THIRDS[np.ix_([0, 0, 1, 1, 2], [0, 0, 1, 1, 2])],
    ),
}


def law(graphs, chances):
    rows, columns = np.triu_indices(len(chances), 1)
    return np.where(graphs, chances, 1 - chances)[:, rows, columns].prod(axis=1)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("name", LAWS)
def test_small_graphs_have_their_enumerated_law(name, exact, adjacency, every_graph, codes, fit):
    model, n_nodes, n_edges, chances = LAWS[name]
    graphs = every_graph(len(chances))
    allowed = graphs.sum(axis=(1, 2)) == 2 * n_edges if exact else 1
    drawn = codes(adjacency(model, n_nodes, n_edges if exact else None, 40_000))
    assert fit(drawn, law(graphs, chances) * allowed) > 0.001


def test_a_slightly_wrong_law_is_rejected(adjacency, every_graph, codes, fit):
    drawn = codes(adjacency(ErdosRenyi(density=0.3), 5, None, 40_000))
    assert fit(drawn, law(every_graph(5), np.full((5, 5), 0.32))) < 1e-6


@pytest.mark.parametrize("n_edges", [None, 3])
def test_hidden_pairs_leave_the_rest_erdos_renyi(n_edges, adjacency, every_graph, codes, fit):
    hidden = [(0, 1), (0, 2), (3, 4)]
    chances = np.full((5, 5), 0.3)
    chances[tuple(np.transpose(hidden))] = 0
    graphs = every_graph(5)
    allowed = 1 if n_edges is None else graphs.sum(axis=(1, 2)) == 2 * n_edges
    drawn = adjacency(ErdosRenyi(density=0.3), 5, n_edges, 20_000, unobserved=hidden)
    assert fit(codes(drawn), law(graphs, chances) * allowed) > 0.001


@pytest.mark.parametrize("density", [0.004, 0.03, 0.5, 0.97])
def test_the_edge_count_is_binomial(density, fit):
    edges = prior_predictive(ErdosRenyi(density=density), 30, None, "edges", 50_000).features
    assert fit(edges["edges"].astype(int), stats.binom(435, density).pmf(range(436))) > 0.001


def test_sparse_graphs_have_no_repeats_even_of_a_replaced_number():
    # A few of these graphs draw a number that an earlier repeat was replaced by.
    batch = sample_batch(ErdosRenyi(), 2000, 7000, draws=300)
    assert {batch.graph(index).n_edges for index in range(len(batch))} == {7000}


def test_a_beta_prior_gives_a_beta_binomial_count(fit):
    draws = prior_predictive(ErdosRenyi(density=stats.beta(2, 18)), 20, None, "edges", 20_000)
    edges = draws.features["edges"].astype(int)
    assert fit(edges, stats.betabinom(190, 2, 18).pmf(range(191))) > 0.001
    assert draws.parameters["mean_degree"] == pytest.approx(19 * draws.parameters["density"])


def test_given_the_total_the_count_within_blocks_is_noncentral_hypergeometric(adjacency, fit):
    block = np.arange(30) // 10
    graphs = adjacency(BlockModel(3, mixing=0.3), 30, 100, 8000)
    within = graphs[:, block[:, None] == block].sum(axis=1) // 2
    odds = (70 / (135 - 70)) / (30 / (300 - 30))
    assert fit(within, stats.nchypergeom_fisher(435, 135, 100, odds).pmf(range(101))) > 0.001


@pytest.mark.parametrize(
    ("options", "sizes"),
    [
        ({"n_blocks": 3}, [23, 24, 23]),
        ({"n_blocks": 3, "size_ratio": 4}, [40, 20, 10]),
        ({"sizes": [1, 6]}, [10, 60]),
    ],
)
def test_blocks_have_the_sizes_asked_for(options, sizes, adjacency):
    ever_tied = adjacency(BlockModel(**options, mean_degree=6, mixing=0), 70, None, 200).any(axis=0)
    block = np.repeat(range(len(sizes)), sizes)
    assert ((ever_tied | np.eye(70, dtype=bool)) == (block[:, None] == block)).all()


def test_the_default_number_of_blocks_grows_with_the_network():
    assert BlockModel().priors(100)["n_blocks"].support == (2, 10)
    assert BlockModel().priors(765)["n_blocks"].support == (2, 28)


@pytest.mark.parametrize("n_edges", [0, 3, 45])
def test_a_matrix_of_zeros_and_ones_gives_way_only_where_it_must(n_edges, adjacency):
    graphs = adjacency(BlockModel(matrix=[[1, 0], [0, 1]]), 10, n_edges, 20)
    assert (graphs.sum(axis=(1, 2)) == 2 * n_edges).all()
    assert (graphs[:, :5, 5:].sum(axis=(1, 2)) == max(n_edges - 20, 0)).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_blocks": 2.5}, "whole number"),
        ({"n_blocks": 0}, "from 1"),
        ({"mixing": stats.uniform(0.5, 0.6)}, "from 0 to 1"),
        ({"sizes": [1, 0]}, "above 0"),
        ({"sizes": [1, np.inf]}, "above 0"),
        ({"sizes": "big"}, "above 0"),
        ({"sizes": [1, 2], "n_blocks": 3}, "agree"),
        ({"sizes": [1, 2], "size_ratio": 3}, "already sets"),
        ({"matrix": [[0.1, 0.2], [0.3, 0.1]]}, "symmetric"),
        ({"matrix": [[0.1, 0.2], [0.2]]}, "square"),
        ({"matrix": [[1.5]]}, "from 0 to 1"),
        ({"matrix": [[0.5]], "mean_degree": 3}, "already sets"),
    ],
)
def test_contradictory_block_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        BlockModel(**options)


def test_density_and_mean_degree_together_are_refused():
    with pytest.raises(InputError, match="one of them"):
        ErdosRenyi(mean_degree=3, density=0.1)


def test_a_handful_of_blocks_is_not_in_the_default_priors_tail_on_a_large_network():
    prior = BlockModel().priors(100_000)["n_blocks"]
    assert prior.support == (2, 316)
    assert prior.cdf(5) > 0.15

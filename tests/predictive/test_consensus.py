"""Consensus draws against the exact conjugate posteriors."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import stats

from occam_core import (
    BarabasiAlbert,
    BlockModel,
    ErdosRenyi,
    InputError,
    consensus_posterior,
    sample_graph,
)
from occam_core.predictive import consensus


def distance(draws, a, b):
    """The largest gap between the draws' distribution function and the exact one."""
    return stats.kstest(draws, stats.beta(a, b).cdf).statistic


@pytest.mark.parametrize("prior", [(1, 1), (0.3, 5), (400, 20_000)])
@pytest.mark.parametrize(
    "model", [ErdosRenyi(30), BarabasiAlbert(30, 2.2), ErdosRenyi(density=0.9)]
)
def test_one_probability_matches_the_beta_posterior(model, prior):
    graph = sample_graph(model, 600)
    result = consensus_posterior(graph, shards=8, prior=prior, draws=20_000)
    assert result.shards.tolist() == [8]
    exact = prior[0] + graph.n_edges, prior[1] + graph.n_pairs - graph.n_edges
    assert distance(result.draws[:, 0], *exact) < 0.05


@pytest.mark.parametrize("n_nodes", [450, (300, 150)])
def test_each_pair_of_blocks_matches_its_beta_posterior(n_nodes):
    hidden = [(i, j) for i in range(40) for j in range(320, 450)]
    graph = sample_graph(BlockModel(3, 70, 0.1), n_nodes, unobserved=hidden)
    labels = np.minimum(np.arange(450) // 5, np.arange(450) // 150 + 1)
    result = consensus_posterior(graph, labels, shards=2, draws=20_000)
    seen = ~np.eye(450, dtype=bool) if graph.sides is None else graph.sides[:, None] != graph.sides
    seen[:40, 320:] = False
    tied = graph.to_sparse().toarray()
    assert len(result.pairs) == (10 if graph.sides is None else 3)
    assert (result.shards.min(), result.shards.max()) == (1, 2)
    for names, draws in zip(result.pairs, result.draws.T, strict=True):
        inside = np.triu(np.outer(*(labels == int(name[0]) for name in names)) & seen)
        assert distance(draws, 1 + tied[inside].sum(), 1 + (1 - tied[inside]).sum()) < 0.05


def test_shards_that_are_too_small_would_miss(monkeypatch):
    graph = sample_graph(ErdosRenyi(1), 200)
    exact = 1 + graph.n_edges, 1 + graph.n_pairs - graph.n_edges
    assert distance(consensus_posterior(graph, shards=100).draws[:, 0], *exact) < 0.03
    monkeypatch.setattr(consensus, "_FEWEST_IN_A_SHARD", 1)
    assert distance(consensus_posterior(graph, shards=100).draws[:, 0], *exact) > 0.3


def test_the_executor_changes_nothing_and_the_result_saves():
    graph = sample_graph(ErdosRenyi(50), 200)
    with ThreadPoolExecutor(3) as threads:
        result = consensus_posterior(graph, executor=threads)
    assert json.loads(json.dumps(result.to_dict())) == consensus_posterior(graph).to_dict()
    assert "all – all" in str(result)


@pytest.mark.parametrize(
    "options",
    [{"shards": 0}, {"prior": (0, 1)}, {"prior": "flat"}, {"groups": "age"}, {"draws": 1}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        consensus_posterior(sample_graph(ErdosRenyi()), **options)

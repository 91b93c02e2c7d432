"""Simulation on Dask gives the numbers that it gives on threads."""

import json
import os

import pytest

from occam_core import (
    BlockModel,
    Concordance,
    ErdosRenyi,
    Graphon,
    InputError,
    Prior,
    consensus_posterior,
    prior_predictive,
    sample_graph,
)
from occam_core.cli import main
from occam_core.models import batching


def test_nothing_is_lost_or_changed_when_a_worker_ends_midway(cluster, monkeypatch):
    def end_in_the_next_batch(pid):
        from occam_core.predictive import simulate

        if os.getpid() == pid:
            simulate.measure = lambda *_: os._exit(9)

    model = BlockModel(mean_degree=Prior.uniform(2, 12))
    on_threads = prior_predictive(model, draws=3000)
    cluster.client.run(end_in_the_next_batch, cluster.workers[0].pid)
    monkeypatch.setattr(batching, "_ROOM", 60_000)
    on_dask = prior_predictive(model, draws=3000, executor=cluster.client.get_executor())
    assert cluster.workers[0].wait(30) == 9
    assert on_dask.to_dict() == on_threads.to_dict()


def test_models_that_carry_data_reach_the_workers(cluster):
    graph, executor = sample_graph(ErdosRenyi(60)), cluster.client.get_executor()
    options = {"n_edges": 200, "draws": 40, "unobserved": [(0, 1), (2, 3)]}
    for model in (
        Graphon.from_blocks(graph, None),
        Concordance(BlockModel(), {"max_degree": (0, 9)}),
    ):
        on_dask = prior_predictive(model, executor=executor, **options)
        assert on_dask.to_dict() == prior_predictive(model, **options).to_dict()
    on_dask = consensus_posterior(graph, executor=executor)
    assert (on_dask.draws == consensus_posterior(graph).draws).all()


def test_the_command_takes_a_scheduler(cluster, capsys):
    printed = []
    for where in ([], ["--scheduler", cluster.address]):
        assert main(["simulate", "--model", "BA", "--draws", "50", "--json", *where]) == 0
        printed.append(json.loads(capsys.readouterr().out))
    assert printed[0] == printed[1]


def test_a_client_in_place_of_its_executor_gets_the_remedy(cluster):
    with pytest.raises(InputError, match=r"client\.get_executor"):
        prior_predictive(ErdosRenyi(), executor=cluster.client)

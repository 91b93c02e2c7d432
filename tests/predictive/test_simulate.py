import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import stats

from occam_core import BarabasiAlbert, BlockModel, ErdosRenyi, InputError, describe
from occam_core.graph import Graph
from occam_core.models import batching
from occam_core.models.size import shaped_like
from occam_core.predictive import simulate
from occam_core.predictive.simulate import prior_predictive, sample_graph

MODEL = BlockModel(mean_degree=stats.gamma(6))


def columns(draws):
    return np.array([*draws.features.values(), *draws.parameters.values()])


def test_the_numbers_do_not_depend_on_the_executor_or_the_batch_size(monkeypatch):
    usual = columns(prior_predictive(MODEL, draws=300))
    monkeypatch.setattr(batching, "_ROOM", 9000)
    with ThreadPoolExecutor(3) as threads:
        assert (columns(prior_predictive(MODEL, draws=300, executor=threads)) == usual).all()


def test_a_longer_run_begins_with_the_shorter_and_start_continues_it():
    long = columns(prior_predictive(MODEL, draws=2000, seed=5))
    assert (long[:, :500] == columns(prior_predictive(MODEL, draws=500, seed=5))).all()
    assert (long[:, 500:] == columns(prior_predictive(MODEL, draws=1500, seed=5, start=500))).all()


def test_seeds_share_no_draws():
    runs = [prior_predictive(MODEL, draws=500, seed=seed) for seed in range(4)]
    assert len(np.unique([run.parameters["mixing"] for run in runs])) == 2000


def test_sample_graph_is_the_graph_that_was_measured():
    draws = prior_predictive(MODEL, 60, draws=40, seed=3)
    measured = describe(sample_graph(MODEL, 60, seed=3, index=17), list(draws.features))
    assert measured == pytest.approx({name: v[17] for name, v in draws.features.items()})


def test_each_row_of_parameters_belongs_to_its_graph():
    draws = prior_predictive(BarabasiAlbert(), 200, features="mean_degree", draws=3000)
    assert draws.features["mean_degree"] == pytest.approx(
        draws.parameters["mean_degree"], abs=0.005
    )


def test_an_exact_count_overrides_the_mean_degree():
    draws = prior_predictive(ErdosRenyi(mean_degree=50), 10, 15, "edges", 5)
    assert draws.parameters["mean_degree"].tolist() == [3] * 5


def test_progress_carries_the_draws_so_far(monkeypatch):
    monkeypatch.setattr(batching, "_ROOM", 30_000)
    seen = []
    final = prior_predictive(MODEL, draws=300, progress=seen.append)
    partials = [step for step in seen if step.partial is not None]
    assert len(partials) > 3
    assert partials[-1].done == 300
    for step in partials:
        assert (columns(step.partial) == columns(final)[:, : step.done]).all()


def test_a_listener_cancels_the_batches_still_to_come(monkeypatch):
    def cancel(step):
        if step.done:
            raise KeyboardInterrupt

    lengths, measure = [], simulate.measure
    monkeypatch.setattr(simulate, "measure", lambda b, n: lengths.append(len(b)) or measure(b, n))
    with pytest.raises(KeyboardInterrupt):
        prior_predictive(MODEL, draws=1_000_000, progress=cancel)
    assert 0 < max(lengths) < 2000
    assert sum(lengths) < 500_000


def test_a_two_mode_graph_lends_its_sides_and_hidden_pairs():
    graph = Graph.from_edges(5, [(0, 1)], sides=[1, 0, 1, 0, 1], unobserved=[(2, 3), (0, 3)])
    drawn = sample_graph(ErdosRenyi(density=1), **shaped_like(graph))
    assert drawn.side_sizes == (2, 3)
    assert drawn.unobserved.tolist() == [[1, 2], [1, 3]]
    assert drawn.n_edges == graph.n_pairs == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "ER"}, "Give a model"),
        ({"model": ErdosRenyi}, "Give a model"),
        ({"n_nodes": 2}, "n_nodes"),
        ({"n_nodes": 10**9}, "1,000,000"),
        ({"n_nodes": (0, 5)}, "side"),
        ({"n_nodes": (3, 4, 5)}, "n_nodes"),
        ({"n_edges": 4951}, "0 to 4,950"),
        ({"n_edges": 4950, "unobserved": [(0, 1)]}, "0 to 4,949"),
        ({"n_edges": -1}, "n_edges"),
        ({"unobserved": [(0, 100)]}, "0 to 99"),
        ({"unobserved": [(0, 1), (2,)]}, "pairs"),
        ({"n_nodes": (5, 5), "unobserved": [(0, 1)]}, "sides"),
        ({"draws": 0}, "draws"),
        ({"draws": 10**9}, "draws"),
        ({"seed": -1}, "seed"),
        ({"seed": 0.5}, "seed"),
        ({"features": ["entropy"]}, "degree_entropy"),
        ({"executor": 4}, "executor"),
        ({"model": ErdosRenyi(density=0.5), "n_nodes": 100_000}, "limit is 20,000,000"),
    ],
)
def test_bad_input_is_refused_at_once(options, message):
    with pytest.raises(InputError, match=message):
        prior_predictive(**{"model": MODEL} | options)


@pytest.mark.parametrize("count", [1, 400])
def test_draws_print_and_save(count):
    draws = prior_predictive(MODEL, draws=count)
    saved = json.loads(json.dumps(draws.to_dict(), allow_nan=False))
    entropy = draws.features["degree_entropy"]
    assert saved["features"]["degree_entropy"] == entropy.tolist()
    assert saved["summary"]["degree_entropy"]["mean"] == pytest.approx(entropy.mean())
    assert f"{count} graphs of 100 nodes" in str(draws)

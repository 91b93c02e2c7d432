"""Tilted models against enumeration of every graph on five or six nodes."""

import json
from itertools import permutations

import numpy as np
import pytest
from scipy import stats

from occam_core import (
    BarabasiAlbert,
    BlockModel,
    Concordance,
    ErdosRenyi,
    InputError,
    Prior,
    model_from_dict,
    model_to_dict,
    preview_tilt,
    prior_predictive,
    sample_graph,
)
from occam_core.commands.model_option import parse_model
from occam_core.models import chain as chain_module
from occam_core.models import rejection
from occam_core.models.chain import Chain
from occam_core.models.size import Size

EVERY_TERM = {
    "ranges": {"transitivity": (0.5, 0.8), "max_degree": (None, 3), "degree_entropy": (0.6, 1.0)},
    "degrees": [0, 1, 3, 1],
    "expected": [(0, 1), (1, 2)],
    "forbidden": [(0, 2), (3, 4)],
    "strength": 0.8,
    "weights": {"expected": 2, "max_degree": 0.5},
}
OTHER_RANGES = {
    "edges": (3, 6),
    "density": (0.4, 0.9),
    "mean_degree": (1, 2),
    "triangles": (1, 1),
    "degree_centralization": (0.1, 0.4),
}


def features_of(graphs):
    """From the adjacency matrices, without the product's kernels."""
    n, degrees = graphs.shape[1], graphs.sum(axis=2)
    triangles = np.einsum("gij,gji->g", graphs @ graphs, graphs) / 6
    shares = np.stack([(degrees == k).mean(axis=1) for k in range(n)], axis=1)
    return shares, {
        "edges": degrees.sum(axis=1) / 2,
        "density": degrees.mean(axis=1) / (n - 1),
        "mean_degree": degrees.mean(axis=1),
        "max_degree": degrees.max(axis=1),
        "triangles": triangles,
        "transitivity": 6 * triangles / (degrees * (degrees - 1)).sum(axis=1).clip(1),
        "degree_entropy": stats.entropy(shares, axis=1),
        "degree_centralization": (n * degrees.max(axis=1) - degrees.sum(axis=1))
        / (n - 1)
        / (n - 2),
    }


def tilt_of(graphs, ranges=(), degrees=(), expected=(), forbidden=(), strength=3, weights=()):
    shares, features = features_of(graphs)
    terms = {
        "expected": -sum(1 - graphs[:, i, j] for i, j in expected),
        "forbidden": -sum(graphs[:, i, j] for i, j in forbidden),
    }
    for name, (low, high) in dict(ranges).items():
        width = high - (low or 0) + (name in ("edges", "max_degree", "triangles"))
        miss = np.abs(features[name] - features[name].clip(low, high))
        terms[name] = np.where(miss > 1e-9, -1 - miss / width, 0)
    if degrees:
        distinct, which = np.unique(shares, axis=0, return_inverse=True)
        values = range(shares.shape[1]), range(len(degrees))
        moved = [stats.wasserstein_distance(*values, row, degrees) for row in distinct]
        terms["degrees"] = -np.array(moved)[which]
    return np.exp(strength * sum(dict(weights).get(name, 1) * f for name, f in terms.items()))


def erdos_renyi_law(graphs, prior):
    edges, n = graphs.sum(axis=(1, 2)) // 2, graphs.shape[1]
    pairs = n * (n - 1) // 2
    return stats.betabinom(pairs, *prior).pmf(edges) / np.bincount(edges)[edges]


def drawn_by(sampler, model, n_nodes, n_edges=None):
    """The model itself, which uses rejection here, or a chain forced on it."""
    size = Size.of(n_nodes, n_edges)
    return (
        model if sampler == "rejection" else Chain(model.base, model.weighted(size).tilt, size, 600)
    )


@pytest.mark.parametrize("sampler", ["rejection", "chain"])
@pytest.mark.parametrize(
    ("n_nodes", "n_edges", "terms"),
    [
        (5, None, EVERY_TERM),
        (6, 6, EVERY_TERM),
        (5, None, {"ranges": OTHER_RANGES, "strength": 0.4}),
    ],
)
def test_draws_match_enumeration(
    sampler, n_nodes, n_edges, terms, adjacency, every_graph, codes, fit
):
    graphs = every_graph(n_nodes)
    base = erdos_renyi_law(graphs, (3, 4))
    if n_edges:
        base *= graphs.sum(axis=(1, 2)) == 2 * n_edges
    model = Concordance(ErdosRenyi(density=stats.beta(3, 4)), **terms)
    drawn = codes(adjacency(drawn_by(sampler, model, n_nodes, n_edges), n_nodes, n_edges, 8000))
    assert fit(drawn, base * tilt_of(graphs, **terms)) > 0.001
    assert fit(drawn, base * tilt_of(graphs, **terms) ** 0.7) < 1e-6


def test_listed_edges_tilt_a_block_model_over_every_numbering(adjacency, every_graph, codes, fit):
    graphs, upper = every_graph(5), np.triu_indices(5, 1)
    matrix, base = np.array([[0.8, 0.1], [0.1, 0.4]]), 0
    for blocks in set(permutations([0, 0, 0, 1, 1])):
        chances = matrix[np.ix_(blocks, blocks)]
        base += np.where(graphs, chances, 1 - chances)[:, *upper].prod(axis=1)
    terms = {"expected": [(0, 1), (0, 2), (3, 4)], "forbidden": [(1, 2)], "strength": 1.5}
    model = Concordance(BlockModel(sizes=[3, 2], matrix=matrix), **terms)
    assert fit(codes(adjacency(model, 5, None, 15_000)), base * tilt_of(graphs, **terms)) > 0.001


def test_listed_edges_change_only_their_own_odds_in_a_two_mode_graph(adjacency):
    model = Concordance(ErdosRenyi(density=0.2), expected=[(1, 3)], forbidden=[(1, 5)], strength=2)
    chances = np.full((3, 4), 0.2)
    chances[1, [0, 2]] = 1 / (1 + 4 * np.exp([-2, 2]))
    graphs = adjacency(model, (3, 4), None, 8000)
    assert graphs.mean(axis=0)[:3, 3:] == pytest.approx(chances, abs=0.02)
    assert not graphs[:, :3, :3].any()


def test_many_expected_edges_can_be_demanded_of_preferential_attachment(adjacency):
    path = [(node, node + 1) for node in range(50, 58)]
    graphs = adjacency(Concordance(BarabasiAlbert(6, 3), expected=path, strength=20), 100, None, 50)
    assert graphs[:, *np.transpose(path)].all()
    assert (graphs.sum(axis=(1, 2)) == 600).all()


@pytest.mark.parametrize("sampler", ["rejection", "chain"])
def test_the_tilt_moves_the_parameters_too(sampler):
    # One edge that is surely there turns a Beta(1, 3) density into Beta(2, 3).
    model = Concordance(ErdosRenyi(density=stats.beta(1, 3)), expected=[(0, 1)], strength=30)
    density = prior_predictive(drawn_by(sampler, model, 4), 4, None, "edges").parameters["density"]
    assert stats.kstest(density, stats.beta(2, 3).cdf).pvalue > 0.001


def test_the_preview_matches_enumeration_within_its_error(every_graph):
    graphs = every_graph(5)
    law = erdos_renyi_law(graphs, (3, 4)) * tilt_of(graphs, **EVERY_TERM)
    exact = np.average(features_of(graphs)[1]["edges"], weights=law)
    model = Concordance(ErdosRenyi(density=stats.beta(3, 4)), **EVERY_TERM)
    preview = preview_tilt(model, 5, features="edges", draws=20_000)
    row = preview.to_dict()["summary"]["edges"]
    assert row["mean"] == pytest.approx(exact, abs=3.5 * row["error"])
    assert abs(row["base_mean"] - exact) > 10 * row["error"]
    assert preview.resampled().features["edges"].mean() == pytest.approx(row["mean"], abs=0.02)
    assert preview.effective_draws == pytest.approx(1 / (preview.weights**2).sum())


@pytest.mark.parametrize(
    "model",
    [
        Concordance(BarabasiAlbert(), {"max_degree": (10, 12)}, expected=[(2, 3)]),
        Concordance(ErdosRenyi(4), {"transitivity": (0.4, 0.5)}, strength=15),
    ],
)
def test_a_draw_does_not_depend_on_its_batch(model, adjacency):
    together = adjacency(model, 30, 60, 20)
    for index in (0, 13):
        assert (sample_graph(model, 30, 60, index=index).to_sparse() == together[index]).all()


def test_a_chain_reaches_what_the_base_never_draws():
    model = Concordance(ErdosRenyi(4), {"transitivity": (0.3, 0.4)}, strength=30)
    assert preview_tilt(model, 60).refusal
    drawn = prior_predictive(model, 60, None, "transitivity", 30).features["transitivity"]
    assert ((drawn >= 0.3 - 1e-9) & (drawn <= 0.4)).all()


def test_too_few_effective_draws_are_refused_with_a_remedy(monkeypatch):
    monkeypatch.setattr(rejection, "_PILOT_DRAWS", (500,))
    model = Concordance(BarabasiAlbert(4, 3), {"transitivity": (0.6, 0.7)}, strength=50)
    with pytest.raises(InputError, match=r"worth only \d\. Lower the strength"):
        sample_graph(model)
    with pytest.raises(InputError, match="Lower the strength"):
        preview_tilt(model).resampled()


@pytest.mark.parametrize(
    ("ranges", "n_nodes", "message"),
    [({"triangles": (2000, 2001)}, 30, "not mixed"), ({"edges": (0, 0)}, 20, "collapses")],
)
def test_chains_that_stick_or_collapse_are_refused(ranges, n_nodes, message, monkeypatch):
    monkeypatch.setattr(rejection, "_PILOT_DRAWS", (500,))
    monkeypatch.setattr(chain_module, "_MOST_PILOT_STEPS", 4000)
    model = Concordance(ErdosRenyi(3), ranges, strength=1.4 if "triangles" in ranges else 50)
    with pytest.raises(InputError, match=message):
        sample_graph(model, n_nodes)


def test_a_tilted_model_survives_repr_and_json():
    model = Concordance(BlockModel(mixing=Prior.uniform(0, 0.3)), **EVERY_TERM)
    saved = json.loads(json.dumps(model_to_dict(model), allow_nan=False))
    assert {model, eval(repr(model)), parse_model(repr(model)), model_from_dict(saved)} == {model}


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ({}, "something to aim at"),
        ({"ranges": {"clustering": (0, 1)}}, "no feature"),
        ({"ranges": {"density": (0.5, 0.2)}}, "low below high"),
        ({"ranges": {"density": (np.nan, 1)}}, "low below high"),
        ({"ranges": {"density": (None, None)}}, "low below high"),
        ({"ranges": ["density"]}, "dict"),
        ({"ranges": {"nodf": (0, 1)}}, "two-mode"),
        ({"degrees": [1, -1]}, "share of nodes"),
        ({"expected": [(1, 1)]}, "different nodes"),
        ({"expected": [("a", "b")]}, "node numbers"),
        ({"expected": [(0, 100)]}, "cannot exist"),
        ({"expected": [(0, 1)], "forbidden": [(1, 0)]}, "both"),
        ({"degrees": [1], "strength": -1}, "strength"),
        ({"degrees": [1], "weights": {"density": 1}}, "no term"),
    ],
)
def test_a_bad_tilt_is_refused(terms, message):
    with pytest.raises(InputError, match=message):
        sample_graph(Concordance(ErdosRenyi(), **terms))

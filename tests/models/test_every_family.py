"""What holds for every family in the table."""

import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import occam_core
from occam_core import InputError, model_from_dict, model_to_dict, prior_predictive, sample_graph
from occam_core.models.size import Size
from occam_core.models.table import MODELS

pytestmark = pytest.mark.parametrize("family", MODELS.values(), ids=list(MODELS))


@st.composite
def settings(draw, family):
    """A model with parameters anywhere within their limits, and a size that it can draw."""
    sizes = st.integers(3, 24)
    if family().why_not_two_mode() is None:
        sizes |= st.tuples(st.integers(1, 12), st.integers(2, 12))
    n_nodes, values = draw(sizes), {}
    for name, parameter in family.parameters(n_nodes).items():
        low, high = parameter.limits[0], min(parameter.limits[1], 1e6)
        if parameter.integer:
            values[name] = draw(st.integers(low, high))
        elif name != "density":
            values[name] = draw(st.floats(low, high, exclude_min=parameter.above_limit))
    return family(**values), Size.of(n_nodes)


def possible_pairs(size):
    side = np.arange(size.n_nodes) < size.first_side
    return side[:, None] != side if size.first_side else ~np.eye(size.n_nodes, dtype=bool)


@given(data=st.data())
def test_graphs_are_simple_and_have_any_exact_count(family, adjacency, data):
    model, size = data.draw(settings(family))
    n_edges = data.draw(st.sampled_from([None, 0, size.n_pairs]) | st.integers(0, size.n_pairs))
    graphs = adjacency(model, size.nodes, n_edges, draws=6)
    assert (graphs <= possible_pairs(size)).all()
    assert (graphs == graphs.transpose(0, 2, 1)).all()
    assert n_edges is None or (graphs.sum(axis=(1, 2)) == 2 * n_edges).all()


@given(data=st.data())
def test_an_exact_count_is_among_the_observed_pairs(family, adjacency, data):
    model, size = data.draw(settings(family))
    pairs = np.argwhere(np.triu(possible_pairs(size)))
    random = np.random.default_rng(data.draw(st.integers(0, 99)))
    hidden = pairs[random.random(len(pairs)) < random.random()]
    n_edges = data.draw(st.integers(0, len(pairs) - len(hidden)))
    graphs = adjacency(model, size.nodes, n_edges, draws=6, unobserved=hidden)
    assert (graphs <= possible_pairs(size)).all()
    assert not graphs[:, hidden[:, 0], hidden[:, 1]].any()
    assert (graphs.sum(axis=(1, 2)) == 2 * n_edges).all()


@pytest.mark.parametrize("mean_degree", [0.4, 5.3, 50])
def test_the_mean_degree_comes_out_as_asked(family, mean_degree):
    draws = prior_predictive(family(mean_degree=mean_degree), 60, None, "mean_degree", 400)
    summary = draws.summary()["mean_degree"]
    assert summary["mean"] == pytest.approx(mean_degree, abs=4 * summary["error"] + 1e-9)


@pytest.mark.parametrize("n_edges", [None, 90])
@pytest.mark.parametrize("unobserved", [None, [(0, j) for j in range(1, 30)]])
def test_a_draw_does_not_depend_on_its_batch(family, adjacency, n_edges, unobserved):
    together = adjacency(family(), 30, n_edges, 12, unobserved=unobserved)
    for index in (0, 7, 11):
        alone = sample_graph(family(), 30, n_edges, index=index, unobserved=unobserved)
        assert (alone.to_sparse().toarray() == together[index]).all()


def test_hidden_pairs_fall_on_no_particular_nodes(family, adjacency):
    # Unshuffled, node 0 would be a hub, in the first block, or next to node 1 on the ring.
    graphs = adjacency(family(mean_degree=6), 40, None, 3000, unobserved=[(38, 39)])
    assert graphs[:, 0].sum(axis=1).mean() == pytest.approx(6, abs=0.35)
    assert graphs[:, 0, 1].mean() == pytest.approx(6 / 39, abs=0.025)


def test_large_graphs_are_simple(family):
    # Past about a thousand nodes, repeats are found by hashing instead of by bits.
    assert sample_graph(family(), 6000, 30_000).n_edges == 30_000


def test_defaults_suit_every_size(family):
    for n_nodes in (3, 4, 10, 1000, 1_000_000):
        priors = family().priors(n_nodes)
        for name, parameter in family.parameters(n_nodes).items():
            ends = priors[name].support if name in priors else ()
            ordered = [parameter.limits[0], parameter.span[0], *ends]
            ordered += [parameter.span[1], parameter.limits[1]]
            assert ordered == sorted(ordered)


def test_a_model_survives_repr_json_and_pickle(family):
    model = family(mean_degree=stats.truncnorm(-2, np.inf, loc=6, scale=1 / 3))
    namespace = {name: getattr(occam_core, name) for name in (family.__name__, "Prior")}
    saved = json.dumps(model_to_dict(model), allow_nan=False)
    copies = [eval(repr(model), namespace), model_from_dict(json.loads(saved))]
    assert {model, *copies, pickle.loads(pickle.dumps(model))} == {model}
    assert model != family()


@pytest.mark.parametrize(
    "value", [-1, np.nan, np.inf, 2**1024, "6", True, [4, 8], stats.norm(-5, 1)]
)
def test_a_bad_parameter_is_refused_by_name(family, value):
    with pytest.raises(InputError, match="mean_degree"):
        family(mean_degree=value)


def test_two_mode_graphs_are_drawn_or_refused_with_the_reason(family):
    if reason := family().why_not_two_mode():
        with pytest.raises(InputError, match=reason):
            sample_graph(family(), (10, 20))
    else:
        assert sample_graph(family(), (10, 20)).side_sizes == (10, 20)


def test_a_name_is_glossed_by_a_few_words(family):
    name, gist = family().glossed("Mine").removesuffix(")").split(" (")
    assert name == "Mine"
    assert 1 <= len(gist.split()) <= 3

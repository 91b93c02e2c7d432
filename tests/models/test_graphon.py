import json
import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from occam_core import (
    BarabasiAlbert,
    BlockModel,
    ErdosRenyi,
    Graph,
    Graphon,
    InputError,
    model_from_dict,
    model_to_dict,
    prior_predictive,
    sample_graph,
)
from occam_core.commands.model_option import parse_model
from occam_core.models import graphon as graphon_module
from occam_core.models.size import shaped_like

LABELS = np.arange(47) % 3 == 0
HIDDEN = [(5, node) for node in range(20, 47)]


def dense_graphon(graph, labels, weight):
    """Each pair's probability, in the model's order of nodes, from the dense matrix."""
    sides = np.zeros(graph.n_nodes, int) if graph.sides is None else graph.sides
    order = np.lexsort((-graph.degrees, labels, sides))
    possible = (
        ~np.eye(graph.n_nodes, dtype=bool) if graph.sides is None else sides[:, None] != sides
    )
    seen = possible.copy()
    seen[tuple(graph.unobserved.T)] = seen[tuple(graph.unobserved.T[::-1])] = False
    tied, seen, possible = (
        x[np.ix_(order, order)] for x in (graph.to_sparse().toarray(), seen, possible)
    )
    block = (2 * sides + labels)[order]
    strip = 100 * block + (np.arange(len(block)) - np.searchsorted(block, block)) // 10

    def total(matrix, group):
        same = group[:, None] == group
        return same @ matrix.astype(float) @ same / (1 + same)

    overall = (graph.n_edges + 0.5) / (graph.n_pairs + 1)
    density = (total(tied, block) + overall) / (total(seen, block) + 1)
    own = total(np.where(seen, tied, density * possible), strip) / total(possible, strip).clip(1)
    return np.where(possible, weight * own + (1 - weight) * density, np.nan)


@pytest.mark.parametrize(("n_nodes", "hidden"), [(47, None), (47, HIDDEN), ((20, 27), HIDDEN)])
def test_draws_and_picture_have_the_cells_probabilities(n_nodes, hidden, adjacency, monkeypatch):
    monkeypatch.setattr(graphon_module, "_SHARD_TILES", 2)
    graph = sample_graph(BarabasiAlbert(3, 2.3), n_nodes, unobserved=hidden)
    model = Graphon.from_blocks(graph, LABELS, cell_weight=0.7)
    expected = dense_graphon(graph, LABELS, 0.7)
    graphs, chances = adjacency(model, n_nodes, None, 3000), np.nan_to_num(expected)
    assert graphs.max() == 1
    errors = np.sqrt(chances * (1 - chances) / 3000)
    assert (np.abs(graphs.mean(axis=0) - chances) <= 5 * errors).all()
    for most in (100, 2):
        cuts, picture = model.picture(most)
        sums, pairs = (
            np.add.reduceat(np.add.reduceat(x, cuts[:-1]), cuts[:-1], axis=1)
            for x in (chances, np.isfinite(expected) * 1.0)
        )
        assert len(picture) <= most
        assert picture == pytest.approx(sums / np.where(pairs, pairs, np.nan), nan_ok=True)


@given(data=st.data())
def test_any_exact_count_can_be_drawn_from_any_graph(data):
    n_nodes = data.draw(st.integers(3, 30) | st.tuples(st.integers(2, 15), st.integers(2, 15)))
    hidden = data.draw(st.sampled_from([None, [(0, int(np.sum(n_nodes)) - 1)]]))
    density = data.draw(st.sampled_from([0, 0.1, 0.6, 1]))
    graph = sample_graph(ErdosRenyi(density=density), n_nodes, unobserved=hidden)
    labels = np.arange(graph.n_nodes) % data.draw(st.integers(1, 30))
    model = Graphon.from_blocks(graph, labels, cell_weight=data.draw(st.sampled_from([None, 0, 1])))
    n_edges = data.draw(st.integers(0, graph.n_pairs))
    assert sample_graph(model, n_edges=n_edges, **shaped_like(graph)).n_edges == n_edges


@pytest.mark.parametrize("n_edges", [None, 300])
def test_a_draw_does_not_depend_on_its_batch(n_edges, adjacency):
    model = Graphon.from_blocks(sample_graph(BarabasiAlbert(6, 3)), None)
    alone = sample_graph(model, 100, n_edges, index=9).to_sparse()
    assert (adjacency(model, 100, n_edges, 20)[9] == alone).all()


@pytest.mark.parametrize("source", [ErdosRenyi(6), BarabasiAlbert(6, 2.8)])
def test_a_sparse_graphon_keeps_the_density_and_the_spread_of_degrees(source):
    graph = sample_graph(source, 5000)
    drawn = sample_graph(Graphon.from_blocks(graph, None), 5000)
    assert drawn.n_edges == pytest.approx(graph.n_edges, rel=0.03)
    assert drawn.degrees.std() == pytest.approx(graph.degrees.std(), rel=0.1)


def test_cells_find_structure_that_the_blocks_miss():
    # Equal degrees leave the ring in order, so the cells see what one block cannot.
    ring = Graph.from_edges(400, [(i, (i + step) % 400) for i in range(400) for step in (1, 2, 3)])
    assert Graphon.from_blocks(ring, None).cell_weight > 0.9


def test_memory_grows_with_the_edges_not_the_cells():
    graph = sample_graph(BlockModel(20, 6, 0.2), 100_000)
    tracemalloc.start()
    model = Graphon.from_blocks(graph, np.arange(100_000) // 5000)
    edges = prior_predictive(model, 100_000, graph.n_edges, "edges", 1).features["edges"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert edges == graph.n_edges
    # One byte for each of the 50 million cells of the upper triangle would add 50 MB.
    assert peak < 100e6


def test_a_graphon_survives_repr_json_and_pickle():
    graph = sample_graph(BlockModel(), 47)
    model = Graphon.from_blocks(graph, LABELS)
    saved = model_from_dict(json.loads(json.dumps(model_to_dict(model))))
    assert {model, saved, parse_model(repr(model)), pickle.loads(pickle.dumps(model))} == {model}
    assert saved.fitted_to == graph.digest


def test_misuse_is_refused():
    graph = sample_graph(ErdosRenyi(), 47)
    model = Graphon.from_blocks(graph, LABELS)
    with pytest.raises(InputError, match="network of 47 nodes"):
        sample_graph(model, 100)
    with pytest.raises(InputError, match="one block label for each"):
        Graphon.from_blocks(graph, [0, 1])
    with pytest.raises(InputError, match="cell_weight"):
        model.replace(cell_weight=2)
    for cells in ("", "not cells", model.cells[:-8], None):
        with pytest.raises(InputError, match="damaged"):
            model.replace(cells=cells)

"""Draws as dense arrays, and a test of a sample against an exact law."""

import numpy as np
import pytest
from scipy import stats

from occam_core.predictive.simulate import sample_batch


def _adjacency(model, n_nodes, n_edges=None, draws=1, **options):
    """Counts, not flags, so that a repeated edge shows as a 2."""
    batch = sample_batch(model, n_nodes, n_edges, draws, **options)
    n = batch.n_nodes
    rows = np.repeat(np.arange(draws * n), np.diff(batch.indptr.astype(int)).ravel())
    cells = np.bincount(rows * n + batch.indices, minlength=draws * n * n)
    return cells.reshape(draws, n, n)


def _fit(outcomes, probabilities):
    """The chi-squared p-value of outcomes 0, 1, …, with the rare ones pooled."""
    expected = np.asarray(probabilities) / np.sum(probabilities) * len(outcomes)
    seen = np.bincount(outcomes, minlength=len(expected))
    if seen[expected == 0].any():
        return 0.0
    rare = expected < 5
    expected, seen = (np.append(x[~rare], x[rare].sum()) for x in (expected, seen))
    return stats.chisquare(seen[expected > 0], expected[expected > 0]).pvalue


def _codes(graphs):
    """Each small graph as a number, with a bit for each pair."""
    rows, columns = np.triu_indices(graphs.shape[1], 1)
    return graphs[:, rows, columns] @ (1 << np.arange(len(rows)))


def _every_graph(n):
    """Every graph on n nodes, in the order of their codes."""
    rows, columns = np.triu_indices(n, 1)
    graphs = np.zeros((1 << len(rows), n, n), int)
    graphs[:, rows, columns] = np.arange(len(graphs))[:, None] >> np.arange(len(rows)) & 1
    return graphs + graphs.transpose(0, 2, 1)


@pytest.fixture(scope="session")
def adjacency():
    return _adjacency


@pytest.fixture(scope="session")
def fit():
    return _fit


@pytest.fixture(scope="session")
def codes():
    return _codes


@pytest.fixture(scope="session")
def every_graph():
    return _every_graph

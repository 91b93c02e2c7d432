"""Draw graphs from a model and measure them: a pure function of the seed and the draw's number."""

from collections.abc import Iterable
from concurrent.futures import Executor
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from occam_core.batch import Batch
from occam_core.errors import InputError, whole_number
from occam_core.features.measure import measure
from occam_core.features.table import check_features
from occam_core.graph import Graph
from occam_core.models.batching import batch_length
from occam_core.models.model import Model, Values, check_model
from occam_core.models.size import MAX_EDGES, Nodes, Size
from occam_core.predictive.draws import Draws
from occam_core.progress import OnProgress, Progress, ignore
from occam_core.streams import draw_keys
from occam_core.workers import map_in_order

MAX_DRAWS = 1_000_000
DEFAULT_FEATURES = ("degree_centralization", "degree_entropy")

_LARGEST_SEED = 2**63 - 1


def prior_predictive(
    model: Model,
    n_nodes: Nodes = 100,
    n_edges: int | None = None,
    features: Iterable[str] = DEFAULT_FEATURES,
    draws: int = 2000,
    seed: int = 0,
    executor: Executor | None = None,
    *,
    start: int = 0,
    unobserved: ArrayLike | None = None,
    progress: OnProgress = ignore,
) -> Draws:
    """Draw parameters from a model's priors, a graph from each, and measure the graphs.

    The numbers do not depend on the executor, and a longer run begins with the shorter one.

    Parameters
    ----------
    model
        Such as ``BarabasiAlbert(mean_degree=6)``.
    n_nodes
        The number of nodes, or the two sides' sizes for two-mode graphs.
    n_edges
        Gives every graph exactly this many edges, in place of the prior on the mean degree.
    features
        Names from the table of features.
    draws, start
        How many graphs, and the number of the first; `start` continues an earlier run.
    seed
        Any whole number from 0.
    executor
        Where batches run: this machine's threads by default, or ``client.get_executor()``.
    unobserved
        Pairs of node numbers to hide in every graph. `n_edges` then counts the other pairs.
    progress
        Receives the draws so far as `partial`.

    Examples
    --------
    >>> from occam_core import ErdosRenyi
    >>> prior_predictive(ErdosRenyi(), n_edges=300, features=["edges"], draws=2).features
    {'edges': array([300., 300.])}
    """
    size = Size.of(n_nodes, n_edges, unobserved)
    names = check_features(features, two_mode=size.first_side > 0)
    seed, start, draws = _check_run(seed, start, draws)
    ready = check_model(model).prepare(size, progress)
    spans = _spans(start, draws, batch_length(ready, size, names, draws))
    measured: Values = {name: np.empty(draws) for name in names}
    parameters: Values = {}
    latest = Progress(0, draws, f"Drawing graphs: {model.label}")
    work = partial(_simulate, ready, size, names, seed)
    progress(latest)
    batches = map_in_order(work, spans, executor, waiting=lambda: progress(latest))
    for span, (new_features, new_parameters) in zip(spans, batches, strict=True):
        parameters = parameters or {name: np.empty(draws) for name in new_parameters}
        done = span.stop - start
        so_far = []
        for columns, new in ((measured, new_features), (parameters, new_parameters)):
            for name, column in columns.items():
                column[span.start - start : done] = new[name]
            so_far.append({name: column[:done] for name, column in columns.items()})
        result = Draws(model, size.nodes, size.n_edges, seed, so_far[0], so_far[1], start)
        latest = Progress(done, draws, latest.message, result)
        progress(latest)
    return result


def sample_graph(
    model: Model,
    n_nodes: Nodes = 100,
    n_edges: int | None = None,
    seed: int = 0,
    index: int = 0,
    *,
    unobserved: ArrayLike | None = None,
) -> Graph:
    """One graph from a model: draw number `index` of `prior_predictive` with the same options.

    Examples
    --------
    >>> from occam_core import BarabasiAlbert
    >>> sample_graph(BarabasiAlbert(mean_degree=5))
    Graph(100 nodes, 250 edges)
    """
    size = Size.of(n_nodes, n_edges, unobserved)
    seed, index, _ = _check_run(seed, index, 1)
    _, edges = check_model(model).prepare(size).draw(draw_keys(seed, index, 1), size)
    return Graph.from_edges(
        size.n_nodes, edges.ends, sides=size.side_of_node, unobserved=size.unobserved
    )


def sample_batch(
    model: Model,
    n_nodes: Nodes = 100,
    n_edges: int | None = None,
    draws: int = 100,
    seed: int = 0,
    *,
    start: int = 0,
    unobserved: ArrayLike | None = None,
) -> Batch:
    """The graphs that `prior_predictive` measures with the same options, all held at once."""
    size = Size.of(n_nodes, n_edges, unobserved)
    seed, start, draws = _check_run(seed, start, draws)
    ready = check_model(model).prepare(size)
    if draws * (size.n_nodes + ready.most_edges(size)) > 5 * MAX_EDGES:
        raise InputError(f"{draws:,} such graphs are too many to hold at once. Ask for fewer.")
    return ready.draw(draw_keys(seed, start, draws), size)[1].to_batch(size)


def _check_run(seed: int, start: int, draws: int) -> tuple[int, int, int]:
    return (
        whole_number(seed, "seed", 0, _LARGEST_SEED),
        whole_number(start, "The number of a draw", 0, _LARGEST_SEED),
        whole_number(draws, "draws", 1, MAX_DRAWS),
    )


def _spans(start: int, draws: int, length: int) -> list[range]:
    stop = start + draws
    return [range(first, min(first + length, stop)) for first in range(start, stop, length)]


def _simulate(
    model: Model, size: Size, names: list[str], seed: int, span: range
) -> tuple[Values, Values]:
    parameters, edges = model.draw(draw_keys(seed, span.start, len(span)), size)
    batch = edges.to_batch(size)
    del edges
    return measure(batch, names), parameters

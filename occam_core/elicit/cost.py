"""How long a simulation will take, to say before it starts."""

from collections.abc import Iterable

import numpy as np

from occam_core.errors import InputError
from occam_core.models.batching import seconds_per_graph
from occam_core.models.model import Model
from occam_core.models.size import Nodes, Size
from occam_core.results import format_wait
from occam_core.workers import N_CORES

_WORTH_SAYING = 10  # seconds


def expected_seconds(
    models: Iterable[Model], n_nodes: Nodes, features: Iterable[str], draws: int
) -> float:
    """Roughly the wait on this machine for `draws` graphs of each model that can be drawn."""
    size, features, total = Size.of(n_nodes), list(features), 0.0
    for model in models:
        try:
            total += seconds_per_graph(model, size, features) * _typical_share(model, size)
        except InputError:
            continue
    return draws * total / N_CORES


def _typical_share(model: Model, size: Size) -> float:
    """A typical graph's nodes and edges, over those of the model's denser graphs."""
    prior = model.priors(size.nodes).get("mean_degree")
    if prior is None:
        return 1.0
    edges = float(prior.ppf(np.linspace(0.05, 0.95, 10)).mean()) * size.n_nodes / 2
    return min((size.n_nodes + edges) / (size.n_nodes + model.most_edges(size)), 1.0)


def wait_worth_saying(seconds: float) -> str:
    """For a button's label: " (about 2 minutes)", or nothing if the wait is short."""
    return f" ({format_wait(seconds)})" if seconds > _WORTH_SAYING else ""

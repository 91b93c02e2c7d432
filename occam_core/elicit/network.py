"""Between a prior and a real network: ranges around its values, and a prior for its evidence."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from occam_core.elicit.ranges import Range, rounded_range
from occam_core.errors import InputError
from occam_core.features.describe import describe
from occam_core.features.table import FEATURES
from occam_core.io.convert import GraphLike, as_graph
from occam_core.models.model import Model
from occam_core.models.size import Nodes, Size
from occam_core.models.table import DEFAULT_MODELS, MODELS
from occam_core.predictive.simulate import prior_predictive
from occam_core.progress import OnProgress, ignore

CHANCE_DRAWS = 30
_LEAST_SHARE, _SPREADS = 0.15, 2.5


def ranges_around(
    graph: GraphLike, features: Iterable[str], *, progress: OnProgress = ignore
) -> tuple[dict[str, float], tuple[Range, ...]]:
    """A network's values, and a range around each that networks like it might fill.

    A range reaches 15% of the value each way, or 2.5 standard deviations of pure chance if that is
    more. Chance is taken from the default families with fixed parameters and as many edges.
    """
    graph = as_graph(graph)
    observed = describe(graph, features, progress=progress)
    n_nodes: Nodes = graph.side_sizes or graph.n_nodes
    samples = []
    for name in DEFAULT_MODELS:
        priors = MODELS[name]().priors(n_nodes)
        model = MODELS[name]().replace(**{key: float(p.ppf(0.5)) for key, p in priors.items()})
        draws = prior_predictive(
            model, n_nodes, graph.n_edges, observed, CHANCE_DRAWS, progress=progress
        )
        samples.append(draws.features)
    ranges = []
    for feature, value in observed.items():
        chance = max(float(sample[feature].std()) for sample in samples)
        if FEATURES[feature].kind == "size":
            chance = value / np.sqrt(max(graph.n_edges, 1))
        reach = max(_LEAST_SHARE * abs(value), _SPREADS * chance)
        ranges.append(
            replace(rounded_range(feature, value - reach, value + reach), n_nodes=n_nodes)
        )
    return {feature: float(value) for feature, value in observed.items()}, tuple(ranges)


def beta_prior(model: Model, n_nodes: Nodes) -> tuple[float, float]:
    """The Beta prior on the tie probability with the mean and variance of an ER model's.

    A Beta cannot be a point, so its strength a + b stops at a hundred times the number of pairs.
    """
    size = Size.of(n_nodes)
    ((name, prior),) = model.priors(n_nodes).items()
    first, last = model.parameters(n_nodes)[name].shares_allowed(name, prior, f"With {size}, ")
    values = prior.ppf(first + (last - first) * (np.arange(10_000) + 0.5) / 10_000)
    density = values if name == "density" else values * size.n_nodes / (2 * size.n_pairs)
    mean = float(density.mean())
    if not 0 < mean < 1:
        raise InputError("This prior allows only an empty or a complete network. Widen it.")
    strength = min(mean * (1 - mean) / max(float(density.var()), 1e-300) - 1, 100 * size.n_pairs)
    return float(f"{mean * strength:.4g}"), float(f"{(1 - mean) * strength:.4g}")

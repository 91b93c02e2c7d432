"""How long features take, for a warning before a costly run and for sizing batches."""

import math
from collections.abc import Callable, Iterable

from occam_core.errors import look_up, name_list
from occam_core.features.table import FEATURES, Compute


def _pass(n: float, m: float) -> float:
    """The steps in one pass over a graph."""
    return 2 * m + 6 * n


def _distances(n: float, m: float) -> float:
    depth = 3 + math.log(n) / math.log(max(2 * m / n, 1.5))
    return 0.4 * math.ceil(n / 512) * depth * _pass(n, m) * (1 + n / 100_000)


# Nanoseconds for n nodes and m edges, fitted to `python -m benchmarks growth`. A feature stands
# for all that are computed with it. The factors in n alone are for data that outgrow the caches.
_NANOSECONDS: dict[str, Callable[[float, float], float]] = {
    "triangles": lambda n, m: 2 * n + m * (5 + 0.3 * min(2 * m / n, n / 100)),
    "path4": lambda n, m: 10 * n + m * (10 + 2 * m / n),
    "diameter": _distances,
    "betweenness_centralization": lambda n, m: 0.5 * n * _pass(n, m) * (1 + n / 30_000),
    "eigenvector_centralization": lambda n, m: 7 * _pass(n, m) * (1 + n / 100_000),
    "modularity": lambda n, m: 20 * _pass(n, m) * (1 + n / 100_000),
    "n_blocks": lambda n, m: 2 * n**0.4 * _pass(n, m),
}
_BY_FAMILY: dict[Compute, Callable[[float, float], float]] = {
    FEATURES[name].compute: cost for name, cost in _NANOSECONDS.items()
}


def estimate_seconds(features: Iterable[str], n_nodes: int, n_edges: float) -> float:
    """Roughly the seconds that one core takes to measure one graph of this size.

    It is within a few times of the truth on graphs like those the models draw. Distances take
    longer on long, thin graphs, and `n_blocks` on graphs with hundreds of blocks.
    """
    families = {look_up(FEATURES, name, "feature").compute for name in name_list(features)}
    n = max(n_nodes, 1)
    costs = (_BY_FAMILY.get(family, lambda n, m: 0.3 * _pass(n, m)) for family in families)
    return 1e-9 * math.fsum(cost(n, n_edges) for cost in costs)

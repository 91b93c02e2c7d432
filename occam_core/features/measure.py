"""Features of every graph in a batch."""

from collections.abc import Iterable

import numpy as np

from occam_core.batch import Batch
from occam_core.errors import InputError
from occam_core.features.table import FEATURES, check_features

FEWEST_NODES = 3


def measure(batch: Batch, names: Iterable[str]) -> dict[str, np.ndarray]:
    """Measure the named features on each graph of a batch.

    A graph's values do not depend on what else is in the batch, nor on the other names.

    Returns
    -------
    dict
        For each name, one finite float64 for each graph.
    """
    names = check_features(names, two_mode=batch.first_side > 0)
    check_size(batch.n_nodes)
    values: dict[str, np.ndarray] = {}
    for compute in dict.fromkeys(FEATURES[name].compute for name in names):
        values |= compute(batch, names)
    return {name: values[name] for name in names}


def check_size(n_nodes: int) -> None:
    """Refuse a graph too small for its features to be defined."""
    if n_nodes < FEWEST_NODES:
        raise InputError(
            f"Features need at least {FEWEST_NODES} nodes, and this network has {n_nodes}. "
            "Use a larger one."
        )

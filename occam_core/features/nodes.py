"""Values for each node, from the kernels behind the centralization features."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from occam_core.batch import Batch
from occam_core.errors import look_up
from occam_core.features.betweenness import node_betweenness
from occam_core.features.degrees import node_degrees
from occam_core.features.distances import node_closeness
from occam_core.features.eigenvector import node_eigenvector
from occam_core.features.measure import check_size


@dataclass(frozen=True)
class NodeValue:
    """One number for each node. `feature` names the centralization that sums it up."""

    label: str
    explanation: str
    feature: str
    compute: Callable[[Batch], np.ndarray]
    integer: bool = False


NODE_VALUES = {
    "degree": NodeValue(
        "Degree", "A node's number of neighbours.", "degree_centralization", node_degrees, True
    ),
    "closeness": NodeValue(
        "Closeness",
        "How near a node is to the others: 1 when it is tied to them all.",
        "closeness_centralization",
        node_closeness,
    ),
    "betweenness": NodeValue(
        "Betweenness",
        "The share of shortest paths between other nodes that pass through a node.",
        "betweenness_centralization",
        node_betweenness,
    ),
    "eigenvector": NodeValue(
        "Eigenvector centrality",
        "How well tied a node is to well-tied nodes: 1 for the most central.",
        "eigenvector_centralization",
        node_eigenvector,
    ),
}


def node_values(batch: Batch, name: str) -> np.ndarray:
    """One of `NODE_VALUES`, with a row for each graph of the batch and a column for each node."""
    check_size(batch.n_nodes)
    return look_up(NODE_VALUES, name, "node value").compute(batch)

"""Block labels as a user gives them, turned into numbers."""

import numpy as np
from numpy.typing import ArrayLike

from occam_core.errors import InputError, look_up
from occam_core.graph import Graph
from occam_core.models.block_model import MAX_BLOCKS


def block_numbers(graph: Graph, labels: str | ArrayLike | None) -> tuple[np.ndarray, list[str]]:
    """Each node's block, from 0, and the blocks' names.

    `labels` is a label for each node, the name of a node attribute, or None for one block. In a
    two-mode network a label makes a block on each side that has it, the first side's first.
    """
    if isinstance(labels, str):
        labels = look_up(graph.attributes, labels, "node attribute")
    given = np.full(graph.n_nodes, "all") if labels is None else np.asarray(labels)
    if given.shape != (graph.n_nodes,):
        raise InputError(f"Give one block label for each of the {graph.n_nodes:,} nodes.")
    names, blocks = np.unique(given.astype(str) if given.dtype == object else given, False, True)
    sides = 0 if graph.sides is None else graph.sides.astype(np.int64)
    used, blocks = np.unique(blocks + sides * len(names), return_inverse=True)
    if len(used) > MAX_BLOCKS:
        raise InputError(f"There are {len(used):,} blocks. Merge them into at most {MAX_BLOCKS:,}.")
    endings = [""] if graph.sides is None else [" (first side)", " (second side)"]
    return blocks, [f"{names[k % len(names)]}{endings[k // len(names)]}" for k in used]

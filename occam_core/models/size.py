"""What every graph of a run shares: its nodes, sides, edge count and unobserved pairs."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from occam_core.errors import InputError, whole_number
from occam_core.graph import Graph
from occam_core.models.pair_set import set_of

MAX_NODES = 1_000_000
MAX_EDGES = 20_000_000

Nodes = int | tuple[int, int]


@dataclass(frozen=True, eq=False)
class Size:
    """Build one with `Size.of`, which checks it.

    In two-mode graphs the nodes below `first_side` are one side; it is 0 otherwise. `n_edges`, if
    given, is the exact count among the observed pairs. `unobserved` has sorted rows i < j.
    """

    n_nodes: int
    first_side: int = 0
    n_edges: int | None = None
    unobserved: np.ndarray = field(default_factory=lambda: np.empty((0, 2), np.int32))

    @classmethod
    def of(
        cls, n_nodes: Nodes, n_edges: int | None = None, unobserved: ArrayLike | None = None
    ) -> Size:
        """From a number of nodes, or a pair of side sizes."""
        first_side = 0
        if isinstance(n_nodes, tuple | list) and len(n_nodes) == 2:
            sides = [whole_number(side, "Each side's size", 1, MAX_NODES) for side in n_nodes]
            first_side, n_nodes = sides[0], sum(sides)
        size = cls(whole_number(n_nodes, "n_nodes", 3, MAX_NODES), first_side)
        hidden = size.unobserved
        if unobserved is not None and len(pairs := node_pairs(unobserved, "unobserved")):
            hidden = Graph.from_edges(size.n_nodes, pairs, sides=size.side_of_node).edges
        if n_edges is not None:
            most = min(size.n_pairs - len(hidden), MAX_EDGES)
            n_edges = whole_number(n_edges, f"With {size.n_nodes:,} nodes, n_edges", 0, most)
        return cls(size.n_nodes, first_side, n_edges, hidden)

    @property
    def sides(self) -> tuple[int, int] | None:
        return (self.first_side, self.n_nodes - self.first_side) if self.first_side else None

    @property
    def side_of_node(self) -> np.ndarray | None:
        return np.arange(self.n_nodes) >= self.first_side if self.first_side else None

    @property
    def nodes(self) -> Nodes:
        """As the public functions take it: a number, or the pair of side sizes."""
        return self.sides or self.n_nodes

    @property
    def n_pairs(self) -> int:
        """The pairs that could have an edge, observed or not."""
        if self.sides:
            return self.sides[0] * self.sides[1]
        return self.n_nodes * (self.n_nodes - 1) // 2

    @property
    def n_edges_before_hiding(self) -> float:
        """The edges that a whole graph needs, on average, to show `n_edges` of them."""
        return (self.n_edges or 0) * self.n_pairs / max(self.n_pairs - len(self.unobserved), 1)

    @cached_property
    def hidden_set(self) -> tuple[np.ndarray, int]:
        """The unobserved pairs for kernels: a set of i × `n_nodes` + j."""
        return set_of(self.unobserved @ np.array([self.n_nodes, 1]), self.n_nodes**2)

    def __str__(self) -> str:
        return "{:,} × {:,} nodes".format(*self.sides) if self.sides else f"{self.n_nodes:,} nodes"


def node_pairs(pairs: Any, what: str) -> np.ndarray:
    """`pairs` as an array with two columns of node numbers."""
    try:
        array = np.asarray(pairs)
    except ValueError:
        array = np.array(None)
    if array.size == 0:
        return np.empty((0, 2), np.int64)
    if array.ndim != 2 or array.shape[1] != 2 or array.dtype.kind not in "iu" or array.min() < 0:
        raise InputError(f"{what} must list pairs of node numbers, such as [(0, 1), (2, 5)].")
    return array


def shaped_like(graph: Graph) -> dict[str, Any]:
    """The `n_nodes` and `unobserved` options that simulate graphs observed as `graph` was."""
    if graph.sides is None:
        return {"n_nodes": graph.n_nodes, "unobserved": graph.unobserved}
    number = np.argsort(np.argsort(graph.sides, kind="stable"))
    return {"n_nodes": graph.side_sizes, "unobserved": number[graph.unobserved]}


def check_edge_limit(edges: float, size: Size) -> None:
    """Refuse a graph with too many edges, before any memory is set aside for it."""
    # The margin lets a count at the limit be drawn a little high, and thinned.
    if edges > 1.01 * MAX_EDGES:
        raise InputError(
            f"On {size} this model reaches about {edges:,.0f} edges, and the limit is "
            f"{MAX_EDGES:,}. Lower its mean degree or density, or use fewer nodes."
        )

"""What the models are compared on: a network's feature values, or values that someone typed."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

import numpy as np

from occam_core.errors import InputError
from occam_core.features.describe import describe
from occam_core.features.table import FEATURES, check_features
from occam_core.io.convert import GraphLike, as_graph
from occam_core.models.size import Nodes, Size, shaped_like
from occam_core.progress import OnProgress, ignore

# Blocks, degrees and motifs. The motifs are closure, redundancy and hubs.
_ONE_MODE_DEFAULTS = ("n_blocks", "degree_entropy", "triangles", "cycle4", "star4")
_TWO_MODE_DEFAULTS = ("n_blocks", "first_side_entropy", "second_side_entropy", "cycle4", "nodf")


@dataclass(frozen=True, eq=False)
class Observation:
    """A network known only by its size and a few features. Pass it in place of a graph.

    Attributes
    ----------
    n_nodes
        The number of nodes, or the sizes of the two sides of a two-mode network.
    values
        For each feature, a number or a (low, high) range.
    n_edges
        The number of edges, if it is known.
    unobserved
        Pairs of nodes to hide in every simulated graph; the first side is numbered first.
    notes
        Sentences about the data, to repeat beside the verdict.
    digest
        That of the graph which was measured, if one was.

    Examples
    --------
    >>> Observation(100, {"transitivity": 0.3, "degree_entropy": (1.8, 2.3)}, n_edges=300).features
    ['transitivity', 'degree_entropy']
    """

    n_nodes: Nodes
    values: Mapping[str, float | tuple[float, float]]
    n_edges: int | None = None
    unobserved: np.ndarray | None = field(default=None, repr=False)
    notes: tuple[str, ...] = ()
    digest: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        size = Size.of(self.n_nodes, self.n_edges)
        object.__setattr__(self, "n_nodes", size.nodes)
        object.__setattr__(self, "n_edges", size.n_edges)
        if not isinstance(self.values, Mapping):
            raise InputError(
                f"Give the values as a dict, such as {{'transitivity': 0.3}}, not {self.values!r}."
            )
        names = check_features(self.values, two_mode=self.two_mode)
        checked = {name: _check_value(name, self.values[name]) for name in names}
        object.__setattr__(self, "values", checked)

    @property
    def features(self) -> list[str]:
        return list(self.values)

    @property
    def two_mode(self) -> bool:
        return isinstance(self.n_nodes, tuple)

    def is_range(self, feature: str) -> bool:
        return isinstance(self.values[feature], tuple)

    def limits(self, feature: str) -> tuple[float, float]:
        """The feature's range; both ends are the same for a single value."""
        value = self.values[feature]
        return value if isinstance(value, tuple) else (value, value)


def default_features(two_mode: bool) -> tuple[str, ...]:
    """The features compared when none are named."""
    return _TWO_MODE_DEFAULTS if two_mode else _ONE_MODE_DEFAULTS


def observe(
    source: GraphLike | Observation,
    features: Iterable[str] | None = None,
    *,
    progress: OnProgress = ignore,
) -> Observation:
    """Measure `features` on a network, or pick them from typed values."""
    if isinstance(source, Observation):
        return source if features is None else _pick(source, features)
    graph = as_graph(source)
    features = default_features(graph.sides is not None) if features is None else features
    values = describe(graph, features, progress=progress)
    notes = graph.discarded
    if graph.n_self_loops:
        notes += (f"Self-loops ({graph.n_self_loops:,}) play no part in these features.",)
    if hidden := len(graph.unobserved):
        notes += (
            f"{hidden:,} of {hidden + graph.n_pairs:,} pairs "
            f"({hidden / (hidden + graph.n_pairs):.0%}) were unobserved. The same pairs were "
            "hidden in every simulated network.",
        )
    shape = shaped_like(graph)
    size, unobserved = shape["n_nodes"], shape["unobserved"]
    return Observation(size, values, graph.n_edges, unobserved, notes, graph.digest)


def _pick(typed: Observation, features: Iterable[str]) -> Observation:
    names = check_features(features, two_mode=typed.two_mode)
    for name in names:
        if name not in typed.values:
            raise InputError(f"No value was given for {name!r}. Give one, or leave it out.")
    return replace(typed, values={name: typed.values[name] for name in names})


def _check_value(name: str, value: Any) -> float | tuple[float, float]:
    ends = list(value) if isinstance(value, tuple | list) else [value, value]
    is_number = [isinstance(end, Real) and not isinstance(end, bool) for end in ends]
    if len(ends) != 2 or not all(is_number) or not all(map(math.isfinite, ends)):
        raise InputError(f"Give {name!r} as a finite number or a (low, high) pair, not {value!r}.")
    low, high = map(float, ends)
    if low > high:
        raise InputError(
            f"The range of {name!r} runs from {low:g} down to {high:g}. Swap its ends."
        )
    least, most = FEATURES[name].bounds
    # Rounding can leave a measured value a hair past its bound.
    if low < least - 1e-9 or high > most + 1e-9:
        limits = f"{least:g} or more" if math.isinf(most) else f"from {least:g} to {most:g}"
        raise InputError(
            f"{name!r} is always {limits}, so it cannot be {value!r}. Check the value."
        )
    if FEATURES[name].integer:
        low, high = float(math.ceil(low)), float(math.floor(high))
        if low > high:
            raise InputError(f"{name!r} is a count, so it cannot be {value!r}. Give whole numbers.")
    return low if low == high else (low, high)

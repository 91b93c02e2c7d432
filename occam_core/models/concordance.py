"""Tilt any model toward ranges of features, a degree distribution, or listed edges."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from occam_core.errors import InputError, look_up
from occam_core.features.table import FEATURES, check_features
from occam_core.models.chain import can_walk, pilot_chain
from occam_core.models.model import Model, check_model
from occam_core.models.placement import ListedEdges
from occam_core.models.prior import Prior, is_number, numbers
from occam_core.models.rejection import Weighted, pilot_rejection
from occam_core.models.size import MAX_NODES, Nodes, Size, node_pairs
from occam_core.models.tilt import Tilt, effective_draws, too_few_effective
from occam_core.progress import OnProgress, ignore

MAX_LISTED_EDGES = 1000
MAX_STRENGTH = 10_000

_SAMPLERS_KEPT = 8


@dataclass(frozen=True, repr=False)
class Concordance(Model):
    """A base model P₀, tilted: P(G) ∝ P₀(G) exp(λ Σ wᵢ fᵢ(G)).

    Draws are unweighted and independent. They come by rejection from the base or, for an
    Erdős–Rényi base that is too far away, each from its own Metropolis chain. A tilt that neither
    can reach is refused when it is first drawn.

    Parameters
    ----------
    base
        Any model.
    ranges
        (low, high) by feature, with None for an open end. f is 0 inside the range, and outside it
        −1 − (distance to the range) / (its width).
    degrees
        The wanted share of nodes with degree 0, 1, 2, …. f is minus the earth mover's distance: the
        mean number of neighbours that a node must gain or lose to match it.
    expected, forbidden
        Pairs of node numbers. f is minus the number that are missing, or that are present.
    strength
        λ. At 3, a graph just outside one range is e³ ≈ 20 times less likely than it was.
    weights
        w for any feature in `ranges`, "degrees", "expected" or "forbidden"; otherwise 1.

    Examples
    --------
    >>> from occam_core import ErdosRenyi, sample_graph
    >>> model = Concordance(ErdosRenyi(mean_degree=3), expected=[(0, 1)], strength=20)
    >>> sample_graph(model).edges[0].tolist()
    [0, 1]
    """

    base: Model
    ranges: Any = ()
    degrees: Any = ()
    expected: Any = ()
    forbidden: Any = ()
    strength: float = 3.0
    weights: Any = ()

    label = "Tilted model"
    explanation = "Tilted: a base model, with more weight on the graphs that look as expected."

    def __post_init__(self) -> None:
        check_model(self.base)
        checked = {
            "ranges": tuple(_checked_range(*item) for item in _items(self.ranges, "ranges")),
            "degrees": _checked_degrees(self.degrees),
            "expected": _checked_pairs(self.expected, "expected"),
            "forbidden": _checked_pairs(self.forbidden, "forbidden"),
            "strength": _checked_strength(self.strength, "strength"),
            "weights": tuple(
                (name, _checked_strength(weight, f"The weight of {name!r}"))
                for name, weight in _items(self.weights, "weights")
            ),
        }
        vars(self).update(checked)
        terms = [name for name, _ in self.ranges]
        terms += [name for name in ("degrees", "expected", "forbidden") if checked[name]]
        if not terms:
            raise InputError("Give a tilt something to aim at: ranges, degrees or listed edges.")
        for name, _ in self.weights:
            look_up(dict.fromkeys(terms), name, "term of this tilt")
        if both := set(self.expected) & set(self.forbidden):
            raise InputError(f"The edge {min(both)} is both expected and forbidden. Choose one.")

    @property
    def fitted_to(self) -> str | None:
        return self.base.fitted_to

    def priors(self, n_nodes: Nodes = 100) -> dict[str, Prior]:
        """The base model's priors, before the tilt."""
        return self.base.priors(n_nodes)

    def why_not_two_mode(self) -> str | None:
        for name, _ in self.ranges:
            if not FEATURES[name].two_mode:
                return f"It is tilted toward {name}, which needs triangles."
        return self.base.why_not_two_mode()

    def most_edges(self, size: Size) -> float:
        return self.base.most_edges(size)

    def weighted(self, size: Size, progress: OnProgress = ignore) -> Weighted:
        """The base model's draws with this tilt's weights, for graphs of one size."""
        super().prepare(size)
        weights = dict(self.weights)

        def pull(term: str) -> float:
            return self.strength * weights.get(term, 1)

        if self.ranges:
            check_features(dict(self.ranges), two_mode=size.first_side > 0)
        ranges = {n: (*_with_width(n, *ends), pull(n)) for n, ends in self.ranges if pull(n)}
        shares = np.zeros(max(size.n_nodes, len(self.degrees)))
        shares[: len(self.degrees)] = np.divide(self.degrees, sum(self.degrees) or 1)
        pairs = [(i, j, 0) for i, j in self.expected] + [(i, j, 1) for i, j in self.forbidden]
        _check_listed(pairs, size)
        tilt = Tilt(
            ranges,
            shares.cumsum()[: size.n_nodes],
            pull("degrees") if self.degrees else 0.0,
            ListedEdges.of(pairs, (pull("expected"), -pull("forbidden"))) if pairs else None,
        )
        return Weighted(self.base.prepare(size, progress), tilt)

    def prepare(self, size: Size, progress: OnProgress = ignore) -> Model:
        key = (size.nodes, size.n_edges, size.unobserved.tobytes())
        if (sampler := self._samplers.get(key)) is None:
            weighted = self.weighted(size, progress)
            sampler, log_weights = pilot_rejection(weighted, size, progress)
            if sampler is None:
                if not can_walk(self.base, weighted.tilt, size):
                    effective = effective_draws(log_weights)
                    raise InputError(too_few_effective(effective, len(log_weights)))
                sampler = pilot_chain(self.base, weighted.tilt, size, progress)
            if len(self._samplers) >= _SAMPLERS_KEPT:
                self._samplers.clear()
            self._samplers[key] = sampler
        return sampler

    @cached_property
    def _samplers(self) -> dict[object, Model]:
        """Pilots are seeded, so keeping them changes nothing but the wait."""
        return {}


def _items(given: Any, what: str) -> list[tuple[str, Any]]:
    try:
        named = given if isinstance(given, Mapping) else dict(given or ())
        return sorted(named.items(), key=lambda item: str(item[0]))
    except (TypeError, ValueError) as error:
        raise InputError(f"Give {what} as a dict by name, not {given!r}.") from error


def _checked_range(name: str, given: Any) -> tuple[str, tuple[float | None, float | None]]:
    feature = look_up(FEATURES, name, "feature")
    if isinstance(given, tuple | list | np.ndarray) and len(given) == 2:
        low = -math.inf if given[0] is None else given[0]
        high = math.inf if given[1] is None else given[1]
        is_pair = is_number(low) and is_number(high) and min(abs(low), abs(high)) < math.inf
        if is_pair and (low < high or (low == high and feature.integer)):
            first, last = (float(end) if math.isfinite(end) else None for end in (low, high))
            return name, (first, last)
    raise InputError(f"Give the range of {name} as (low, high), low below high, not {given!r}.")


def _with_width(name: str, low: float | None, high: float | None) -> tuple[float, float, float]:
    """An open range is as wide as its one end is large; whole numbers count both ends."""
    width = abs(low or high or 1) if low is None or high is None else high - low
    return (
        -math.inf if low is None else low,
        math.inf if high is None else high,
        width + FEATURES[name].integer,
    )


def _checked_degrees(given: Any) -> tuple[float, ...]:
    shares = numbers(() if given is None else given)
    is_list = shares.ndim == 1 and len(shares) <= MAX_NODES
    if not is_list or (len(shares) and not (shares.min() >= 0 and 0 < shares.sum() < math.inf)):
        raise InputError("degrees must list the share of nodes with degree 0, 1, 2 and so on.")
    return tuple(shares.tolist())


def _checked_pairs(given: Any, what: str) -> tuple[tuple[int, int], ...]:
    pairs = node_pairs(() if given is None else given, what)
    if len(pairs) > MAX_LISTED_EDGES or (pairs[:, 0] == pairs[:, 1]).any():
        raise InputError(f"{what} takes up to {MAX_LISTED_EDGES:,} pairs of two different nodes.")
    return tuple(sorted({(min(pair), max(pair)) for pair in pairs.tolist()}))


def _checked_strength(value: Any, what: str) -> float:
    if not is_number(value) or not 0 <= value <= MAX_STRENGTH:
        raise InputError(f"{what} must be a number from 0 to {MAX_STRENGTH:,}, not {value!r}.")
    return float(value)


def _check_listed(pairs: list[tuple[int, int, int]], size: Size) -> None:
    if pairs and len(size.unobserved):
        raise InputError(
            "Listed edges cannot be drawn with unobserved pairs. Leave them out of the tilt, or "
            "use the respondents alone."
        )
    for i, j, _ in pairs:
        if j >= size.n_nodes or (size.first_side and not i < size.first_side <= j):
            raise InputError(
                f"The listed edge {(i, j)} cannot exist on {size}. Number nodes from 0, and in a "
                "two-mode network the first side first."
            )

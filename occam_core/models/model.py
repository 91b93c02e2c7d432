"""What every generative model is: priors on named parameters, and a generator of edges."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np

from occam_core.errors import InputError, look_up
from occam_core.models.edges import Edges
from occam_core.models.hiding import observe
from occam_core.models.parameter import Parameter
from occam_core.models.prior import Prior
from occam_core.models.size import MAX_NODES, Nodes, Size, check_edge_limit
from occam_core.progress import OnProgress, ignore
from occam_core.streams import branch, uniforms

Values = dict[str, np.ndarray]
# A number, a Prior, a frozen SciPy distribution, or None for the default prior.
PriorLike = Any

_HIGH_QUANTILE = 0.999


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A distribution over graphs of any size. Frozen and hashable; `repr` rebuilds it.

    A family subclasses this with one field for each parameter, `describe` and `generate`.
    """

    label: ClassVar[str]
    explanation: ClassVar[str]
    # Why the family cannot draw two-mode networks; None if it can.
    one_mode_reason: ClassVar[str | None] = None

    def __post_init__(self) -> None:
        for name, parameter in self.describe(Size(MAX_NODES)).items():
            if (value := getattr(self, name)) is not None:
                prior = Prior.of(value, name)
                parameter.check(name, prior)
                object.__setattr__(self, name, prior)

    @classmethod
    def describe(cls, size: Size) -> dict[str, Parameter]:
        """Every parameter of the family, at this size."""
        return {}

    def generate(
        self, values: Values, keys: np.ndarray, size: Size, totals: np.ndarray | None
    ) -> Edges:
        """One graph for each key and each row of `values`, with about `totals` edges if given.

        A count that misses is mended by the caller; a total of every pair must be met exactly.
        """
        raise NotImplementedError

    @classmethod
    def parameters(cls, n_nodes: Nodes = 100) -> dict[str, Parameter]:
        """The label, limits, scale and default prior of each of the family's parameters."""
        return cls.describe(Size.of(n_nodes))

    def priors(self, n_nodes: Nodes = 100) -> dict[str, Prior]:
        """The prior on each parameter in use, with the defaults for this size filled in."""
        return {name: prior for name, prior, _ in self._in_use(Size.of(n_nodes))}

    @property
    def fitted_to(self) -> str | None:
        """The digest of the network that the model was built from, if any."""
        return None

    def glossed(self, name: str) -> str:
        """`name` with the gist of this model, for a verdict: "BA (hubs)"."""
        gist = self.explanation.partition(":")[0].lower()
        return name if gist in name.lower() else f"{name} ({gist})"

    def replace(self, **changes: Any) -> Self:
        """A copy with these parameters changed."""
        for name in changes:
            look_up(dict.fromkeys(f.name for f in dataclasses.fields(self)), name, "parameter")
        return dataclasses.replace(self, **changes)

    def why_not_two_mode(self) -> str | None:
        """One sentence on why this model has no two-mode form; None if it has one."""
        return self.one_mode_reason

    def prepare(self, size: Size, progress: OnProgress = ignore) -> Model:
        """Refuse a size that the model cannot draw, and return what draws it.

        A run calls this once, so a model that needs a pilot study can return one that holds it.
        """
        if size.first_side and (reason := self.why_not_two_mode()):
            raise InputError(f"{self.label} has no two-mode form. {reason} Choose another model.")
        check_edge_limit(self.most_edges(size), size)
        return self

    def most_edges(self, size: Size) -> float:
        """An edge count that few draws exceed, for planning memory."""
        values = self.values_at(lambda _: np.array([_HIGH_QUANTILE]), 1, size)
        return float(values["mean_degree"][0]) * size.n_nodes / 2

    def seconds_per_draw(self, size: Size) -> float:
        """Roughly how long one core takes to draw one graph, for sizing batches."""
        return 1e-8 * (size.n_nodes + self.most_edges(size))

    def draw(self, keys: np.ndarray, size: Size) -> tuple[Values, Edges]:
        """Parameters and a graph for each key. A draw depends on its own key alone."""
        keys = branch(keys, type(self).__name__)
        values = self.values_at(partial(uniforms, keys), len(keys), size)
        check_edge_limit(values["mean_degree"].max() * size.n_nodes / 2, size)

        def generate(chosen: np.ndarray, keys: np.ndarray, totals: np.ndarray | None) -> Edges:
            return self.generate({n: v[chosen] for n, v in values.items()}, keys, size, totals)

        return values, observe(generate, branch(keys, "edges"), size)

    def values_at(self, shares: Callable[[str], np.ndarray], count: int, size: Size) -> Values:
        """Each prior's quantiles within its limits. An exact edge count sets the mean degree."""
        values = {}
        for name, prior, parameter in self._in_use(size):
            if size.n_edges is None or name not in ("mean_degree", "density"):
                first, last = parameter.shares_allowed(name, prior, f"With {size}, ")
                value = prior.ppf(first + shares(name) * (last - first)).clip(*parameter.limits)
                values[name] = np.rint(value) if parameter.integer else value
        if size.n_edges is None:
            mean_degree = self._implied_mean_degree(values, size)
        else:
            mean_degree = 2 * size.n_edges_before_hiding / size.n_nodes
        return values | {"mean_degree": np.full(count, mean_degree)}

    def _in_use(self, size: Size) -> list[tuple[str, Prior, Parameter]]:
        return [
            (name, prior, parameter)
            for name, parameter in self.describe(size).items()
            if name not in self._unused() and (prior := getattr(self, name) or parameter.default)
        ]

    def _unused(self) -> tuple[str, ...]:
        """The parameters whose place another option has taken."""
        return ()

    def _implied_mean_degree(self, values: Values, size: Size) -> np.ndarray | float:
        return values["mean_degree"]

    def __repr__(self) -> str:
        given = [
            f"{field.name}={_as_python(value)}"
            for field in dataclasses.fields(self)
            if (value := getattr(self, field.name)) != field.default
        ]
        return f"{type(self).__name__}({', '.join(given)})"


def check_model(model: object) -> Model:
    """Return `model` if it is one."""
    if not isinstance(model, Model) or type(model) is Model:
        raise InputError(f"Give a model, such as ErdosRenyi(mean_degree=6), not {model!r}.")
    return model


def expected_edges(values: Values, size: Size, totals: np.ndarray | None) -> np.ndarray:
    """The mean edge count of each draw: its exact total, or what its mean degree asks for."""
    edges = values["mean_degree"] * size.n_nodes / 2 if totals is None else totals.astype(float)
    return np.minimum(edges, size.n_pairs)


def whole_edges(values: Values, size: Size, totals: np.ndarray | None) -> np.ndarray:
    """`expected_edges` to the nearest whole number, for models whose count does not vary."""
    return np.rint(expected_edges(values, size, totals)).astype(np.int64)


def _as_python(value: object) -> str:
    if isinstance(value, Prior) and value.name == "fixed":
        return repr(value).removeprefix("Prior.fixed(").removesuffix(")")
    return repr(value)

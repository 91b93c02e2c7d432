"""Every pair is tied with the same probability."""

from dataclasses import dataclass

import numpy as np

from occam_core.errors import InputError
from occam_core.models.edges import Edges
from occam_core.models.model import Model, PriorLike, Values, expected_edges
from occam_core.models.parameter import Parameter, mean_degree
from occam_core.models.size import Size
from occam_core.models.tiles import Tiles


@dataclass(frozen=True, repr=False)
class ErdosRenyi(Model):
    """The random graph with no structure: G(n, p), or G(n, m) when the edge count is fixed.

    Parameters
    ----------
    mean_degree
        The expected number of neighbours of a node.
    density
        The probability of each edge, in place of `mean_degree`.

    Examples
    --------
    >>> ErdosRenyi(mean_degree=6)
    ErdosRenyi(mean_degree=6)
    """

    mean_degree: PriorLike = None
    density: PriorLike = None

    label = "Erdős–Rényi"
    explanation = "No structure: every pair is equally likely to be tied."

    def __post_init__(self) -> None:
        if self.mean_degree is not None and self.density is not None:
            raise InputError("mean_degree and density say the same thing. Give one of them.")
        super().__post_init__()

    @classmethod
    def describe(cls, size: Size) -> dict[str, Parameter]:
        density = Parameter("Density", "The share of pairs that are tied.", (0, 1), (0, 1), None)
        return {"mean_degree": mean_degree(size), "density": density}

    def generate(
        self, values: Values, keys: np.ndarray, size: Size, totals: np.ndarray | None
    ) -> Edges:
        rows, columns = size.sides or (size.n_nodes, size.n_nodes)
        bounds = np.array([[0, rows, size.first_side, columns]])
        density = expected_edges(values, size, totals) / size.n_pairs
        return Tiles.repeated(bounds, density[:, None]).draw(keys, totals)

    def _unused(self) -> tuple[str, ...]:
        return ("mean_degree",) if self.density else ()

    def _implied_mean_degree(self, values: Values, size: Size) -> np.ndarray:
        if self.density:
            return values["density"] * 2 * size.n_pairs / size.n_nodes
        return values["mean_degree"]

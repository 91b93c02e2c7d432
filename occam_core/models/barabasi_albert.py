"""The rich get richer: each new node prefers to tie to nodes that have many ties."""

import math
from dataclasses import dataclass

import numpy as np

from occam_core.models.attachment import grow
from occam_core.models.edges import Edges
from occam_core.models.model import Model, PriorLike, Values, whole_edges
from occam_core.models.parameter import Parameter, mean_degree
from occam_core.models.prior import Prior
from occam_core.models.size import Size


@dataclass(frozen=True, repr=False)
class BarabasiAlbert(Model):
    """Preferential attachment with any exponent above 2 and any mean degree.

    With m = `mean_degree` / 2, nodes arrive one at a time and tie to about m distinct earlier
    nodes, chosen in proportion to the edges they have received plus (`exponent` − 2) m. An exponent
    of 3 is the classic model. A graph has m × n edges, to the nearest whole number. In a two-mode
    network both sides grow, and each arrival ties to the other side.

    Parameters
    ----------
    mean_degree
        The mean number of neighbours of a node.
    exponent
        The power-law exponent of the degrees' tail. The lower, the larger the hubs.
    """

    mean_degree: PriorLike = None
    exponent: PriorLike = None

    label = "Barabási–Albert"
    explanation = "Hubs: newcomers prefer to tie to nodes that already have many ties."

    @classmethod
    def describe(cls, size: Size) -> dict[str, Parameter]:
        exponent = Parameter(
            "Tail exponent",
            "Near 2, a few hubs take most ties; 3 is the classic model; above 4, hubs are modest.",
            limits=(2, math.inf),
            span=(2.05, 6),
            default=Prior.uniform(2.1, 4),
            above_limit=True,
        )
        return {"mean_degree": mean_degree(size), "exponent": exponent}

    def generate(
        self, values: Values, keys: np.ndarray, size: Size, totals: np.ndarray | None
    ) -> Edges:
        counts = whole_edges(values, size, totals)
        closure = values.get("triad_closure", np.zeros(len(keys)))
        return grow(keys, size, counts, values["exponent"], closure)

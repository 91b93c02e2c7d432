"""Preferential attachment, where a newcomer also ties to its new neighbours' neighbours."""

from dataclasses import dataclass

from occam_core.models.barabasi_albert import BarabasiAlbert
from occam_core.models.model import PriorLike
from occam_core.models.parameter import Parameter
from occam_core.models.prior import Prior
from occam_core.models.size import Size


@dataclass(frozen=True, repr=False)
class HolmeKim(BarabasiAlbert):
    """`BarabasiAlbert` with triad closure, which gives hubs and clustering at once.

    Parameters
    ----------
    mean_degree
        The mean number of neighbours of a node. Triangles need it to be above 2.
    exponent
        As in `BarabasiAlbert`. Closing a triad favours hubs as an exponent of 3 does, so the more
        closure, the nearer the tail is to 3.
    triad_closure
        The probability that each of an arrival's edges after its first goes to a random neighbour
        of its last preferential pick.
    """

    triad_closure: PriorLike = None

    label = "Holme–Kim"
    explanation = "Hubs and triangles: newcomers tie to popular nodes, and then to their friends."
    one_mode_reason = "It closes triangles, and a two-mode network has none."

    @classmethod
    def describe(cls, size: Size) -> dict[str, Parameter]:
        closure = Parameter(
            "Chance of closing a triangle",
            "How often a newcomer's next tie goes to a friend of a friend; 0 is Barabási–Albert.",
            limits=(0, 1),
            span=(0, 1),
            default=Prior.uniform(0.1, 0.9),
        )
        return super().describe(size) | {"triad_closure": closure}

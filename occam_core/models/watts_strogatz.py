"""A ring of near neighbours, with a few ties rewired into shortcuts."""

from dataclasses import dataclass

import numpy as np

from occam_core.kernel import kernel
from occam_core.models.edges import Edges
from occam_core.models.model import Model, PriorLike, Values, whole_edges
from occam_core.models.pair_set import add, clear, new_set
from occam_core.models.parameter import Parameter, mean_degree
from occam_core.models.prior import Prior
from occam_core.models.size import Size
from occam_core.streams import uniform_at


@dataclass(frozen=True, repr=False)
class WattsStrogatz(Model):
    """The small-world model, for any mean degree.

    Nodes on a ring are tied to those one step away, then two steps, and so on until the edges run
    out; the last ones are spread evenly round the ring. Then each edge, with probability
    `rewiring`, keeps its first end and takes a random other that makes no repeat.

    Parameters
    ----------
    mean_degree
        The mean number of neighbours of a node.
    rewiring
        The probability that an edge is rewired.
    """

    mean_degree: PriorLike = None
    rewiring: PriorLike = None

    label = "Watts–Strogatz"
    explanation = "Small world: nodes tie to their neighbours on a ring, with a few shortcuts."
    one_mode_reason = "Its ring ties each node to its neighbours' neighbours, on the same side."

    @classmethod
    def describe(cls, size: Size) -> dict[str, Parameter]:
        rewiring = Parameter(
            "Share of ties rewired",
            "Near 0, a ring with many triangles and long paths; at 1, nearly a random graph.",
            limits=(0, 1),
            span=(0.001, 1),
            default=Prior.log_uniform(0.01, 0.5),
            log=True,
        )
        return {"mean_degree": mean_degree(size), "rewiring": rewiring}

    def generate(
        self, values: Values, keys: np.ndarray, size: Size, totals: np.ndarray | None
    ) -> Edges:
        counts = whole_edges(values, size, totals)
        edges = Edges.empty(counts)
        workspace = new_set(size.n_nodes**2, int(counts.max())), np.empty(size.n_nodes, np.int64)
        _rewire_rings(keys, values["rewiring"], edges.offsets, edges.ends, *workspace)
        return edges


@kernel
def _rewire_rings(
    keys: np.ndarray,
    rewiring: np.ndarray,
    offsets: np.ndarray,
    ends: np.ndarray,
    table: np.ndarray,
    degrees: np.ndarray,
) -> None:
    """Kept edges fill a graph's list from the front, and the others from the back. O(edges)."""
    n = len(degrees)
    for graph in range(len(keys)):
        key, first, last = keys[graph], offsets[graph], offsets[graph + 1]
        layout = clear(table, n * n, last - first)
        for node in range(n):
            degrees[node] = 0
        kept, loose, step = first, last, 0
        while kept < loose:
            step += 1
            room = n // 2 if 2 * step == n else n
            count = min(room, loose - kept)
            spacing = room / count
            for index in range(count):
                i = int((index + 0.5) * spacing)
                j = i + step - n * (i + step >= n)
                if uniform_at(key, -step * n - i) < rewiring[graph]:
                    loose -= 1
                    ends[loose, 0] = i
                else:
                    add(table, layout, min(i, j) * n + max(i, j))
                    ends[kept, 0], ends[kept, 1] = i, j
                    degrees[i] += 1
                    degrees[j] += 1
                    kept += 1
        position = np.int64(0)
        while kept < last:
            position += 1
            i, j = ends[kept, 0], int(uniform_at(key, position) * n)
            if degrees[i] == n - 1:
                ends[kept, 0] = j
            elif i != j and add(table, layout, min(i, j) * n + max(i, j)):
                ends[kept, 1] = j
                degrees[i] += 1
                degrees[j] += 1
                kept += 1

"""A ring of near neighbours, with a few ties rewired into shortcuts."""

from dataclasses import dataclass

import numpy as np

from occam_core.kernel import kernel, signed
from occam_core.models.edges import Edges
from occam_core.models.model import Model, PriorLike, Values, whole_edges
from occam_core.models.pair_set import add, clear, new_set
from occam_core.models.parameter import Parameter, mean_degree
from occam_core.models.prior import Prior
from occam_core.models.size import Size
from occam_core.streams import uniform_at

_BITS_AN_EDGE = 128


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
        n = size.n_nodes
        # The bits cover the ring and, on all but large and sparse graphs, every other pair.
        reach = np.minimum(_BITS_AN_EDGE * counts + n, size.n_pairs)
        most = int(reach.max())
        workspace = new_set(most, most), new_set(n * n, int(counts.max())), np.empty(n, np.int64)
        _rewire_rings(keys, values["rewiring"], reach, edges.offsets, edges.ends, *workspace)
        return edges


@kernel
def _rewire_rings(
    keys: np.ndarray,
    rewiring: np.ndarray,
    reaches: np.ndarray,
    offsets: np.ndarray,
    ends: np.ndarray,
    near: np.ndarray,
    far: np.ndarray,
    degrees: np.ndarray,
) -> None:
    """Kept edges fill a graph's list from the front, and the others from the back. O(edges).

    The pairs numbered below a graph's reach have a bit each in `near`; `far` holds long shortcuts.
    """
    n = len(degrees)
    for graph in range(len(keys)):
        key, first, last = keys[graph], offsets[graph], offsets[graph + 1]
        reach = reaches[graph]
        clear(near, reach, reach)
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
                    add(near, 0, (step - 1) * n + i)
                    ends[kept, 0], ends[kept, 1] = i, j
                    degrees[i] += 1
                    degrees[j] += 1
                    kept += 1
        position, layout = np.int64(0), clear(far, n * n, last - kept)
        while kept < last:
            position += 1
            i, j = signed(ends[kept, 0]), int(uniform_at(key, position) * n)
            pair = _number_round_ring(min(i, j), max(i, j), n)
            if degrees[i] == n - 1:
                ends[kept, 0] = j
            elif i != j and (add(near, 0, pair) if pair < reach else add(far, layout, pair)):
                ends[kept, 1] = j
                degrees[i] += 1
                degrees[j] += 1
                kept += 1


@kernel
def _number_round_ring(low: int, high: int, n: int) -> int:
    """Pairs one step apart come first, by the node that the step leaves; then two steps; …"""
    step = high - low
    return (min(step, n - step) - 1) * n + low + step * (2 * step > n)

"""A block model in which some nodes are more active than others."""

import math
from dataclasses import dataclass

import numpy as np

from occam_core.kernel import inline, kernel
from occam_core.models.block_model import BlockModel
from occam_core.models.edges import Edges
from occam_core.models.model import PriorLike, Values
from occam_core.models.pair_set import add, clear, contains, new_set
from occam_core.models.parameter import Parameter
from occam_core.models.prior import Prior
from occam_core.models.selection import cut_for_smallest
from occam_core.models.size import Size
from occam_core.models.tiles import pair_at
from occam_core.streams import bits_at, uniform_at, uniforms_per_node


@dataclass(frozen=True, repr=False)
class DegreeCorrectedBlockModel(BlockModel):
    """`BlockModel` with uneven degrees, which gives communities and hubs at once.

    Each node has a log-normal activity, scaled to a mean of 1 in its block. The numbers of edges
    are drawn as in `BlockModel`; each edge then takes a free pair, in proportion to the product of
    its nodes' activities. So the mean degree and the mixing are kept however large the hubs are.

    Parameters
    ----------
    n_blocks, mean_degree, mixing, size_ratio, sizes, matrix
        As in `BlockModel`.
    degree_spread
        The standard deviation of the log of a node's activity. At 0 this is `BlockModel`.
    """

    degree_spread: PriorLike = None

    label = "Degree-corrected blocks"
    explanation = (
        "Communities and hubs: blocks in which some nodes are far more active than others."
    )

    @classmethod
    def describe(cls, size: Size) -> dict[str, Parameter]:
        spread = Parameter(
            "Unevenness of degrees",
            "At 0, nodes of a block are alike; at 1, the top tenth hold about 40% of the ties.",
            limits=(0, 3),
            span=(0, 2),
            default=Prior.uniform(0.3, 1.2),
        )
        return super().describe(size) | {"degree_spread": spread}

    def generate(
        self, values: Values, keys: np.ndarray, size: Size, totals: np.ndarray | None
    ) -> Edges:
        from scipy.special import ndtri

        tiles, n = self._tiles(values, size, totals), size.n_nodes
        counts, edges = tiles.count(keys, totals)
        normals = ndtri(uniforms_per_node(keys, n, "activity"))
        activities = np.exp(values["degree_spread"][:, None] * normals)
        table = new_set(n * n, int(counts.max()))
        workspace = table, np.empty(n + 1), np.empty((2, n + 1), np.int64)
        _place_by_activity(
            keys, tiles.offsets, tiles.bounds, counts, activities, edges.ends, *workspace
        )
        return edges


@kernel
def _place_by_activity(
    keys: np.ndarray,
    offsets: np.ndarray,
    bounds: np.ndarray,
    counts: np.ndarray,
    activities: np.ndarray,
    ends: np.ndarray,
    table: np.ndarray,
    leftovers: np.ndarray,
    slots: np.ndarray,
) -> None:
    """Draw both ends by activity and reject repeats, in O(1) an edge while repeats are rare."""
    edge, choices = np.int64(0), np.empty(slots.size, np.uint32)
    for graph in range(len(keys)):
        activity = activities[graph]
        _tabulate(bounds[offsets[graph] : offsets[graph + 1]], activity, leftovers, slots)
        for node in range(len(activity)):
            choices[2 * node], choices[2 * node + 1] = slots[0, node], node
        for tile in range(offsets[graph], offsets[graph + 1]):
            top, rows = bounds[tile, 0], bounds[tile, 1]
            left, columns = bounds[tile, 2], bounds[tile, 3]
            key, last = bits_at(keys[graph], tile - offsets[graph]), edge + counts[tile]
            layout = clear(table, rows * columns, counts[tile])
            attempt = 0
            while edge < last and attempt < rows * columns:
                # Proposing apart from checking lets the processor wait for many addresses at once.
                stop = min(last, edge + rows * columns - attempt)
                for at in range(np.uint64(edge), np.uint64(stop)):
                    ends[at, 0] = _pick(uniform_at(key, 2 * attempt), top, rows, leftovers, choices)
                    share = uniform_at(key, 2 * attempt + 1)
                    ends[at, 1] = _pick(share, left, columns, leftovers, choices)
                    attempt += 1
                for at in range(np.uint64(edge), np.uint64(stop)):
                    i, j = np.int64(ends[at, 0]), np.int64(ends[at, 1])
                    ends[np.uint64(edge), 0], ends[np.uint64(edge), 1] = i, j
                    if i != j:
                        edge += add(table, layout, (min(i, j) - top) * columns + max(i, j) - left)
            if edge < last:
                _finish_by_race(key, bounds[tile], activity, table, layout, ends[edge:last])
                edge = last


@inline
def _pick(share: float, first: int, count: int, leftovers: np.ndarray, choices: np.ndarray) -> int:
    """One of `count` nodes from `first`, in proportion to its activity."""
    point = first + share * count
    node = min(int(point), first + count - 1)
    # A look-up, since the compiler would make an unpredictable branch of a choice.
    return choices[np.uint64(2 * node + (point - node < leftovers[np.uint64(node)]))]


@kernel
def _tabulate(
    bounds: np.ndarray, activity: np.ndarray, leftovers: np.ndarray, slots: np.ndarray
) -> None:
    """Scale each block's activities to a mean of 1, and build Walker's alias table for each.

    A slot then gives its own node with probability `leftovers`, and otherwise `slots[0]`.
    """
    n, alias, stack = len(activity), slots[0], slots[1]
    for node in range(n):
        alias[node] = 0
    alias[n] = 1
    for tile in range(len(bounds)):
        alias[bounds[tile, 0]] = alias[bounds[tile, 2]] = 1
    first = 0
    while first < n:
        last, total = first + 1, activity[first]
        while alias[last] == 0:
            total += activity[last]
            last += 1
        # Nodes below the mean are stacked from the front, and the others from the back.
        small, large = first, last
        for node in range(first, last):
            activity[node] *= (last - first) / total
            leftovers[node], alias[node] = activity[node], node
            stack[small] = stack[large - 1] = node
            small += activity[node] < 1
            large -= activity[node] >= 1
        while small > first and large < last:
            donor, taker = stack[large], stack[small - 1]
            alias[taker] = donor
            leftovers[donor] -= 1 - leftovers[taker]
            stack[small - 1] = donor
            small -= leftovers[donor] >= 1
            large += leftovers[donor] < 1
        first = last


@kernel
def _finish_by_race(
    key: np.uint64,
    bounds: np.ndarray,
    activity: np.ndarray,
    table: np.ndarray,
    layout: int,
    ends: np.ndarray,
) -> None:
    """The same law for a crowded tile: the free pairs whose exponential clocks ring first."""
    top, rows, left, columns = bounds[0], bounds[1], bounds[2], bounds[3]
    times = np.empty(rows * (rows - 1) // 2 if top == left else rows * columns)
    for number in range(len(times)):
        i, j = pair_at(number, top, rows, left, columns)
        wait = -math.log(uniform_at(key, -1 - number)) / (activity[i] * activity[j])
        is_taken = contains(table, layout, (min(i, j) - top) * columns + max(i, j) - left)
        times[number] = 1e3 if is_taken else math.log(wait)
    cut, edge = cut_for_smallest(times, len(times), len(ends)), 0
    for number in range(len(times)):
        if times[number] <= cut and edge < len(ends):
            ends[edge, 0], ends[edge, 1] = pair_at(number, top, rows, left, columns)
            edge += 1

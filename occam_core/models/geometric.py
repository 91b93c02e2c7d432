"""Nodes are scattered in a plane, and tied when they are near each other."""

import math
from dataclasses import dataclass

import numpy as np

from occam_core.kernel import kernel
from occam_core.models.edges import Edges, offsets_of
from occam_core.models.model import Model, PriorLike, Values, expected_edges
from occam_core.models.parameter import Parameter, mean_degree
from occam_core.models.selection import cut_for_smallest
from occam_core.models.size import Size
from occam_core.streams import uniform_at


@dataclass(frozen=True, repr=False)
class RandomGeometric(Model):
    """Uniform points on a square whose opposite edges are joined, tied within one distance.

    With an exact edge count, the edges are that many closest pairs.

    Parameters
    ----------
    mean_degree
        The expected number of neighbours of a node, which sets the distance.
    """

    mean_degree: PriorLike = None

    label = "Random geometric"
    explanation = "Space: nodes lie in a plane, and those near each other are tied."
    one_mode_reason = "It ties all nodes that are near each other, whichever side they are on."

    @classmethod
    def describe(cls, size: Size) -> dict[str, Parameter]:
        return {"mean_degree": mean_degree(size)}

    def generate(
        self, values: Values, keys: np.ndarray, size: Size, totals: np.ndarray | None
    ) -> Edges:
        expected = expected_edges(values, size, totals)
        ample = np.minimum(expected + 3 * np.sqrt(expected) + 3, size.n_pairs)
        radii = _radius_covering((expected if totals is None else ample) / size.n_pairs)
        wanted = np.full(len(keys), -1) if totals is None else totals
        n, room = size.n_nodes, int(ample.sum() + ample.max()) + size.n_nodes
        counts = np.empty(len(keys), np.int64)
        while True:
            ends, distances = np.empty((room, 2), np.uint32), np.empty(room)
            points = np.empty((2, n)), np.empty((2, n)), np.empty(n + 2, np.int64)
            if _tie_near_pairs(keys, radii, wanted, counts, ends, distances, *points):
                return Edges(ends[: counts.sum()], offsets_of(counts))
            room *= 2


def _radius_covering(share: np.ndarray) -> np.ndarray:
    """The radius of the disc that covers this share of the square; past ½ it overlaps itself."""
    radii = np.linspace(0.5, math.sqrt(0.5), 500)
    overlap = radii**2 * np.arccos(0.5 / radii) - np.sqrt(radii**2 - 0.25) / 2
    large = np.interp(share, np.pi * radii**2 - 4 * overlap, radii)
    return np.select([share <= np.pi / 4, share < 1], [np.sqrt(share / np.pi), large], 1)


@kernel
def _tie_near_pairs(
    keys: np.ndarray,
    radii: np.ndarray,
    wanted: np.ndarray,
    counts: np.ndarray,
    ends: np.ndarray,
    distances: np.ndarray,
    scattered: np.ndarray,
    points: np.ndarray,
    starts: np.ndarray,
) -> bool:
    """Compare each point with those in the cells around it. Returns whether `ends` had room."""
    n, first = points.shape[1], 0
    for graph in range(len(keys)):
        radius, count = radii[graph], -2
        while count < wanted[graph]:
            side = int(min(1 / radius, math.sqrt(n)))
            side = side if side >= 3 else 1
            _scatter(keys[graph], side, scattered, points, starts)
            count = 0
            for i in range(n):
                if first + count + n > len(ends):
                    return False
                x, y = points[0, i], points[1, i]
                row, column = int(y * side), int(x * side)
                # Its own cell, the next one, and the three below; the rest look this way.
                for near in range(5 if side > 1 else 1):
                    down, across = (0, near) if near < 2 else (1, near - 3)
                    cell = _wrap(row + down, side) * side + _wrap(column + across, side)
                    for j in range(starts[cell] if near else i + 1, starts[cell + 1]):
                        dx, dy = abs(x - points[0, np.uint64(j)]), abs(y - points[1, np.uint64(j)])
                        squared = min(dx, 1 - dx) ** 2 + min(dy, 1 - dy) ** 2
                        at = np.uint64(first + count)
                        ends[at, 0], ends[at, 1], distances[np.uint64(count)] = i, j, squared
                        count += squared < radius * radius
            radius *= 1.5
        if wanted[graph] >= 0:
            cut, found, count = cut_for_smallest(distances, count, wanted[graph]), count, 0
            for index in range(found):
                ends[first + count, 0] = ends[first + index, 0]
                ends[first + count, 1] = ends[first + index, 1]
                count += distances[index] <= cut
        counts[graph] = count
        first += count
    return True


@kernel
def _wrap(index: int, side: int) -> int:
    return index + side * (index < 0) - side * (index >= side)


@kernel
def _scatter(
    key: np.uint64, side: int, scattered: np.ndarray, points: np.ndarray, starts: np.ndarray
) -> None:
    """Draw the points, and sort them into a grid; cell c holds `starts[c] : starts[c + 1]`."""
    n = points.shape[1]
    for cell in range(side * side + 2):
        starts[cell] = 0
    for i in range(n):
        scattered[0, i], scattered[1, i] = uniform_at(key, i), uniform_at(key, n + i)
        starts[int(scattered[1, i] * side) * side + int(scattered[0, i] * side) + 2] += 1
    for cell in range(side * side):
        starts[cell + 2] += starts[cell + 1]
    for i in range(n):
        cell = int(scattered[1, i] * side) * side + int(scattered[0, i] * side) + 1
        points[0, starts[cell]], points[1, starts[cell]] = scattered[0, i], scattered[1, i]
        starts[cell] += 1

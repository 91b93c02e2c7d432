"""Weights for listed edges under any model, by choosing which drawn nodes are the listed ones.

A model's own numbering has meaning (hubs come first), and a user's does not, so every numbering
is equally likely before the tilt. Sequential importance sampling picks one that suits the listed
edges; its weight is an unbiased estimate of the mean weight over all numberings.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from occam_core.batch import Batch
from occam_core.kernel import kernel
from occam_core.models.size import Size
from occam_core.streams import branch, uniform_at, uniforms_per_node


@dataclass(frozen=True, eq=False)
class ListedEdges:
    """Rows of `links` are (later, earlier, kind), by position in `nodes`, sorted.

    An edge of kind 0 is expected and one of kind 1 is forbidden; `gains[kind]` is what its presence
    adds to a graph's log weight.
    """

    nodes: np.ndarray
    links: np.ndarray
    gains: np.ndarray

    @classmethod
    def of(cls, pairs: list[tuple[int, int, int]], gains: tuple[float, float]) -> ListedEdges:
        """From (node, node, kind). Nodes are ordered breadth first along expected edges."""
        partners: dict[int, list[int]] = {node: [] for pair in pairs for node in pair[:2]}
        for i, j, kind in pairs:
            if kind == 0:
                partners[i].append(j)
                partners[j].append(i)
        position: dict[int, int] = {}
        for root in sorted(partners, key=lambda node: -len(partners[node])):
            queue = [root]
            for node in queue:
                if node not in position:
                    position[node] = len(position)
                    queue += partners[node]
        links = [(*sorted((position[i], position[j]), reverse=True), kind) for i, j, kind in pairs]
        return cls(np.array(list(position)), np.array(sorted(links)), np.array(gains, float))

    def place(self, batch: Batch, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each graph's log weight, and its node for each of `nodes`."""
        n, first_side = batch.n_nodes, batch.first_side
        is_first = np.arange(n) < first_side
        reachable = np.where(is_first, n - first_side, first_side or n - 1)
        # The factor that a later partner is likely to bring, were it placed at random.
        density = (np.diff(batch.indptr) / reachable)[:, :, None]
        outlook = np.log1p(density * np.expm1(self.gains.clip(-30, 30)))
        to_come = np.zeros((len(self.nodes), 2))
        np.add.at(to_come, (self.links[:, 1], self.links[:, 2]), 1)
        sides = np.where(is_first[self.nodes, None], [0, first_side], [first_side, n])
        placed, log_weights = np.empty((len(keys), len(self.nodes)), np.int64), np.empty(len(keys))
        terms = self.links, self.gains, to_come, outlook, sides
        graphs = branch(keys, "placement"), batch.indptr, batch.indices
        _place(*graphs, *terms, np.empty(n), placed, log_weights)
        return log_weights - self.gains[0] * (self.links[:, 2] == 0).sum(), placed

    def numbering(self, placed: np.ndarray, keys: np.ndarray, size: Size) -> np.ndarray:
        """New numbers for each graph's nodes: the listed ones as placed, the rest at random."""
        n = size.n_nodes
        ranks = uniforms_per_node(keys, n, "numbering") + (np.arange(n) >= size.first_side)
        np.put_along_axis(ranks, placed, 3 + np.arange(len(self.nodes)), axis=1)
        numbers = np.concatenate([np.setdiff1d(np.arange(n), self.nodes), self.nodes])
        return numbers[ranks.argsort(axis=1).argsort(axis=1)]


@kernel
def _place(
    keys: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    links: np.ndarray,
    gains: np.ndarray,
    to_come: np.ndarray,
    outlook: np.ndarray,
    sides: np.ndarray,
    scores: np.ndarray,
    placed: np.ndarray,
    log_weights: np.ndarray,
) -> None:
    """O(nodes) for each listed node of each graph."""
    for graph in range(len(keys)):
        link, log_weight = 0, 0.0
        for position in range(len(sides)):
            first, last = sides[position, 0], sides[position, 1]
            expected, forbidden = to_come[position, 0], to_come[position, 1]
            for v in range(first, last):
                scores[v] = expected * outlook[graph, v, 0] + forbidden * outlook[graph, v, 1]
            while link < len(links) and links[link, 0] == position:
                partner = placed[graph, links[link, 1]]
                for at in range(indptr[graph, partner], indptr[graph, partner + 1]):
                    scores[indices[at]] += gains[links[link, 2]]
                link += 1
            free, top, total = last - first, -np.inf, 0.0
            for earlier in range(position):
                scores[placed[graph, earlier]] = -np.inf
                free -= sides[earlier, 0] == first
            for v in range(first, last):
                top = max(top, scores[v])
            for v in range(first, last):
                total += math.exp(scores[v] - top)
                scores[v] = total
            v, point = first, uniform_at(keys[graph], position) * total
            while scores[v] < point:
                v += 1
            placed[graph, position] = v
            log_weight += top + math.log(total / free)
            log_weight -= expected * outlook[graph, v, 0] + forbidden * outlook[graph, v, 1]
        log_weights[graph] = log_weight

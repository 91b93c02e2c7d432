"""How far a model's blocks agree with groups that are known from the nodes' attributes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from occam_core.errors import InputError
from occam_core.evidence.groups import shuffled
from occam_core.evidence.result import Scores
from occam_core.io.convert import GraphLike, as_graph
from occam_core.results import plain

_SHUFFLES = 20


@dataclass(frozen=True)
class Agreement:
    """One grouping against the blocks.

    Attributes
    ----------
    adjusted_rand
        Hubert and Arabie's index: 1 for the same partition, and 0 on average by chance.
    majority, majority_by_chance
        The share of nodes that belong to the commonest group of their block, and its mean over
        shuffled groups. It stays high when blocks subdivide the groups, which the index does not.
    """

    groups: str
    adjusted_rand: float
    majority: float
    majority_by_chance: float

    def to_dict(self) -> dict[str, Any]:
        return plain(self)


def block_agreement(graph: GraphLike, scores: Scores, model: str) -> tuple[Agreement, ...]:
    """Compare the blocks of the model of this name with each known grouping that was scored."""
    graph, blocks = as_graph(graph), scores[model].blocks.labels
    if graph.n_nodes != len(blocks):
        raise InputError("These scores are of another network. Pass the one that was scored.")
    found = []
    for row in (row for row in scores.explanations if row.topic == "grouping"):
        name, known = str(row.groups), row.models[0].blocks
        random = np.random.default_rng(0)
        deals = (shuffled(graph, known.labels, random) for _ in range(_SHUFFLES))
        by_chance = np.mean([_majority(_cross_table(blocks, deal)) for deal in deals])
        table = _cross_table(blocks, known.labels)
        found.append(Agreement(name, _adjusted_rand(table), _majority(table), float(by_chance)))
    return tuple(found)


def _cross_table(blocks: np.ndarray, groups: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(blocks)), (blocks, groups)))


def _majority(table: sparse.csr_array) -> float:
    return float(table.max(axis=1).sum() / table.sum())


def _adjusted_rand(table: sparse.csr_array) -> float:
    # Importing scikit-learn's would hold the page up for over a second.
    both, first, second, pairs = (
        float(np.sum(counts * (counts - 1)))
        for counts in (table.data, table.sum(axis=1), table.sum(axis=0), table.sum())
    )
    expected = first * second / pairs
    room = (first + second) / 2 - expected
    return (both - expected) / room if room else 1.0

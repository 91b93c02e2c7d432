"""How a node-level value is spread within one network, and how that differs between networks."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from occam_core.features.cost import estimate_seconds
from occam_core.features.nodes import NODE_VALUES, node_values
from occam_core.models.model import Model
from occam_core.models.size import Nodes, Size
from occam_core.predictive.simulate import sample_batch
from occam_core.progress import OnProgress, Progress, ignore
from occam_core.workers import map_in_order

BAND = 0.9
LEAST_DRAWS, _MOST_DRAWS, _SECONDS = 20, 400, 1.5
_PIECES = 10
_POINTS = 101


@dataclass(frozen=True, eq=False)
class Band:
    """The value at each rank of a network's nodes, from the lowest node to the highest.

    `ranks` run from 0 to 1. `middle` is the median over `draws` networks, and `low` and `high`
    hold 90% of them at each rank.
    """

    ranks: np.ndarray
    low: np.ndarray
    middle: np.ndarray
    high: np.ndarray
    draws: int


def node_bands(
    models: Mapping[str, Model],
    value: str,
    n_nodes: Nodes,
    seed: int = 0,
    progress: OnProgress = ignore,
) -> dict[str, Band]:
    """Each model's band for one of `NODE_VALUES`, from fewer draws when they are costly."""
    size = Size.of(n_nodes)
    bands: dict[str, Band] = {}
    places = np.unique(np.linspace(0, size.n_nodes - 1, _POINTS).round().astype(int))
    for name, model in models.items():
        each = estimate_seconds([NODE_VALUES[value].feature], size.n_nodes, model.most_edges(size))
        length = int(np.clip(_SECONDS / 20 / each, LEAST_DRAWS, _MOST_DRAWS)) // _PIECES
        report = partial(progress, Progress(len(bands), len(models), "Measuring every node"))
        work = partial(_ranked, model, value, size.nodes, seed, places, length)
        pieces = []
        for piece in map_in_order(work, range(_PIECES), waiting=report):
            pieces.append(piece)
            report()
        shares = [(1 - BAND) / 2, 0.5, (1 + BAND) / 2]
        low, middle, high = np.quantile(np.concatenate(pieces), shares, axis=0)
        bands[name] = Band(places / places[-1], low, middle, high, length * _PIECES)
    return bands


def _ranked(
    model: Model, value: str, n_nodes: Nodes, seed: int, places: np.ndarray, length: int, piece: int
) -> np.ndarray:
    batch = sample_batch(model, n_nodes, None, length, seed, start=piece * length)
    return np.sort(node_values(batch, value), axis=1)[:, places]

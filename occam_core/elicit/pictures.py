"""Graphs worth looking at: draws that meet the ranges, and what low and high values look like."""

from dataclasses import dataclass

import numpy as np

from occam_core.elicit.sliders import loosened
from occam_core.elicit.weigh import RangeEvidence, weigh_ranges
from occam_core.features.table import FEATURES
from occam_core.graph import Graph
from occam_core.models.size import Nodes, Size
from occam_core.models.table import MODELS
from occam_core.predictive.draws import Draws
from occam_core.predictive.simulate import sample_graph
from occam_core.progress import OnProgress, Progress, ignore

# More nodes or ties than these make a small picture a blot.
_MOST_NODES = 120
_MEAN_DEGREE = 4
_DRAWS = 100


@dataclass(frozen=True)
class Picture:
    """Draw number `index` of the prior called `name`, with its features."""

    name: str
    index: int
    graph: Graph
    features: dict[str, float]


def gallery(
    result: RangeEvidence, count: int, page: int = 0, progress: OnProgress = ignore
) -> dict[str, list[Picture]]:
    """Up to `count` of each prior's draws that meet every range. Each `page` has the next ones."""
    found: dict[str, list[Picture]] = {}
    for name, draws in result.draws.items():
        progress(Progress(len(found), len(result.draws), "Drawing the gallery"))
        inside = np.roll(np.flatnonzero(result.inside(name)), -page * count)
        found[name] = [_picture(name, draws, index) for index in inside[:count].tolist()]
    return found


def low_and_high(feature: str, n_nodes: Nodes) -> tuple[Picture, Picture]:
    """Two graphs from any family, one low and one high in a feature.

    They have the same mean degree, unless that is what the feature measures, and are scaled down
    if the size is too large to picture.
    """
    size = Size.of(n_nodes)
    scale = min(_MOST_NODES / size.n_nodes, 1)
    small = [max(round(side * scale), 1) for side in size.sides or [size.n_nodes]]
    nodes: Nodes = (small[0], small[1]) if size.sides else small[0]
    degree = MODELS["ER"].parameters(nodes)["mean_degree"]
    typical = min(_MEAN_DEGREE, degree.limits[1] / 2)
    spread = 3 if FEATURES[feature].kind == "size" or feature == "giant_fraction" else 1
    prior = degree.between(typical / spread, min(typical * spread, degree.limits[1]))
    models = {n: loosened(f(), nodes).replace(mean_degree=prior) for n, f in MODELS.items()}
    drawn = weigh_ranges((), models, n_nodes=nodes, features=[feature], draws=_DRAWS).draws
    order = np.argsort(np.concatenate([draws.features[feature] for draws in drawn.values()]))

    def at(share: float) -> Picture:
        family, index = divmod(int(order[int(share * len(order))]), _DRAWS)
        return _picture(*list(drawn.items())[family], index)

    return at(0.03), at(0.99)


def _picture(name: str, draws: Draws, index: int) -> Picture:
    graph = sample_graph(draws.model, draws.n_nodes, None, draws.seed, index)
    return Picture(name, index, graph, {f: float(v[index]) for f, v in draws.features.items()})

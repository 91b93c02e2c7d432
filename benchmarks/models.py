"""How the time and peak memory of one draw grow with the graph, for every model."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

import occam_core as occam
from benchmarks.timing import Table, format_seconds, peak_megabytes, seconds
from occam_core.models.size import Size
from occam_core.models.table import MODELS
from occam_core.streams import draw_keys

SIZES = (1000, 10_000, 100_000)
_DEGREE = 10

Setting = tuple[occam.Model, Size]


def _graphon(n: int) -> Setting:
    graph = occam.sample_graph(occam.BlockModel(5, _DEGREE, 0.2), n)
    return occam.Graphon.from_blocks(graph, np.arange(n) * 5 // n), Size.of(n)


def _exact(family: type[occam.Model], n: int) -> Setting:
    return family(), Size.of(n, n * _DEGREE // 2)


def _hidden(n: int) -> Setting:
    pairs = occam.sample_graph(occam.ErdosRenyi(_DEGREE), n, seed=1).edges
    return occam.BlockModel(), Size.of(n, n * _DEGREE // 2, pairs)


def _tilted(n: int) -> Setting:
    """About a third of the base's draws are in range."""
    base = occam.ErdosRenyi(occam.Prior.uniform(_DEGREE - 3, _DEGREE + 3))
    return occam.Concordance(base, {"mean_degree": (_DEGREE - 1, _DEGREE + 1)}), Size.of(n)


_SETTINGS: dict[str, Callable[[int], Setting]] = {
    "ER, free count": lambda n: (occam.ErdosRenyi(_DEGREE), Size.of(n)),
    **{name: partial(_exact, family) for name, family in MODELS.items()},
    "SBM, 1,000 blocks": lambda n: (occam.BlockModel(1000), Size.of(n, n * _DEGREE // 2)),
    "SBM, two-mode": lambda n: (
        occam.BlockModel(),
        Size.of((n // 4, n - n // 4), n * _DEGREE // 2),
    ),
    "SBM, as many pairs unobserved as tied": _hidden,
    "Graphon, free count": _graphon,
    "Tilted ER, free count": _tilted,
}


def run() -> Iterator[Table]:
    yield Table(
        f"Time and peak memory for one draw of mean degree {_DEGREE} (exact, unless free)",
        ["Model", *(f"{n:,} nodes" for n in SIZES)],
        [[name, *(_cell(*setting(n)) for n in SIZES)] for name, setting in _SETTINGS.items()],
    )


def _cell(model: occam.Model, size: Size) -> str:
    """The mean time over a few draws, each made alone with its adjacency lists."""
    ready, keys = model.prepare(size), draw_keys(0, 0, 8)

    def draw() -> None:
        for key in keys[:, None]:
            ready.draw(key, size)[1].to_batch(size)

    return f"{format_seconds(seconds(draw) / len(keys))}, {peak_megabytes(draw):.3g} MB"

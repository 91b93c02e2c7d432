"""What `n_blocks` and `tail_exponent` give where the truth is known.

Run with `python -m benchmarks.feature_calibration`; it takes about half a minute.
"""

from collections.abc import Iterator

import numpy as np

from benchmarks.timing import Table
from occam_core.models.barabasi_albert import BarabasiAlbert
from occam_core.models.block_model import BlockModel
from occam_core.models.erdos_renyi import ErdosRenyi
from occam_core.models.model import Model
from occam_core.models.size import Nodes
from occam_core.predictive.simulate import prior_predictive

DRAWS = 400


def run() -> Iterator[Table]:
    truths = {
        "Erdős–Rényi": (ErdosRenyi(10), 1),
        "Barabási–Albert": (BarabasiAlbert(10, 3), 1),
        "4 blocks, mixing 0.2": (BlockModel(4, 10, 0.2), 4),
    }
    sizes: dict[str, Nodes] = {
        "100 nodes": 100,
        "1,000": 1000,
        "10,000": 10_000,
        "40 × 100": (40, 100),
        "300 × 1,000": (300, 1000),
    }
    yield Table(
        f"Share of {DRAWS} graphs of mean degree 10 whose `n_blocks` is the true number",
        ["Model", *sizes],
        [
            [
                name,
                *(f"{(_draw(model, n, 'n_blocks') == truth).mean():.0%}" for n in sizes.values()),
            ]
            for name, (model, truth) in truths.items()
        ],
    )
    models: dict[str, Model] = {
        f"Barabási–Albert, exponent {exponent}": BarabasiAlbert(4, exponent)
        for exponent in (2.5, 3.0, 3.5)
    }
    models["Erdős–Rényi"] = ErdosRenyi(4)
    counts = (100, 1000, 10_000, 100_000)
    yield Table(
        f"Median `tail_exponent` (and quartiles) of {DRAWS} graphs of mean degree 4",
        ["Model", *(f"{n:,} nodes" for n in counts)],
        [
            [name, *(_quartiles(_draw(model, n, "tail_exponent")) for n in counts)]
            for name, model in models.items()
        ],
    )


def _draw(model: Model, n_nodes: Nodes, feature: str) -> np.ndarray:
    return prior_predictive(model, n_nodes, features=[feature], draws=DRAWS).features[feature]


def _quartiles(values: np.ndarray) -> str:
    return "{1:.2f} ({0:.2f}–{2:.2f})".format(*np.quantile(values, [0.25, 0.5, 0.75]))


if __name__ == "__main__":
    print(*run(), sep="\n")

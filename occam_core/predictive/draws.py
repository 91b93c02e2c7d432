"""The features and parameters of graphs drawn from a model."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from occam_core.models.model import Model
from occam_core.models.size import Nodes, Size
from occam_core.models.table import model_to_dict
from occam_core.results import format_table, plain


@dataclass(frozen=True, eq=False, repr=False)
class Draws:
    """One value a draw, for each feature and each parameter.

    Row i is the graph `sample_graph(model, n_nodes, n_edges, seed, start + i)`.

    Attributes
    ----------
    features, parameters
        Arrays of floats by name. `parameters` always has "mean_degree".
    """

    model: Model
    n_nodes: Nodes
    n_edges: int | None
    seed: int
    features: dict[str, np.ndarray]
    parameters: dict[str, np.ndarray]
    start: int = 0

    def __len__(self) -> int:
        return len(self.parameters["mean_degree"])

    def summary(self) -> dict[str, dict[str, float]]:
        """Each feature's mean, that mean's standard error, its spread and its central 90%."""
        return {name: _summarise(values) for name, values in self.features.items()}

    def to_dict(self) -> dict[str, Any]:
        return plain(
            {
                "model": model_to_dict(self.model),
                "n_nodes": self.n_nodes,
                "n_edges": self.n_edges,
                "draws": len(self),
                "seed": self.seed,
                "start": self.start,
                "summary": self.summary(),
                "features": self.features,
                "parameters": self.parameters,
            }
        )

    def __repr__(self) -> str:
        edges = "" if self.n_edges is None else f" and {self.n_edges:,} edges"
        priors = [f"{name}: {prior}" for name, prior in self.model.priors(self.n_nodes).items()]
        if self.n_edges is not None:
            priors = [line for line in priors if not line.startswith(("mean_degree", "density"))]
        rows = [[name, *map(_format, row.values())] for name, row in self.summary().items()]
        table = format_table(["feature", "mean", "± error", "sd", "5%", "median", "95%"], rows)
        title = f"{self.model.label}: {len(self):,} graphs of {Size.of(self.n_nodes)}{edges}"
        return "\n".join([f"{title}, seed {self.seed}", *(f"  {p}" for p in priors), "", table])


def _format(value: float) -> str:
    if math.isnan(value):
        return "–"
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def _summarise(values: np.ndarray) -> dict[str, float]:
    spread = float(values.std(ddof=1)) if len(values) > 1 else math.nan
    low, median, high = np.quantile(values, [0.05, 0.5, 0.95]).tolist()
    return {
        "mean": float(values.mean()),
        "error": float(f"{spread / math.sqrt(len(values)):.2g}"),
        "sd": spread,
        "q05": low,
        "median": median,
        "q95": high,
    }

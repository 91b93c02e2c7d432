"""Do fitted priors reach their mass? `python -m benchmarks.elicit_calibration [REQUESTS]`.

A request is made by drawing a random narrow prior of the family and taking intervals of its
features, each with a little more than the mass to be asked for. So every request can be met. Each
fit is then judged on 20,000 draws with another seed.
"""

import statistics
import sys
import time

import numpy as np

from benchmarks.timing import Table
from occam_core.elicit.fit import fit_prior
from occam_core.elicit.ranges import Range
from occam_core.elicit.space import Space
from occam_core.models.model import Model
from occam_core.models.size import Size
from occam_core.models.table import MODELS
from occam_core.predictive.simulate import prior_predictive

_FEATURES = [
    "mean_degree",
    "max_degree",
    "degree_entropy",
    "degree_centralization",
    "assortativity",
    "transitivity",
    "mean_clustering",
    "mean_path_length",
]
_DEGREE = {"mean_degree": (4.0, 8.0)}
# The costliest features, then a request that sends the search through every other family.
_HARD = [
    ("BA", _DEGREE | {"betweenness_centralization": (0.1, 0.5), "degree_entropy": (1.7, 2.4)}),
    ("SBM", _DEGREE | {"n_blocks": (3.0, 5.0), "modularity": (0.45, 0.7)}),
    ("ER", _DEGREE | {"transitivity": (0.2, 0.4), "degree_entropy": (1.8, 2.5)}),
]
_MASSES = [0.5, 0.8, 0.9, 0.9, 0.95]


def request(family: type[Model], n_ranges: int, generator: np.random.Generator) -> list[Range]:
    """Ranges that some prior of the family meets."""
    space = Space.of(family(), Size.of(100), ())
    width = generator.uniform(0.03, 0.3, len(space.parameters))
    low = generator.uniform(0.15, 0.75 - width / 2)
    model, _ = space.rounded((np.stack([low, low + width]) * space.n_steps).astype(int))
    features = generator.choice(_FEATURES, n_ranges, replace=False).tolist()
    draws = prior_predictive(model, features=features, draws=4000, seed=10**6)
    ranges = []
    for feature in features:
        mass = float(generator.choice(_MASSES))
        ends = np.quantile(draws.features[feature], [0.49 - mass / 2, 0.51 + mass / 2]).tolist()
        ranges.append(Range(feature, ends[0], ends[1], mass))
    return ranges


def _row(name: str, n_requests: int) -> list[str]:
    generator = np.random.default_rng(list(name.encode()))
    gaps, seconds, refused = [], [], 0
    for seed in range(n_requests):
        ranges = request(MODELS[name], 1 + seed % 3, generator)
        began = time.process_time()
        fit = fit_prior(name, ranges, seed=seed, suggest=False)
        seconds.append(time.process_time() - began)
        features = [item.feature for item in ranges]
        fresh = prior_predictive(fit.model, features=features, draws=20_000, seed=10**6 + 1)
        gap = min(r.holds(fresh.features[r.feature]).mean() - r.mass for r in ranges)
        # A prior that fills the whole space cannot be made broader, whatever mass it has to spare.
        gaps.append(min(gap, 0) if fit.breadth == 1 else gap)
        refused += not fit.feasible
    return [
        name,
        f"{sum(abs(gap) <= 0.03 for gap in gaps)} of {n_requests}",
        f"{min(gaps):+.3f} to {max(gaps):+.3f}",
        str(refused),
        f"{statistics.median(seconds[2::3]):.1f} s",
        f"{max(seconds[2::3]):.1f} s",
    ]


def _timed(family: str, ranges: dict[str, tuple[float, float]]) -> list[str]:
    fit_prior("ER", ranges, suggest=False)  # Loads the kernels.
    began = time.process_time()
    fit = fit_prior(family, ranges)
    seconds = time.process_time() - began
    others = ", ".join(fit.alternatives) or "none"
    outcome = "met" if fit.feasible else f"impossible; families that can: {others}"
    return [family, ", ".join(map(str, fit.ranges)), outcome, f"{seconds:.1f} s"]


def main(n_requests: int) -> None:
    header = ["Family", "Within 0.03", "Tightest range: reached − asked", "Called impossible"]
    header += ["Three ranges: median CPU", "Most"]
    fit_prior("ER", {"edges": (100, 200)})
    print(Table("Fitted priors at 100 nodes", header, [_row(name, n_requests) for name in MODELS]))
    rows = [_timed(family, ranges) for family, ranges in _HARD]
    print(Table("Costly requests", ["Family", "Ranges", "Outcome", "CPU"], rows))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 30)

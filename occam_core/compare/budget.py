"""How many graphs to draw, and how long that will take.

The times come from formulas, never from a clock, so the same question always takes the same draws.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from occam_core.errors import whole_number
from occam_core.models.batching import seconds_per_graph
from occam_core.models.model import Model
from occam_core.models.size import Size
from occam_core.workers import N_CORES

DEFAULT_DRAWS = 2000
FEWEST_DRAWS = 50
MOST_DRAWS = 200_000
# What one model may take of one core, unless it is asked for more.
_SECONDS = 12
_FEWEST_BY_DEFAULT = 100
_MOST_GROWTH = 16


@dataclass(frozen=True)
class Budget:
    """The draws for each model at first and at most, and one core's seconds for the first."""

    draws: int
    max_draws: int
    core_seconds: float

    @property
    def seconds(self) -> float:
        """The wait on this machine."""
        return self.core_seconds / N_CORES


def plan_budget(
    models: Iterable[Model],
    size: Size,
    features: Iterable[str],
    draws: int | None = None,
    max_draws: int | None = None,
) -> Budget:
    """Check `draws` and `max_draws`, and fill in those not given from the cost of a graph."""
    features = list(features)
    costs = [seconds_per_graph(model, size, features) for model in models]
    affordable = min(int(_SECONDS / max(costs)), MOST_DRAWS)
    if draws is None:
        draws = max(min(DEFAULT_DRAWS, affordable // 100 * 100), _FEWEST_BY_DEFAULT)
        if max_draws is not None:
            draws = min(draws, whole_number(max_draws, "max_draws", FEWEST_DRAWS, MOST_DRAWS))
    draws = whole_number(draws, "draws", FEWEST_DRAWS, MOST_DRAWS)
    if max_draws is None:
        max_draws = max(draws, min(_MOST_GROWTH * draws, affordable))
    return Budget(
        draws, whole_number(max_draws, "max_draws", draws, MOST_DRAWS), draws * sum(costs)
    )

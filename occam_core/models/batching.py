"""How many graphs to draw at a time. The choice never changes a result."""

from occam_core.features.cost import estimate_seconds
from occam_core.models.model import Model
from occam_core.models.size import Size
from occam_core.workers import N_CORES

# Nodes plus edges in one batch: about 4 MB of arrays. Larger ones cost page faults, not less time.
_ROOM = 250_000
# Short enough for partial results and cancelling to feel instant.
_SECONDS = 0.05


def seconds_per_graph(model: Model, size: Size, features: list[str]) -> float:
    """Roughly how long one core takes to draw and measure one of the model's denser graphs."""
    measuring = estimate_seconds(features, size.n_nodes, model.most_edges(size))
    return model.seconds_per_draw(size) + measuring


def longest_batch(model: Model, size: Size, features: list[str]) -> int:
    """The most graphs that fit in a batch's memory and time."""
    by_memory = _ROOM / (size.n_nodes + model.most_edges(size))
    return max(1, int(min(by_memory, _SECONDS / seconds_per_graph(model, size, features))))


def batch_length(model: Model, size: Size, features: list[str], draws: int) -> int:
    """Equal batches, as many for each core, so that none is left to finish alone."""
    rounds = -(-draws // (longest_batch(model, size, features) * N_CORES))
    return -(-draws // (rounds * N_CORES))

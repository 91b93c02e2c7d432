"""How long a default comparison takes, and how much memory.

`python -m benchmarks.compare 10000 100000` runs other sizes, in that order.
"""

import resource
import sys
import time
from collections.abc import Iterator, Sequence
from functools import partial

from benchmarks.timing import Table, format_seconds, seconds
from occam_core.compare.comparison import Comparison, decide
from occam_core.compare.run import compare_models
from occam_core.models.block_model import BlockModel
from occam_core.predictive.simulate import sample_graph


def run(sizes: Sequence[int] = (100, 1000)) -> Iterator[Table]:
    model, rows = BlockModel(n_blocks=5, mean_degree=10, mixing=0.2), []
    compare_models(sample_graph(model), draws=50, max_draws=50)
    for n_nodes in sizes:
        graph = sample_graph(model, n_nodes)
        wall, cpu = time.perf_counter(), time.process_time()
        result = compare_models(graph)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        again = seconds(partial(_decide_again, result))
        rows.append(
            [
                f"{n_nodes:,}",
                " / ".join(f"{draws:,}" for draws in result.evidence.simulation.draws.values()),
                result.best + " (none fits)" * result.none_fits,
                *map(format_seconds, (wall, cpu, again)),
                f"{peak / (1e6 if sys.platform == 'darwin' else 1e3):,.0f} MB",
            ]
        )
    header = ["Nodes", "Draws", "Chosen", "Wait", "CPU", "Another loss", "Peak of the process"]
    yield Table("A default comparison of a network with five blocks, mean degree 10", header, rows)


def _decide_again(result: Comparison) -> str:
    return decide(result.evidence, loss="absolute").best


if __name__ == "__main__":
    print(*run([int(size) for size in sys.argv[1:]] or (100, 1000)))

"""How each feature's time and peak memory grow with the graph, and what a second core gives."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from benchmarks import peers
from benchmarks.features import label
from benchmarks.panel import PANEL
from benchmarks.timing import Table, format_ratio, format_seconds, peak_megabytes, seconds, timed
from occam_core.batch import Batch
from occam_core.features.cost import estimate_seconds
from occam_core.features.describe import describe
from occam_core.features.measure import measure
from occam_core.features.table import features_for
from occam_core.models.erdos_renyi import ErdosRenyi
from occam_core.predictive.simulate import prior_predictive, sample_batch, sample_graph

SIZES = (1000, 10_000, 100_000)
_LONGEST_SECONDS = 10


def run() -> Iterator[Table]:
    batches = [sample_batch(ErdosRenyi(10), n, draws=1) for n in SIZES]
    yield Table(
        "Time and peak memory for one graph of mean degree 10",
        ["Feature", *(f"{n:,} nodes" for n in SIZES)],
        [
            [label(name), *(_cell(name, batch) for batch in batches)]
            for name in peers.CALLS
            if name != "closeness_centralization"
        ],
    )
    yield Table(
        "Two cores against one, by the wall clock",
        ["Work", "One core", "Two cores", "Gain"],
        [
            _gain("The panel, 20,000 graphs of 100 nodes", 100, PANEL, 20_000),
            _gain("Blocks and motifs, 800 graphs of 1,000 nodes", 1000, ("n_blocks", "path4"), 800),
            _one_graph(),
        ],
    )


def _cell(name: str, batch: Batch) -> str:
    expected = estimate_seconds([name], batch.n_nodes, len(batch.indices) / 2)
    if expected > _LONGEST_SECONDS:
        return f"not run; estimated at {expected:.0f} s"
    call = partial(measure, batch, [name])
    took = timed(call)[0] if expected > 0.1 else seconds(call)
    return f"{format_seconds(took)}, {peak_megabytes(call):.3g} MB"


def _gain(work: str, n: int, features: tuple[str, ...], draws: int) -> list[str]:
    times = []
    for threads in (1, 2):
        with ThreadPoolExecutor(threads) as pool:
            call = partial(prior_predictive, ErdosRenyi(8), n, None, features, draws, 0, pool)
            times.append(seconds(call, budget=0.5, clock=time.perf_counter))
    return _line(work, *times)


def _one_graph() -> list[str]:
    graph = sample_graph(ErdosRenyi(10), 6000)
    calls = partial(measure, Batch.of(graph), features_for(False)), partial(describe, graph)
    one, two = (seconds(call, budget=1, clock=time.perf_counter) for call in calls)
    return _line("Every feature of one graph of 6,000 nodes", one, two)


def _line(work: str, one: float, two: float) -> list[str]:
    return [work, format_seconds(one), format_seconds(two), format_ratio(one / two, 1.7)]

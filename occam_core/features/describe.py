"""Features of one network."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from occam_core.batch import Batch
from occam_core.errors import InputError
from occam_core.features.cost import estimate_seconds
from occam_core.features.measure import check_size, measure
from occam_core.features.table import ALL_PAIRS, FEATURES, Compute, check_features, features_for
from occam_core.io.convert import GraphLike, as_graph
from occam_core.progress import OnProgress, Progress, ignore
from occam_core.results import format_table
from occam_core.workers import N_CORES, map_in_order

# In seconds.
_WORTH_THREADS = 0.005
_WORTH_A_WARNING = 10


class Description(dict[str, float]):
    """{name: value}, which prints as a table with `notes` beneath it."""

    notes: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, float]:
        return dict(self)

    def __str__(self) -> str:
        rows = [(name, format_value(name, value)) for name, value in self.items()]
        return "\n".join([format_table(("feature", "value"), rows), *self.notes])


def format_value(name: str, value: float) -> str:
    """A feature's value as text: counts in full, the rest to four figures."""
    return f"{value:,.0f}" if FEATURES[name].integer else f"{float(f'{value:.4g}'):,.7g}"


def describe(
    graph: GraphLike, features: Iterable[str] | None = None, *, progress: OnProgress = ignore
) -> Description:
    """Measure the features of a network, without its self-loops, weights and directions.

    Parameters
    ----------
    graph
        A Graph, a networkx graph or an adjacency matrix, of three nodes or more.
    features
        Names from `FEATURES`. By default, all that suit the graph's mode.

    Returns
    -------
    Description
        A dict from each name to its value. Counts are ints.

    Examples
    --------
    >>> import networkx as nx
    >>> describe(nx.karate_club_graph(), ["edges", "max_degree"]).to_dict()
    {'edges': 78, 'max_degree': 17}
    """
    graph = as_graph(graph, as_reported=True)
    check_size(graph.n_nodes)
    if graph.side_sizes and 0 in graph.side_sizes:
        raise InputError("Every node is on the same side. Check the sides, or leave them out.")
    two_mode = graph.sides is not None
    names = check_features(
        features_for(two_mode) if features is None else features, two_mode=two_mode
    )
    values = _measure_families(Batch.of(graph), names, progress)
    description = Description(
        (name, int(values[name]) if FEATURES[name].integer else values[name]) for name in names
    )
    description.notes = graph.discarded
    if len(graph.unobserved):
        description.notes += (
            f"{len(graph.unobserved):,} pairs were not observed. These values describe the "
            "reported ties, and count the rest as absent.",
        )
    return description


def _measure_families(batch: Batch, names: list[str], progress: OnProgress) -> dict[str, float]:
    """Each family of features is one piece of work for the threads; an all-pairs one is many."""
    cost = partial(estimate_seconds, n_nodes=batch.n_nodes, n_edges=len(batch.indices) / 2)
    total = cost(names)
    if total < _WORTH_THREADS:
        return {name: float(column[0]) for name, column in measure(batch, names).items()}
    families: dict[Compute, list[str]] = {}
    for name in names:
        families.setdefault(FEATURES[name].compute, []).append(name)
    values: dict[str, np.ndarray] = {}
    message, done = "Measuring the network", 0.0
    if total > _WORTH_A_WARNING:
        costliest = max(names, key=cost)
        seconds = total / N_CORES
        message += f" (about {seconds:,.0f} s, mostly for {FEATURES[costliest].label.lower()})"

    def report(more: float = 0) -> None:
        nonlocal done
        done += more
        progress(Progress(min(done, total), total, message))

    def deal(
        seconds: float, search: Callable[[int, int], Any], fewest_sources: int
    ) -> Iterator[Any]:
        # The shares do not depend on the number of cores, so neither does the order of the sums.
        largest = measure(batch, ["giant_fraction"])["giant_fraction"][0] * batch.n_nodes
        count = max(1, int(largest / (2 * fewest_sources)) * 2)
        for result in map_in_order(lambda k: search(k, count), range(count), waiting=report):
            report(seconds / count)
            yield result

    report()
    dealt = {compute: families.pop(compute) for compute in ALL_PAIRS if compute in families}
    for family in map_in_order(partial(measure, batch), families.values(), waiting=report):
        values |= family
        report(cost(family))
    for compute, own in dealt.items():
        values |= compute(batch, own, partial(deal, cost(own)))
    report(total)
    return {name: float(values[name][0]) for name in names}

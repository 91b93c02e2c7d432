"""A graph together with the account of where it came from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from occam_core.graph import Graph
from occam_core.io.groups import suggest_groups
from occam_core.io.options import Guess, count, some


@dataclass(frozen=True)
class Network:
    """A loaded network.

    Attributes
    ----------
    summary
        The import summary: what was read, and every change made to it.
    source
        A Python expression that loads the same graph again.
    guesses
        The choices made in reading it, which the user may correct.
    unthresholded
        The weighted graph before any threshold, or None if there are no weights.
    """

    graph: Graph
    name: str
    summary: tuple[str, ...]
    source: str
    guesses: tuple[Guess, ...] = field(default=(), compare=False)
    unthresholded: Graph | None = field(default=None, compare=False)

    def to_dict(self) -> dict[str, Any]:
        graph = self.graph
        return {
            "name": self.name,
            "nodes": graph.n_nodes,
            "edges": graph.n_edges,
            "self_loops": graph.n_self_loops,
            "sides": graph.side_sizes,
            "unobserved_pairs": len(graph.unobserved),
            "groups": suggest_groups(graph),
            "options": {guess.option: guess.value for guess in self.guesses},
            "summary": list(self.summary),
        }

    def __str__(self) -> str:
        return "\n".join(self.summary)


def summarise(graph: Graph, steps: Iterable[str]) -> tuple[str, ...]:
    """An import summary: the steps taken, then what they led to."""
    result = f"The result has {count(graph.n_nodes, 'node')} and {count(graph.n_edges, 'edge')}"
    n_isolated = int(np.count_nonzero(graph.degrees == 0))
    sentences = [
        *steps,
        result + (f", with {count(n_isolated, 'isolated node')}." if n_isolated else "."),
    ]
    if sizes := graph.side_sizes:
        sentences.append(
            f"It is two-mode, with sides of {sizes[0]:,} and {sizes[1]:,} nodes; only pairs across "
            "the sides count."
        )
    if n_hidden := len(graph.unobserved):
        sentences.append(
            f"The statistics leave out {count(n_hidden, 'unobserved pair')}, "
            f"{n_hidden / (n_hidden + graph.n_pairs):.1%} of all."
        )
    if n_unfair := graph.n_edges - graph.observed.n_edges:
        sentences.append(
            f"Those pairs hold {count(n_unfair, 'edge')} reported by one end while the other's "
            "answer is missing. Counting them would make not answering look like structure, so "
            f"the statistics use the other {graph.observed.n_edges:,}."
        )
    if groups := suggest_groups(graph):
        sentences.append(f"Attributes that look like groups: {some(groups, 8)}.")
    for name in groups:
        sentences += near_twins(name, graph.attributes[name].tolist())
    return tuple(sentences)


def near_twins(name: str, values: Iterable[Any]) -> list[str]:
    """A warning, if some of a column's values differ only in case or a full stop."""
    levels = {level for level in set(values) if isinstance(level, str)}
    spellings = Counter(level.casefold().rstrip(".") for level in levels)
    twins = sorted(level for level in levels if spellings[level.casefold().rstrip(".")] > 1)
    return [f"In {name!r}, these count as different groups: {some(twins)}."] if twins else []

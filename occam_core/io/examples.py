"""Networks to try the tool on: networkx's classics, and seeded synthetic ones."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from numbers import Real

import numpy as np

from occam_core.errors import InputError, look_up
from occam_core.graph import Graph
from occam_core.io.convert import as_graph
from occam_core.io.network import Network, summarise


@dataclass(frozen=True)
class Knob:
    """A setting of an example, from 0 to 1, that the dashboard shows as a slider."""

    label: str
    explanation: str
    default: float


@dataclass(frozen=True)
class Example:
    """`about` says what the network is, and credits its data."""

    label: str
    about: str
    build: Callable[..., Graph]
    knobs: Mapping[str, Knob] = field(default_factory=dict)


def _from_networkx(function: str, *arguments: float, **keywords: int) -> Callable[[], Graph]:
    def build() -> Graph:
        import networkx as nx

        return as_graph(getattr(nx, function)(*arguments, **keywords))

    return build


def _planted(strength: float) -> Graph:
    n_nodes, density = 100, 0.1
    block = np.arange(n_nodes) * 2 // n_nodes
    pairs = np.column_stack(np.triu_indices(n_nodes, 1))
    within = block[pairs[:, 0]] == block[pairs[:, 1]]
    # The same uniforms at every strength: a small move of the slider changes only a few edges.
    uniforms = np.random.RandomState(3).random_sample(len(pairs))
    present = uniforms < density * np.where(within, 1 + strength, 1 - strength)
    return Graph.from_edges(
        n_nodes, pairs[present], attributes={"group": np.array(["A", "B"], object)[block]}
    )


def _lattice() -> Graph:
    node = np.arange(100).reshape(10, 10)
    across = np.column_stack([node[:, :-1].ravel(), node[:, 1:].ravel()])
    down = np.column_stack([node[:-1].ravel(), node[1:].ravel()])
    return Graph.from_edges(node.size, np.concatenate([across, down]))


EXAMPLES = {
    "karate": Example(
        "Karate club",
        "Friendships in a university karate club that split in two (Zachary, 1977).",
        _from_networkx("karate_club_graph"),
    ),
    "planted": Example(
        "Two groups, adjustable",
        "Synthetic: two groups of 50 nodes, each node with about 10 neighbours.",
        _planted,
        {
            "strength": Knob(
                "Strength of the groups",
                "At 0, ties ignore the groups. At 1, every tie stays within a group.",
                default=0.5,
            )
        },
    ),
    "miserables": Example(
        "Les Misérables",
        "Characters who appear together in Victor Hugo's novel (Knuth, 1993).",
        _from_networkx("les_miserables_graph"),
    ),
    "florentine": Example(
        "Florentine families",
        "Marriages between families of Renaissance Florence (Breiger and Pattison, 1986).",
        _from_networkx("florentine_families_graph"),
    ),
    "davis": Example(
        "Southern women (two-mode)",
        "Which of 18 women attended which of 14 social events (Davis, Gardner and Gardner, 1941).",
        _from_networkx("davis_southern_women_graph"),
    ),
    "random": Example(
        "Purely random",
        "Synthetic: 100 nodes, with every pair equally likely to be tied.",
        _from_networkx("gnp_random_graph", 100, 0.06, seed=1),
    ),
    "hubs": Example(
        "Hubs",
        "Synthetic: 100 nodes that arrived one by one, each preferring the well connected.",
        _from_networkx("barabasi_albert_graph", 100, 3, seed=1),
    ),
    "lattice": Example("Square lattice", "Synthetic: a 10 × 10 grid.", _lattice),
}


def example_network(name: str, **knobs: float) -> Graph:
    """One of the bundled networks.

    Parameters
    ----------
    name
        "karate", "planted", "miserables", "florentine", "davis", "random", "hubs" or "lattice".
    **knobs
        For "planted", `strength` from 0 (no groups) to 1 (no ties between the groups).
    """
    return load_example(name, **knobs).graph


def load_example(name: str, **knobs: float) -> Network:
    """An example, with its description for an import summary."""
    example = look_up(EXAMPLES, name, "example")
    for key, value in knobs.items():
        look_up(example.knobs, key, f"setting of {name!r}")
        if not isinstance(value, Real) or not 0 <= value <= 1:
            raise InputError(f"{key} must be a number from 0 to 1, not {value!r}.")
    settings = {key: float(knobs.get(key, knob.default)) for key, knob in example.knobs.items()}
    return _load(name, **settings)


@lru_cache(maxsize=128)
def _load(name: str, **settings: float) -> Network:
    example = EXAMPLES[name]
    graph = replace(example.build(**settings), weights=None)
    arguments = "".join(f", {key}={value!r}" for key, value in settings.items())
    summary = summarise(graph, [example.about, *graph.discarded])
    return Network(graph, example.label, summary, f"example_network({name!r}{arguments})")


def example_of(network: Network) -> tuple[str | None, dict[str, float]]:
    """The example that a network is, and its settings; None for a user's own network."""
    found = re.match(r"example_network\('(\w+)'", network.source)
    if not found or found[1] not in EXAMPLES:
        return None, {}
    given = dict(re.findall(r"(\w+)=([01]\.\d+)", network.source))
    knobs = EXAMPLES[found[1]].knobs
    return found[1], {key: float(given.get(key, knob.default)) for key, knob in knobs.items()}


def default_network() -> Network:
    """What every page opens on."""
    return load_example("karate")

"""Every feature: what it is called, what it means, and which function computes it."""

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

import numpy as np

from occam_core.batch import Batch
from occam_core.errors import InputError, look_up, name_list
from occam_core.features import degrees

Compute = Callable[[Batch, Collection[str]], dict[str, np.ndarray]]


@dataclass(frozen=True)
class Feature:
    """One number that describes a graph.

    Attributes
    ----------
    label, explanation
        A name and one sentence, for people.
    kind
        The aspect of a graph that it measures; features of one kind say related things.
    compute
        Takes a batch and the names wanted, and returns at least those of them that are its own.
        Features that share work share this function, which is then called once.
    integer
        Whether every value is a whole number.
    bounds
        Limits that no graph passes.
    one_mode, two_mode
        Whether it says anything about ordinary graphs, and about two-mode ones.
    """

    label: str
    explanation: str
    kind: str
    compute: Compute
    integer: bool = False
    bounds: tuple[float, float] = (0, math.inf)
    one_mode: bool = True
    two_mode: bool = True


_SHARE = (0, 1)

FEATURES = {
    "edges": Feature("Edges", "The number of ties.", "size", degrees.size_features, integer=True),
    "density": Feature(
        "Density",
        "The share of possible ties that are present.",
        "size",
        degrees.size_features,
        bounds=_SHARE,
    ),
    "mean_degree": Feature(
        "Mean degree", "How many neighbours a node has, on average.", "size", degrees.size_features
    ),
    "max_degree": Feature(
        "Largest degree",
        "How many neighbours the best-connected node has.",
        "degrees",
        degrees.spread_features,
        integer=True,
    ),
    "degree_entropy": Feature(
        "Degree entropy",
        "How varied the nodes' numbers of neighbours are: 0 when all have the same number.",
        "degrees",
        degrees.spread_features,
    ),
    "first_side_entropy": Feature(
        "Degree entropy, first side",
        "How varied the numbers of partners are on the first side (the rows of a matrix).",
        "degrees",
        degrees.side_features,
        one_mode=False,
    ),
    "second_side_entropy": Feature(
        "Degree entropy, second side",
        "How varied the numbers of partners are on the second side (the columns of a matrix).",
        "degrees",
        degrees.side_features,
        one_mode=False,
    ),
    "assortativity": Feature(
        "Assortativity",
        "Above 0 when hubs link to other hubs, below 0 when they link to small nodes.",
        "degrees",
        degrees.assortativity,
        bounds=(-1, 1),
    ),
    "degree_centralization": Feature(
        "Degree centralization",
        "How far one node leads in number of neighbours: 0 when all are equal, 1 for a star.",
        "centrality",
        degrees.spread_features,
        bounds=_SHARE,
    ),
}

MOTIFS = ("path4", "star4", "cycle4", "paw4", "diamond4", "clique4")


def features_for(two_mode: bool) -> list[str]:
    """The names of the features that say something about graphs of this mode."""
    return [
        name
        for name, feature in FEATURES.items()
        if (feature.two_mode if two_mode else feature.one_mode)
    ]


def check_features(names: str | Iterable[str], *, two_mode: bool = False) -> list[str]:
    """Return `names` as a list without repeats, if each is a feature that suits the mode."""
    if not isinstance(names, Iterable):
        raise InputError(f"Give features as a list of names, such as ['density'], not {names!r}.")
    listed = [names] if isinstance(names, str) else list(names)
    if not listed:
        raise InputError("No feature was chosen. Choose at least one, such as 'degree_entropy'.")
    for name in listed:
        feature = look_up(FEATURES, name, "feature")
        if two_mode and not feature.two_mode:
            raise InputError(
                f"{name!r} needs triangles, so it is always 0 in a two-mode network. "
                "Use 'cycle4' or 'nodf' instead."
            )
        if not two_mode and not feature.one_mode:
            raise InputError(
                f"{name!r} is defined for two-mode networks only. Name the two sides, or leave "
                "this feature out."
            )
    return name_list(listed)

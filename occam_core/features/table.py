"""Every feature: what it is called, what it means, and which function computes it."""

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

import numpy as np

from occam_core.batch import Batch
from occam_core.errors import InputError, look_up, name_list
from occam_core.features import (
    betweenness,
    blocks,
    degrees,
    distances,
    eigenvector,
    giant,
    modularity,
    motifs,
    nestedness,
    tail,
    triangles,
)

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
    "tail_exponent": Feature(
        "Tail exponent",
        "How fast large degrees become rare: 2 to 3 with big hubs, and much more with none.",
        "degrees",
        tail.tail_exponent,
        bounds=(1, tail.STEEPEST),
    ),
    "degree_centralization": Feature(
        "Degree centralization",
        "How far one node leads in number of neighbours: 0 when all are equal, 1 for a star.",
        "centrality",
        degrees.spread_features,
        bounds=_SHARE,
    ),
    "closeness_centralization": Feature(
        "Closeness centralization",
        "How far one node leads in being near all others: 0 when all are equal, 1 for a star.",
        "centrality",
        distances.path_features,
        bounds=_SHARE,
    ),
    "betweenness_centralization": Feature(
        "Betweenness centralization",
        "How far the shortest paths depend on one node: 0 when all share them, 1 for a star.",
        "centrality",
        betweenness.betweenness_centralization,
        bounds=_SHARE,
    ),
    "eigenvector_centralization": Feature(
        "Eigenvector centralization",
        "How far influence gathers on a few nodes of the largest connected piece.",
        "centrality",
        eigenvector.eigenvector_centralization,
        bounds=_SHARE,
    ),
    "triangles": Feature(
        "Triangles",
        "The number of trios that are all tied to one another.",
        "motifs",
        triangles.triangle_features,
        integer=True,
        two_mode=False,
    ),
    "transitivity": Feature(
        "Transitivity",
        "How often two nodes with a neighbour in common are tied themselves.",
        "motifs",
        triangles.triangle_features,
        bounds=_SHARE,
        two_mode=False,
    ),
    "mean_clustering": Feature(
        "Mean clustering",
        "The share of a node's pairs of neighbours that are tied, averaged over nodes.",
        "motifs",
        triangles.triangle_features,
        bounds=_SHARE,
        two_mode=False,
    ),
    "path4": Feature(
        "Four-node paths",
        "Sets of four nodes tied in a line, and in no other way.",
        "motifs",
        motifs.motif_features,
        integer=True,
    ),
    "star4": Feature(
        "Four-node stars",
        "Sets of one node and three neighbours that are not tied to one another.",
        "motifs",
        motifs.motif_features,
        integer=True,
    ),
    "cycle4": Feature(
        "Four-cycles",
        "Sets of four nodes tied in a square, with no diagonal.",
        "motifs",
        motifs.motif_features,
        integer=True,
    ),
    "paw4": Feature(
        "Triangles with a tail",
        "Sets of a triangle and a fourth node that is tied to one of its corners.",
        "motifs",
        motifs.motif_features,
        integer=True,
        two_mode=False,
    ),
    "diamond4": Feature(
        "Diamonds",
        "Sets of four nodes with five of their six ties: two triangles on one edge.",
        "motifs",
        motifs.motif_features,
        integer=True,
        two_mode=False,
    ),
    "clique4": Feature(
        "Four-cliques",
        "Sets of four nodes that are all tied to one another.",
        "motifs",
        motifs.motif_features,
        integer=True,
        two_mode=False,
    ),
    "mean_path_length": Feature(
        "Mean path length",
        "The number of steps between two nodes, averaged over the pairs that are connected.",
        "distances",
        distances.path_features,
    ),
    "diameter": Feature(
        "Diameter",
        "The number of steps between the two connected nodes that are farthest apart.",
        "distances",
        distances.path_features,
        integer=True,
    ),
    "giant_fraction": Feature(
        "Largest component",
        "The share of nodes in the largest connected piece.",
        "distances",
        giant.giant_fraction,
        bounds=_SHARE,
    ),
    "n_blocks": Feature(
        "Detectable blocks",
        "How many groups of nodes stand out from chance: 1 when there are none to tell apart.",
        "blocks",
        blocks.n_blocks,
        integer=True,
        bounds=(1, math.inf),
    ),
    "modularity": Feature(
        "Modularity",
        "How cleanly the nodes split into communities. Sparse random networks score well too.",
        "blocks",
        modularity.modularity,
        bounds=_SHARE,
    ),
    "nodf": Feature(
        "Nestedness (NODF)",
        "How far specialists' partners are among those of generalists, from 0 to 100.",
        "nestedness",
        nestedness.nodf,
        bounds=(0, 100),
        one_mode=False,
    ),
}

MOTIFS = motifs.MOTIFS
# These search from every node, and take a third argument that deals the searches out.
ALL_PAIRS = (distances.path_features, betweenness.betweenness_centralization)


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

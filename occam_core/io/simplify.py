"""From ties as stated to a simple undirected graph, with a sentence for every change."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from occam_core.errors import InputError
from occam_core.graph import Graph
from occam_core.io.options import ChoiceNeededError, Guess, ReadOptions, count, some, spell
from occam_core.io.ties import Ties
from occam_core.pairs import (
    adjacency,
    distinct_pairs,
    is_among,
    looped_nodes,
    merge_repeats,
    pack_unordered,
    rows_where,
    sort_keys,
)

WEIGHTS_IGNORED = "Weights were ignored: every tie counts the same."
_FULL_BUT_FOR_SIGNS = "Nearly every pair had a weight, and the negative ones were dropped."
_NEARLY_COMPLETE = 0.9
_FEWEST_NODES_TO_THRESHOLD = 10

Remarks = list[str | Guess]


def simplify(ties: Ties, options: ReadOptions, remarks: Remarks) -> Graph:
    """Merge repeats and directions, and add what was done to `remarks`."""
    n_nodes = len(ties.names)
    pairs, weights, missing = _present(ties, options, remarks)
    # The last bit is the direction, so one sort puts the two directions of a pair side by side.
    arcs, is_loop = pack_unordered(pairs, n_nodes), pairs[:, 0] == pairs[:, 1]
    arcs <<= 1
    arcs |= pairs[:, 0] > pairs[:, 1]
    if len(loops := looped_nodes(pairs, is_loop)):
        arcs, weights = arcs[~is_loop], None if weights is None else weights[~is_loop]
        remarks.append(f"Set aside {count(len(loops), 'self-loop')}.")
    if (
        weights is not None
        and options.threshold is None
        and not np.count_nonzero(weights != weights[:1])
    ):
        weights = None
    merged = _merge(arcs, weights, ties.directed, options.directions, remarks)
    if not merged.directed and len(missing):
        missing = missing[~is_among(pack_unordered(missing, n_nodes), merged.keys)]
    discarded = (merged.discarded,) if merged.discarded else ()
    graph = Graph(
        *adjacency(merged.keys, n_nodes),
        names=tuple(ties.names),
        loops=loops,
        unobserved=distinct_pairs(missing, n_nodes),
        attributes=dict(ties.attributes),
        weights=merged.weights,
        discarded=discarded if merged.weights is None else (*discarded, WEIGHTS_IGNORED),
    )
    graph = _with_sides(graph, ties.sides, options, remarks)
    if options.negative == "drop" and _is_full_with_negatives(ties, graph):
        return replace(graph, discarded=(_FULL_BUT_FOR_SIGNS, *graph.discarded))
    return graph


def _is_full_with_negatives(ties: Ties, graph: Graph) -> bool:
    """Whether the negative weights fill nearly all the pairs that have no edge."""
    if ties.weights is None:
        return False
    pairs = ties.pairs[(ties.weights < 0) & (ties.pairs[:, 0] != ties.pairs[:, 1])]
    weighed = distinct_pairs(np.concatenate([pairs, graph.edges]), graph.n_nodes)
    return len(pairs) > 0 and len(weighed) >= _NEARLY_COMPLETE * graph.n_pairs


def _present(
    ties: Ties, options: ReadOptions, remarks: Remarks
) -> tuple[np.ndarray, np.ndarray | None, np.ndarray]:
    """The ties that exist, their weights, and the pairs whose value is missing."""
    pairs, weights = ties.pairs, ties.weights
    if weights is None or not len(weights) or 0 < weights.min() <= weights.max() < np.inf:
        return pairs, weights, pairs[:0]
    between = pairs[:, 0] != pairs[:, 1]
    if (infinite := np.isinf(weights) & between).any():
        ends = [ties.names[node] for node in pairs[infinite][0]]
        raise InputError(
            f"The tie between {some(ends)} has an infinite weight. "
            "Write 0 for no tie, or NA for an unknown one."
        )
    if n_negative := int(((weights < 0) & between).sum()):
        is_cut = options.density is not None or (options.threshold or 0) > 0
        if options.negative is None and not is_cut:
            reason = f"The network has {count(n_negative, 'negative weight')}."
            raise ChoiceNeededError(reason, "negative", ("drop", "absolute"))
        remarks.append(Guess("negative", options.negative or "drop"))
        if options.negative == "absolute":
            weights = np.abs(weights)
        verb = "Took the size of" if options.negative == "absolute" else "Dropped"
        remarks.append(f"{verb} {count(n_negative, 'negative weight')}.")
    if n_zero := int((weights == 0).sum()):
        remarks.append(f"Took {count(n_zero, 'weight')} of zero as no tie.")
    missing = pairs[np.isnan(weights) & between]
    if len(missing):
        remarks.append(
            f"Found {count(len(missing), 'missing value')}: neither a tie nor its absence."
        )
    present = weights > 0
    return rows_where(pairs, present), weights[present], missing


class _Merged(NamedTuple):
    keys: np.ndarray
    weights: np.ndarray | None
    directed: bool
    discarded: str


def _merge(
    arcs: np.ndarray,
    weights: np.ndarray | None,
    declared: bool | None,
    rule: str,
    remarks: Remarks,
) -> _Merged:
    """One edge for each pair of nodes."""
    n_stated = len(arcs)
    arcs, weights = merge_repeats(*sort_keys(arcs, weights))
    if n_repeats := n_stated - len(arcs):
        summed = "" if weights is None else ", adding up the weights"
        remarks.append(f"Merged {count(n_repeats, 'repeated tie')}{summed}.")
    keys = np.right_shift(arcs, 1, out=arcs)
    is_mutual = keys[1:] == keys[:-1]
    n_mutual = int(np.count_nonzero(is_mutual))
    symmetric = 2 * n_mutual == len(keys) and (
        weights is None or np.allclose(weights[::2], weights[1::2], rtol=1e-6, atol=0)
    )
    directed = not symmetric and (n_mutual > 0 if declared is None else declared)
    n_one_way, discarded = len(keys) - 2 * n_mutual, ""
    # Under these, a threshold on the merged weight is the rule applied to thresholded ties.
    by_rule = np.maximum if rule == "either" else np.minimum
    if symmetric or (directed and rule == "both"):
        firsts = is_mutual.nonzero()[0]
        keys = keys[firsts]
        weights = None if weights is None else by_rule(weights[firsts], weights[firsts + 1])
    elif n_mutual:
        keys, weights = merge_repeats(keys, weights, by_rule if directed else np.add)
    if directed:
        remarks.append(Guess("directions", rule))
        remarks.append(_directions_note(n_mutual, n_one_way, rule, weights is not None))
        needs = "a tie either way" if rule == "either" else "ties both ways"
        discarded = f"Directions were discarded: an edge means {needs}."
    elif n_mutual:
        remarks.append(
            "Every tie is given both ways, so no direction was lost."
            if symmetric
            else f"Merged {count(n_mutual, 'undirected tie')} given both ways."
        )
    elif rule == "both":
        remarks.append("The ties have no direction, so asking for both directions changed nothing.")
    return _Merged(keys, weights, directed, discarded)


def _directions_note(n_mutual: int, n_one_way: int, rule: str, weighted: bool) -> str:
    kept = "Either direction makes an edge" if rule == "either" else "Only mutual ties make an edge"
    which = "larger" if rule == "either" else "smaller"
    return (
        f"Merged directions: {count(n_mutual, 'mutual tie')} and {n_one_way:,} one-way. {kept}"
        + (f", with the {which} weight." if weighted else ".")
    )


def _with_sides(
    graph: Graph, sides: np.ndarray | None, options: ReadOptions, remarks: Remarks
) -> Graph:
    """Give the graph the sides that its file declares, or that a node attribute holds."""
    if options.two_mode is False and options.sides is None:
        return graph
    name = options.sides
    possible = [key for key in graph.attributes if _sides_from(graph, key) is not None]
    if name is not None and name not in possible:
        raise InputError(
            f"{name!r} is not a node attribute with two values, one at each end of every tie. "
            + (f"Choose from: {some(possible)}." if possible else "Leave sides out.")
        )
    if name is None and sides is None:
        # networkx marks the sides as "bipartite", and igraph as a true-or-false "type".
        marks = {"bipartite", "mode", "side", "type"}
        name = next((key for key in possible if options.two_mode or key.lower() in marks), None)
    if possible and sides is None:
        remarks += [Guess("two_mode", name is not None), Guess("sides", name, tuple(possible))]
    if name is not None:
        sides = _sides_from(graph, name)
        remarks.append(f"Took the two sides from {name!r}.")
    if sides is not None:
        return graph.with_sides(sides)
    if options.two_mode:
        raise InputError(
            "Nothing says which side each node is on. Add a node attribute that does, and name it "
            f"with {spell('sides')}."
        )
    return graph


def _sides_from(graph: Graph, attribute: str) -> np.ndarray | None:
    column = graph.attributes[attribute]
    levels = set(column.tolist())
    if len(levels) != 2 or None in levels or graph.n_self_loops or not graph.n_edges:
        return None
    sides = column == max(levels, key=str)
    return sides if (np.repeat(sides, graph.degrees) != sides[graph.indices]).all() else None


def needs_threshold(graph: Graph) -> bool:
    """Whether nearly every pair has a weight, so that the structure is all in the weights.

    Without its negative weights, a full matrix of correlations is about half full.
    """
    return (
        graph.weights is not None
        and graph.n_nodes >= _FEWEST_NODES_TO_THRESHOLD
        and (
            _FULL_BUT_FOR_SIGNS in graph.discarded
            or graph.observed.n_edges >= _NEARLY_COMPLETE * max(graph.n_pairs, 1)
        )
    )


def weight_at_density(graph: Graph, density: float) -> float:
    """The threshold that comes nearest to `density`. Ties of equal weight stay or go together."""
    if not 0 < density <= 1:
        raise InputError(f"density must be above 0 and at most 1, not {density!r}.")
    values, counts = np.unique(_weights(graph.observed), return_counts=True)
    kept = np.cumsum(counts[::-1])[::-1]
    return float(values[np.abs(kept - density * graph.n_pairs).argmin()])


def share_kept(graph: Graph, threshold: float) -> tuple[int, float]:
    """How many observed ties a threshold would keep, and the density that they make."""
    n_kept = int(np.count_nonzero(_weights(graph.observed) >= threshold))
    return n_kept, n_kept / graph.n_pairs


def threshold_graph(
    graph: Graph, *, threshold: float | None = None, density: float | None = None
) -> Graph:
    """Keep the ties of weight `threshold` or more, or the strongest up to a `density`.

    The result has no weights. With neither option, `graph` comes back as it is.
    """
    if density is not None:
        if threshold is not None:
            raise InputError("Give a threshold or a density, not both.")
        threshold = weight_at_density(graph, density)
    if threshold is None:
        return graph
    weights = _weights(graph)
    if threshold > weights.max():
        raise InputError(
            f"No tie has a weight of {threshold:g} or more. "
            f"Choose a threshold up to {weights.max():g}."
        )
    kept = weights >= threshold
    sentence = (
        f"Weights served only to keep the {kept.sum():,} of {count(len(kept), 'tie')} "
        f"that weigh {threshold:.6g} or more."
    )
    others = [other for other in graph.discarded if other != WEIGHTS_IGNORED]
    return replace(graph.keeping(kept), weights=None, discarded=(*others, sentence))


def _weights(graph: Graph) -> np.ndarray:
    if graph.weights is None or not graph.n_edges:
        raise InputError(
            "The ties have no weights that differ, so there is nothing to threshold. "
            f"Leave the threshold out, or name the weights with {spell('weight')}."
        )
    return graph.weights


def largest_component(graph: Graph) -> Graph:
    """The largest connected part; of equal ones, that with the earliest node."""
    from scipy.sparse.csgraph import connected_components

    _, component = connected_components(graph.to_sparse(), directed=False)
    kept = component == np.bincount(component).argmax()
    if kept.all():
        return graph
    sentence = f"Only the largest component was kept: {kept.sum():,} of {len(kept):,} nodes."
    return replace(graph.subgraph(kept), discarded=(*graph.discarded, sentence))

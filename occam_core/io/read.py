"""A file becomes a Graph and an import summary."""

from __future__ import annotations

import os
from typing import Any

from occam_core.graph import Graph
from occam_core.io.convert import GraphLike, as_ties
from occam_core.io.files import FileLike, open_file
from occam_core.io.network import Network, summarise
from occam_core.io.options import Guess, ReadOptions
from occam_core.io.simplify import Remarks, largest_component, simplify, threshold_graph


def read_network(
    file: FileLike | GraphLike, /, nodes: FileLike | None = None, **options: Any
) -> Graph:
    """Read a network as a simple undirected graph.

    Parameters
    ----------
    file
        A path, or a (name, bytes) pair. A networkx graph or a matrix does too.
    nodes
        A table of node attributes or a Pajek partition, as a path or a (name, bytes) pair.
    **options
        Corrections to the reader's guesses, such as `sheet`, `layout`, `header`, `source`,
        `target` and `weight`; and the choices `directions` ("either" or "both"), `negative`,
        `threshold`, `density`, `largest_component`, `two_mode` and `sides`. See `ReadOptions`.

    Raises
    ------
    InputError
        If the file cannot be read, or can be read in several ways. The message names the option
        that settles it.
    """
    return import_network(file, nodes, **options).graph


def import_network(
    file: FileLike | GraphLike, /, nodes: FileLike | None = None, **options: Any
) -> Network:
    """Like `read_network`, but the result holds the import summary beside the graph."""
    # Arrow is slow to import, and the examples do without it.
    from occam_core.io.formats import read_ties, with_node_file

    chosen = ReadOptions.checked(**options)
    table = None if nodes is None else open_file(nodes)
    if isinstance(file, str | os.PathLike | tuple):
        opened = open_file(file)
        name, ties = opened.name, read_ties(opened, table, chosen)
    else:
        name, ties = "network", as_ties(file, chosen)
        ties = ties if table is None else with_node_file(ties, table, chosen)
    remarks: Remarks = [*ties.notes, *ties.guesses]
    whole = simplify(ties, chosen, remarks)
    graph = threshold_graph(whole, threshold=chosen.threshold, density=chosen.density)
    if chosen.largest_component:
        graph = largest_component(graph)
    steps = [remark for remark in remarks if isinstance(remark, str)]
    steps += [sentence for sentence in graph.discarded if not sentence.startswith("Directions")]
    arguments = [_as_python(file), *([] if nodes is None else [f"nodes={_as_python(nodes)}"])]
    arguments += [f"{option}={value!r}" for option, value in chosen.chosen().items()]
    return Network(
        graph,
        name,
        summarise(graph, steps),
        f"read_network({', '.join(arguments)})",
        guesses=tuple({g.option: g for g in remarks if isinstance(g, Guess)}.values()),
        unthresholded=None if whole.weights is None else whole,
    )


def _as_python(file: object) -> str:
    if isinstance(file, tuple):
        return repr(file[0])
    return repr(os.fspath(file)) if isinstance(file, str | os.PathLike) else "network"

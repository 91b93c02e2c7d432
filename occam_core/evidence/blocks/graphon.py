"""A network's empirical graphon, with its nodes ordered by inferred blocks."""

from occam_core.evidence.blocks.finder import find_blocks
from occam_core.io.convert import GraphLike, as_graph
from occam_core.models.graphon import Graphon
from occam_core.progress import OnProgress, ignore


def empirical_graphon(
    graph: GraphLike, *, n_blocks: int | None = None, seed: int = 0, progress: OnProgress = ignore
) -> Graphon:
    """The step function of edge probabilities in cells of ten nodes, as a model.

    Nodes are ordered by the blocks of `find_blocks` and then by degree. For known groups, use
    `Graphon.from_blocks`.

    Parameters
    ----------
    graph
        A Graph, a networkx graph, or an adjacency matrix.
    n_blocks, seed, progress
        As for `find_blocks`.

    Returns
    -------
    Graphon
        It draws graphs of this one's size, and `picture()` gives its probabilities.
    """
    graph = as_graph(graph)
    labels = find_blocks(graph, n_blocks=n_blocks, seed=seed, progress=progress)
    return Graphon.from_blocks(graph, labels)

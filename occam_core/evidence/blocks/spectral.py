"""The labels of Wang, Pisano and Priebe (arXiv 2305.06465, §3.4): cluster a spectral embedding."""

import numpy as np

from occam_core.errors import whole_number
from occam_core.evidence.blocks.partitions import MAX_BLOCKS, in_order
from occam_core.io.convert import GraphLike, as_graph


def spectral_labels(graph: GraphLike, n_blocks: int = 2, *, seed: int = 0) -> np.ndarray:
    """Cluster the one-dimensional adjacency spectral embedding by k-means.

    Scoring these labels as if they were known uses the graph twice, and finds blocks in graphs that
    have none. They are here to measure that; `score_models` does not use them.

    Parameters
    ----------
    graph
        The network. Its self-loops are on the diagonal of the matrix.
    n_blocks
        The number of clusters. There are fewer if the embedding has fewer distinct values.
    seed
        For the starts of k-means.

    Returns
    -------
    numpy.ndarray
        Each node's block, numbered from the largest.
    """
    from scipy import sparse
    from scipy.sparse.linalg import eigsh
    from sklearn.cluster import KMeans

    graph = as_graph(graph)
    n_nodes = graph.n_nodes
    n_blocks = whole_number(n_blocks, "The number of blocks", 1, min(n_nodes, MAX_BLOCKS))
    seed = whole_number(seed, "The seed")
    if graph.n_edges == 0:
        return np.zeros(n_nodes, np.int64)
    loops = np.bincount(graph.loops, minlength=n_nodes).astype(float)
    adjacency = graph.to_sparse() + sparse.diags_array(loops)
    value, vector = eigsh(adjacency, 1, which="LA", v0=np.ones(n_nodes))
    embedding = (np.abs(vector) * np.sqrt(value)).round(9)
    n_clusters = min(n_blocks, len(np.unique(embedding)))
    means = KMeans(n_clusters, n_init=3, random_state=seed % 2**32)
    return in_order(graph, means.fit_predict(embedding))

"""Orders of one graph's nodes, and its subgraphs: what several families of features start from.

One graph is a row `ptr` of a batch's `indptr`, with the batch's `indices`.
"""

import numpy as np

from occam_core.kernel import inline, inner, kernel, signed, unsigned


@inline
def degree(ptr: np.ndarray, node: int) -> int:
    return signed(ptr[node + unsigned(1)]) - signed(ptr[node])


@inline
def entries(ptr: np.ndarray, node: int) -> range:
    """Where a node's neighbours lie in `indices`."""
    return range(ptr[node], ptr[node + unsigned(1)])


@kernel
def all_nodes(ptr: np.ndarray) -> np.ndarray:
    nodes = np.empty(len(ptr) - 1, np.uint32)
    for node in range(len(nodes)):
        nodes[node] = node
    return nodes


@kernel
def components(
    ptr: np.ndarray, indices: np.ndarray, roots: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Search breadth first from each of `roots` that is not yet reached. O(n + m).

    Returns the nodes in the order reached, and where each component starts and the last one ends.
    """
    n = len(ptr) - 1
    order, starts = np.empty(n + 1, np.uint32), np.empty(n + 1, np.uint32)
    unseen = np.empty(n, np.uint32)
    for node in range(n):
        unseen[node] = 1
    head = tail = count = 0
    for root in roots:
        if not unseen[root]:
            continue
        starts[count], order[tail], unseen[root] = tail, root, 0
        count += 1
        tail += 1
        while head < tail < n:
            for entry in entries(ptr, order[head]):
                # Always written and only sometimes kept, which spares an unpredictable branch.
                other = indices[entry]
                order[unsigned(tail)] = other
                tail += unseen[other]
                unseen[other] = 0
            head += 1
    starts[count] = tail
    return order[:tail], starts[: count + 1]


@inner
def two_core(ptr: np.ndarray, indices: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The nodes left when leaves are removed over and over. O(n + m).

    Also each node's *load*, which is itself and all that were removed behind it; and the number of
    pairs among those that lie in different branches.
    """
    n = len(ptr) - 1
    left, nodes = np.empty(n, np.int64), np.empty(n + 1, np.uint32)
    loads, pairs = np.empty(n, np.int64), np.empty(n, np.int64)
    size = 0
    for node in range(n):
        left[node], loads[node], pairs[node], nodes[size] = degree(ptr, node), 1, 0, node
        size += left[node] == 1
    while size:
        size -= 1
        leaf = nodes[size]
        left[leaf] = 0
        for entry in entries(ptr, leaf):
            other = nodes[size] = indices[entry]
            behind = loads[leaf] * (left[other] > 0)
            pairs[other] += behind * (loads[other] - 1)
            loads[other] += behind
            left[other] -= 1
            size += left[other] == 1
    for node in range(n):
        nodes[size] = node
        size += left[node] > 1
    return nodes[:size], loads, pairs


@kernel
def by_degree(ptr: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """`nodes` from the lowest degree to the highest, by a stable counting sort."""
    top = 0
    for node in nodes:
        top = max(top, degree(ptr, node))
    places = np.zeros(top + 2, np.uint32)
    for node in nodes:
        places[degree(ptr, node) + 1] += 1
    for k in range(top):
        places[k + 1] += places[k]
    ordered = np.empty(len(nodes), np.uint32)
    for node in nodes:
        k = degree(ptr, node)
        ordered[places[k]] = node
        places[k] += 1
    return ordered


@kernel
def subgraph(
    ptr: np.ndarray, indices: np.ndarray, nodes: np.ndarray, numbers: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The graph induced by `nodes`, renumbered in their order, in time linear in their degrees.

    `numbers` is scratch: a uint32 zero for each node, left as it was found.
    """
    size = 0
    for new in range(len(nodes)):
        numbers[nodes[new]] = new + 1
        size += degree(ptr, nodes[new])
    new_ptr, new_indices = np.empty(len(nodes) + 1, np.uint32), np.empty(size + 1, np.uint32)
    size = new_ptr[0] = 0
    for new in range(len(nodes)):
        for entry in entries(ptr, nodes[new]):
            number = numbers[indices[entry]]
            new_indices[unsigned(size)] = number - 1
            size += number > 0
        new_ptr[new + 1] = size
    for node in nodes:
        numbers[node] = 0
    return new_ptr, new_indices

"""Pairs of nodes as single numbers, so that one sort orders them and brings repeats together."""

import numpy as np

from occam_core.scanner import Scanner


def pack_unordered(pairs: np.ndarray, n_nodes: int) -> np.ndarray:
    """One key for (i, j) and (j, i), with room for one more bit. Narrow keys sort twice as fast."""
    first, second = pairs[:, 0], pairs[:, 1]
    shift = int(n_nodes).bit_length()
    keys = np.minimum(first, second).astype(np.int32 if shift <= 15 else np.int64, copy=False)
    keys <<= shift
    keys |= np.maximum(first, second)
    return keys


def distinct_pairs(pairs: np.ndarray, n_nodes: int) -> np.ndarray:
    """Each pair of two different nodes once, as sorted rows (i, j) with i < j."""
    if not len(pairs):
        return np.empty((0, 2), np.int32)
    keys, _ = merge_repeats(np.sort(pack_unordered(pairs, n_nodes)[pairs[:, 0] != pairs[:, 1]]))
    shift = int(n_nodes).bit_length()
    return np.column_stack([keys >> shift, keys & (1 << shift) - 1]).astype(np.int32, copy=False)


def is_among(keys: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Which keys are also in `others`. `np.isin` takes many times longer over millions of them."""
    others = np.sort(others)
    return others.searchsorted(keys, "right") > others.searchsorted(keys)


def looped_nodes(pairs: np.ndarray, is_loop: np.ndarray) -> np.ndarray:
    """The nodes of the marked pairs, sorted and distinct."""
    nodes = pairs[:, 0][is_loop].astype(np.int32)
    return merge_repeats(np.sort(nodes))[0] if len(nodes) else nodes


def sort_keys(keys: np.ndarray, weights: np.ndarray | None) -> tuple[np.ndarray, np.ndarray | None]:
    """The keys in order, each with its weight. `keys` may be overwritten."""
    if not np.count_nonzero(keys[1:] < keys[:-1]):
        return keys, weights
    if weights is None:
        keys.sort()
        return keys, None
    spare = len(keys).bit_length()
    if int(keys.max()) >> (63 - spare):
        order = keys.argsort()
        return keys.take(order), weights.take(order)
    # Sorting the keys with their places in the low bits takes half as long as an argsort.
    tagged = np.left_shift(keys, spare, dtype=np.int64)
    tagged |= np.arange(len(keys))
    tagged.sort()
    np.right_shift(tagged, spare, out=keys, casting="unsafe")
    tagged &= (1 << spare) - 1
    return keys, weights.take(tagged)


def merge_repeats(
    keys: np.ndarray, weights: np.ndarray | None = None, combine: np.ufunc = np.add
) -> tuple[np.ndarray, np.ndarray | None]:
    """Each of the sorted keys once, with its weights combined."""
    is_first = np.empty(len(keys), bool)
    is_first[:1] = True
    np.not_equal(keys[1:], keys[:-1], out=is_first[1:])
    if np.count_nonzero(is_first) == len(keys):
        return keys, weights
    combined = None if weights is None else combine.reduceat(weights, np.flatnonzero(is_first))
    return keys[is_first], combined


def adjacency(keys: np.ndarray, n_nodes: int) -> tuple[np.ndarray, np.ndarray]:
    """CSR offsets and sorted neighbours, from the sorted keys of distinct edges."""
    indptr, indices = np.zeros(n_nodes + 2, np.int32), np.empty(2 * len(keys), np.int32)
    _fill_rows(keys.astype(np.int64, copy=False), int(n_nodes).bit_length(), indptr, indices)
    return indptr[:-1], indices


@Scanner
def _fill_rows(keys: np.ndarray, shift: int, offsets: np.ndarray, indices: np.ndarray) -> None:
    """A counting sort, in O(n + m). Each row's cursor ends as the offset of the next row."""
    mask = (1 << shift) - 1
    for key in keys:
        offsets[(key >> shift) + 2] += 1
        offsets[(key & mask) + 2] += 1
    for node in range(2, len(offsets)):
        offsets[node] += offsets[node - 1]
    for key in keys:
        low, high = key >> shift, key & mask
        indices[offsets[low + 1]], indices[offsets[high + 1]] = high, low
        offsets[low + 1] += 1
        offsets[high + 1] += 1


def rows_where(pairs: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """`pairs[kept]`, which NumPy does several times faster one column at a time."""
    return np.array([pairs[:, 0][kept], pairs[:, 1][kept]]).T

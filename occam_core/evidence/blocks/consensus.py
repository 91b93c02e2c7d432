"""One partition to stand for many."""

import numpy as np


def consensus(samples: list[np.ndarray]) -> np.ndarray:
    """Each node's most usual block, once the samples' blocks are matched by their overlap.

    The vote starts from a sample with the median number of blocks, and among those the most even.
    Where that number hardly varies, the vote stays at it: no chain would find its way to fewer.
    """
    stack = np.array(samples, np.int64)
    n_samples, n_nodes = stack.shape
    width = stack.max() + 1
    blocks = stack + width * np.arange(n_samples)[:, None]
    sizes = np.bincount(blocks.ravel(), minlength=width * n_samples).reshape(n_samples, width)
    counts = np.count_nonzero(sizes, axis=1)
    unevenness = np.where(counts == np.sort(counts)[n_samples // 2], (sizes**2).sum(axis=1), np.inf)
    labels = np.unique(stack[unevenness.argmin()], return_inverse=True)[1]
    for _ in range(3):
        k = labels.max() + 1
        overlap = np.bincount((blocks * k + labels).ravel(), minlength=sizes.size * k)
        match = (overlap.reshape(-1, k) / np.sqrt(np.bincount(labels))).argmax(axis=1)
        votes = np.bincount((np.arange(n_nodes) * k + match[blocks]).ravel(), minlength=n_nodes * k)
        voted = np.unique(votes.reshape(n_nodes, k).argmax(axis=1), return_inverse=True)[1]
        if voted.max() + 1 < counts.min() and np.ptp(counts) <= 2:
            break
        labels = voted
    return labels.astype(np.uint32)

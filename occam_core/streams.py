"""Random numbers for kernels, as a pure function of (seed, draw index, purpose).

The generator is SplitMix64 (Steele, Lea and Flood, 2014). A stream is a one-element array, so
that it can be advanced in place; a key is that element, for code that counts its own position.
"""

import zlib

import numpy as np

from occam_core.kernel import inline, kernel

Whole = int | np.integer

_STEP = np.uint64(0x9E3779B97F4A7C15)


@kernel
def _mix(z: np.uint64) -> np.uint64:
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@kernel
def _fraction(bits: np.uint64) -> float:
    return (float(np.int64(bits >> np.uint64(12))) + 0.5) * 2.0**-52


@kernel
def open_stream(seed: int, index: int, purpose: int) -> np.ndarray:
    """A stream that no other (seed, index, purpose) shares."""
    stream = np.empty(1, np.uint64)
    state = _mix(np.uint64(seed) + _STEP)
    state = _mix(state + np.uint64(purpose) + _STEP)
    stream[0] = _mix(state + np.uint64(index) + _STEP)
    return stream


@inline
def random_bits(stream: np.ndarray) -> np.uint64:
    """64 random bits."""
    stream[0] += _STEP
    return _mix(stream[0])


@inline
def uniform(stream: np.ndarray) -> float:
    """A number strictly between 0 and 1."""
    return _fraction(random_bits(stream))


@inline
def below(stream: np.ndarray, limit: int) -> int:
    """A whole number from 0 to `limit` − 1."""
    return int(uniform(stream) * limit)


@kernel
def bits_at(key: np.uint64, position: Whole) -> np.uint64:
    """The bits at a position of the stream that `key` names. Keeps hot loops in registers."""
    return _mix(key + np.uint64(position + 1) * _STEP)


@kernel
def uniform_at(key: np.uint64, position: Whole) -> float:
    """Like `uniform`, at a position of the stream that `key` names."""
    return _fraction(bits_at(key, position))


def draw_keys(seed: int, start: int, count: int) -> np.ndarray:
    """One key for each of the draws `start` … `start + count − 1` of a seed."""
    origin = branch(np.array([seed], np.uint64), "draws")
    return branch(origin + np.arange(start, start + count, dtype=np.uint64), "draw")


def branch(keys: np.ndarray, purpose: str) -> np.ndarray:
    """For each key, a new one that is independent of it and of those for other purposes."""
    return _branch(keys, zlib.crc32(purpose.encode()))


def uniforms(keys: np.ndarray, purpose: str) -> np.ndarray:
    """For each key, one number strictly between 0 and 1."""
    return ((branch(keys, purpose) >> np.uint64(12)) + 0.5) * 2.0**-52


def uniforms_per_node(keys: np.ndarray, n_nodes: int, purpose: str) -> np.ndarray:
    """For each key, a row of `n_nodes` numbers strictly between 0 and 1."""
    node_keys = branch(keys, purpose)[:, None] + np.arange(n_nodes, dtype=np.uint64)
    return uniforms(node_keys.ravel(), purpose).reshape(-1, n_nodes)


@kernel
def _branch(keys: np.ndarray, purpose: int) -> np.ndarray:
    branched = np.empty(len(keys), np.uint64)
    for index in range(len(keys)):
        branched[index] = bits_at(_mix(keys[index]), purpose)
    return branched

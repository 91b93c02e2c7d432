"""Random numbers for kernels, as a pure function of (seed, draw index, purpose).

The generator is SplitMix64 (Steele, Lea and Flood, 2014). A stream is a one-element array, so
that it can be advanced in place.
"""

import numpy as np

from occam_core.kernel import inline, kernel

_STEP = np.uint64(0x9E3779B97F4A7C15)


@inline
def _mix(z: np.uint64) -> np.uint64:
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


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
    return (float(np.int64(random_bits(stream) >> np.uint64(12))) + 0.5) * 2.0**-52


@inline
def below(stream: np.ndarray, limit: int) -> int:
    """A whole number from 0 to `limit` − 1."""
    return int(uniform(stream) * limit)

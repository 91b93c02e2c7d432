"""Random variates for the sampler's kernels."""

import math

import numpy as np

from occam_core.kernel import inner, kernel
from occam_core.streams import uniform


@inner
def softplus(x: float) -> float:
    """ln(1 + eˣ), without overflow."""
    return max(x, 0.0) + math.log(1.0 + math.exp(-abs(x)))


@inner
def normal(stream: np.ndarray) -> float:
    """A standard normal variate (Box and Muller)."""
    return math.sqrt(-2.0 * math.log(uniform(stream))) * math.cos(2 * math.pi * uniform(stream))


@inner
def jitter(stream: np.ndarray) -> float:
    """A symmetric step for Metropolis proposals: mostly under 2, and now and then up to 12."""
    step = 2.0 * uniform(stream) - 1.0
    return 2.0 * step / (7 / 6 - step * step * step * step)


@inner
def accepts(stream: np.ndarray, log_ratio: float) -> bool:
    """Metropolis's rule."""
    return log_ratio >= 0.0 or uniform(stream) < math.exp(log_ratio)


@kernel
def logit_beta(stream: np.ndarray, a: float, b: float) -> float:
    """The logit of a Beta(a, b) variate, which stays finite however small a and b are."""
    return _log_gamma_variate(stream, a) - _log_gamma_variate(stream, b)


@inner
def _log_gamma_variate(stream: np.ndarray, shape: float) -> float:
    """Marsaglia and Tsang (2000), "A simple method for generating gamma variables"."""
    boost = 0.0
    if shape < 1.0:
        boost, shape = math.log(uniform(stream)) / shape, shape + 1.0
    centre = shape - 1 / 3
    scale = 1.0 / math.sqrt(9.0 * centre)
    while True:
        x = normal(stream)
        root = 1.0 + scale * x
        if root > 0.0:
            cube, u = root * root * root, uniform(stream)
            is_sure = u < 1.0 - 0.0331 * x * x * x * x
            if is_sure or math.log(u) < 0.5 * x * x + centre * (1.0 - cube + math.log(cube)):
                return math.log(centre * cube) + boost

"""What the scientist cares about and believes beforehand: feature weights and model priors."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from numbers import Real

from occam_core.errors import InputError, look_up
from occam_core.features.table import FEATURES

Shares = Mapping[str, float] | Sequence[float]


def default_weights(features: Iterable[str], redundant: Collection[str] = ()) -> dict[str, float]:
    """A weight of 1 for each kind of feature, shared within it. A redundant feature gets none."""
    features = list(features)
    counted = [name for name in features if name not in redundant] or features
    kinds = Counter(FEATURES[name].kind for name in counted)
    return {name: 1 / kinds[FEATURES[name].kind] if name in counted else 0.0 for name in features}


def feature_weights(
    weights: Shares | None, features: Iterable[str], redundant: Collection[str] = ()
) -> dict[str, float]:
    """Weights that sum to 1. A feature that `weights` does not name keeps its default."""
    defaults = default_weights(features, redundant)
    return _normalise(defaults | _given(weights, list(defaults), "weight", "feature"), "weight")


def model_priors(
    probabilities: Shares | None, models: Iterable[str], skipped: Collection[str] = ()
) -> dict[str, float]:
    """Prior probabilities that sum to 1 over the models that were not skipped; equal by default."""
    models = list(models)
    given = _given(probabilities, models, "prior probability", "model")
    compared = [name for name in models if name not in skipped]
    if given and (missing := [name for name in compared if name not in given]):
        raise InputError(f"{missing[0]!r} has no prior probability. Give one for every model.")
    return _normalise({name: given.get(name, 1.0) for name in compared}, "prior probability")


def _given(shares: Shares | None, names: list[str], what: str, of: str) -> dict[str, float]:
    if shares is None:
        return {}
    if not isinstance(shares, Mapping):
        if not isinstance(shares, Collection) or len(shares) != len(names):
            raise InputError(
                f"Give a {what} for each {of} ({', '.join(names)}), as a dict or a list, "
                f"not {shares!r}."
            )
        shares = dict(zip(names, shares, strict=True))
    for name, share in shares.items():
        look_up(dict.fromkeys(names), name, f"compared {of}")
        if not isinstance(share, Real) or not 0 <= float(share) < math.inf:
            raise InputError(
                f"The {what} of {name!r} must be a number of 0 or more, not {share!r}."
            )
    return {name: float(share) for name, share in shares.items()}


def _normalise(shares: Mapping[str, float], what: str) -> dict[str, float]:
    largest = max(shares.values())
    if largest == 0:
        raise InputError(f"Every {what} is 0. Raise at least one.")
    total = math.fsum(share / largest for share in shares.values())
    return {name: share / largest / total for name, share in shares.items()}

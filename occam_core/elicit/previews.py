"""Several models' draws, grown side by side so that all their histograms appear early."""

import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace

import numpy as np

from occam_core.errors import InputError
from occam_core.models.model import Model
from occam_core.models.size import Nodes
from occam_core.predictive.draws import Draws
from occam_core.predictive.simulate import prior_predictive
from occam_core.progress import OnProgress

_FIRST_STEP = 16
_STEP_SECONDS = 0.4
_MOST_KEPT = 40


@dataclass
class DrawStore:
    """Recent draws, so that only a model that has changed is simulated again."""

    _kept: dict[tuple[Model, Nodes, int], Draws] = field(default_factory=dict)

    def find(
        self, model: Model, n_nodes: Nodes, seed: int, features: Sequence[str], most: int
    ) -> Draws | None:
        """Up to `most` draws of these features, if there are any."""
        kept = self._kept.get((model, n_nodes, seed))
        if kept is None or not kept.features.keys() >= set(features):
            return None
        self.keep(kept)
        return replace(
            kept,
            features={name: kept.features[name][:most] for name in features},
            parameters={name: values[:most] for name, values in kept.parameters.items()},
        )

    def keep(self, draws: Draws) -> None:
        key = (draws.model, draws.n_nodes, draws.seed)
        self._kept.pop(key, None)
        self._kept[key] = draws
        for old in list(self._kept)[:-_MOST_KEPT]:
            self._kept.pop(old, None)


def grow_draws(
    models: Mapping[str, Model],
    n_nodes: Nodes,
    features: Sequence[str],
    draws: int,
    seed: int,
    executor: Executor | None,
    store: DrawStore,
    progress: OnProgress,
) -> Iterator[tuple[dict[str, Draws], dict[str, str]]]:
    """Yield the draws so far, and the reason for each model that cannot be drawn.

    The steps follow the clock. The draws do not, since each depends on its own index alone.
    """
    found = {name: store.find(m, n_nodes, seed, features, draws) for name, m in models.items()}
    skipped: dict[str, str] = {}
    step = _FIRST_STEP if executor is None else draws
    while True:
        began = time.perf_counter()
        for name, earlier in list(found.items()):
            start = len(earlier or ())
            if start == draws:
                continue
            count = min(step, draws - start)
            try:
                more = prior_predictive(
                    models[name],
                    n_nodes,
                    None,
                    features,
                    count,
                    seed,
                    executor,
                    start=start,
                    progress=progress,
                )
            except InputError as error:
                skipped[name] = str(error)
                del found[name]
            else:
                found[name] = more = _joined(earlier, more) if earlier else more
                store.keep(more)
        so_far = {name: sample for name, sample in found.items() if sample}
        yield so_far, dict(skipped)
        if all(len(sample) == draws for sample in so_far.values()):
            return
        step = max(_FIRST_STEP, int(step * _STEP_SECONDS / (time.perf_counter() - began + 1e-4)))


def _joined(first: Draws, second: Draws) -> Draws:
    def join(before: dict[str, np.ndarray], after: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        return {name: np.concatenate([values, after[name]]) for name, values in before.items()}

    return replace(
        first,
        features=join(first.features, second.features),
        parameters=join(first.parameters, second.parameters),
    )

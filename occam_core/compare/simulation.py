"""Stage one: the features of graphs drawn from each candidate, observed as the network was."""

import hashlib
import json
from collections.abc import Collection, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from occam_core.compare.observation import Observation
from occam_core.compare.space import Columns
from occam_core.errors import InputError, look_up, whole_number
from occam_core.models.model import Model
from occam_core.models.table import DEFAULT_MODELS, MODELS, check_model, model_to_dict
from occam_core.predictive.simulate import prior_predictive
from occam_core.progress import OnProgress, Progress, ignore


@dataclass(frozen=True, eq=False)
class Simulation:
    """The candidates, and each one's draws so far.

    Attributes
    ----------
    names
        Every candidate: those in `models`, and those `skipped`, with the reason.
    fitted
        The candidates that were fitted to the observed network.
    features, parameters
        For each model, one array of draws by name.
    """

    observation: Observation
    names: tuple[str, ...]
    models: Mapping[str, Model]
    skipped: Mapping[str, str]
    fitted: tuple[str, ...]
    match_edges: bool
    seed: int
    n_draws: int = 0
    features: Mapping[str, Columns] = field(default_factory=dict)
    parameters: Mapping[str, Columns] = field(default_factory=dict)

    @cached_property
    def streams(self) -> dict[str, int]:
        """Each model's own seed: a hash of the model and the run's, blind to names and order."""
        return {name: _stream(model, self.seed) for name, model in self.models.items()}

    def pooled(self, feature: str) -> np.ndarray:
        """The draws of every distinct model together."""
        names = {stream: name for name, stream in self.streams.items()}
        return np.concatenate([self.features[names[each]][feature] for each in sorted(names)])


def plan_simulation(
    observation: Observation,
    models: Mapping[str, Model] | None = None,
    match_edges: bool | None = None,
    seed: int = 0,
    fitted: Collection[str] = (),
) -> Simulation:
    """Check the candidates, and set aside those that cannot draw such a network."""
    if match_edges is None:
        match_edges = models is None and observation.n_edges is not None
    if not isinstance(match_edges, bool | np.bool_):
        raise InputError(f"match_edges must be True, False or None, not {match_edges!r}.")
    if match_edges and observation.n_edges is None:
        raise InputError("Matching the edges needs their number. Give it, or do not match them.")
    if models is None:
        models = {name: MODELS[name]() for name in DEFAULT_MODELS}
    if not isinstance(models, Mapping) or not all(isinstance(name, str) for name in models):
        raise InputError(f"Give models by name, as in {{'ER': ErdosRenyi()}}, not {models!r}.")
    if not models:
        raise InputError("No model was chosen. Choose at least one.")
    for name in fitted:
        look_up(models, name, "model")
    reasons = {name: check_model(model).why_not_two_mode() for name, model in models.items()}
    skipped = {name: why for name, why in reasons.items() if why and observation.two_mode}
    if len(skipped) == len(models):
        raise InputError("None of these models can draw a two-mode network. Add ER, SBM or BA.")
    usable = {name: model for name, model in models.items() if name not in skipped}
    seed = whole_number(seed, "seed")
    return Simulation(
        observation, tuple(models), usable, skipped, tuple(fitted), bool(match_edges), seed
    )


def simulate(
    simulation: Simulation,
    n_draws: int,
    executor: Executor | None = None,
    *,
    progress: OnProgress = ignore,
) -> Simulation:
    """Bring every model up to `n_draws`, keeping the draws that it has."""
    observation, start = simulation.observation, simulation.n_draws
    features: dict[str, Columns] = {}
    parameters: dict[str, Columns] = {}

    def relay(step: Progress) -> None:
        share = (len(features) + step.done / (step.total or 1)) / len(simulation.models)
        message = f"Simulating {n_draws:,} networks from each model"
        progress(Progress(start + share * (n_draws - start), n_draws, message))

    for name, model in simulation.models.items():
        draws = prior_predictive(
            model,
            observation.n_nodes,
            observation.n_edges if simulation.match_edges else None,
            observation.features,
            n_draws - start,
            simulation.streams[name],
            executor,
            start=start,
            unobserved=observation.unobserved,
            progress=relay,
        )
        features[name] = _extend(simulation.features.get(name, {}), draws.features)
        parameters[name] = _extend(simulation.parameters.get(name, {}), draws.parameters)
    return replace(simulation, n_draws=n_draws, features=features, parameters=parameters)


def _extend(old: Columns, new: Columns) -> Columns:
    return {name: np.append(old.get(name, ()), values) for name, values in new.items()}


def _stream(model: Model, seed: int) -> int:
    text = json.dumps([seed, model_to_dict(model)], sort_keys=True)
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4])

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
from occam_core.errors import InputError, look_up, name_list, whole_number
from occam_core.models.model import Model, check_model
from occam_core.models.size import Size
from occam_core.models.table import DEFAULT_MODELS, MODELS, model_to_dict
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
    features: Mapping[str, Columns] = field(default_factory=dict)
    parameters: Mapping[str, Columns] = field(default_factory=dict)

    @cached_property
    def streams(self) -> dict[str, int]:
        """Each model's own seed: a hash of the model and the run's, blind to names and order."""
        return {name: _stream(model, self.seed) for name, model in self.models.items()}

    @property
    def size(self) -> Size:
        """The nodes of every simulated graph, and its edges if they are matched."""
        n_edges = self.observation.n_edges if self.match_edges else None
        return Size.of(self.observation.n_nodes, n_edges)

    @property
    def draws(self) -> dict[str, int]:
        """How many draws each model has."""
        return {
            name: len(self.parameters.get(name, {}).get("mean_degree", ())) for name in self.models
        }

    @property
    def n_draws(self) -> int:
        """How many draws every model has."""
        return min(self.draws.values())

    def pooled(self, feature: str) -> np.ndarray:
        """The draws of every distinct model together, equally many from each."""
        names = {stream: name for name, stream in self.streams.items()}
        columns = [self.features[names[each]][feature] for each in sorted(names)]
        return np.concatenate([column[: self.n_draws] for column in columns])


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
    usable, skipped = usable_models(models, observation.two_mode)
    marked = {name: look_up(models, name, "model") for name in name_list(fitted)}
    fitted = tuple(
        name
        for name, model in usable.items()
        if name in marked or (observation.digest and model.fitted_to == observation.digest)
    )
    seed = whole_number(seed, "seed")
    return Simulation(observation, tuple(models), usable, skipped, fitted, bool(match_edges), seed)


def usable_models(
    models: Mapping[str, Model], two_mode: bool
) -> tuple[dict[str, Model], dict[str, str]]:
    """The models that can draw networks of this mode; and the others, with the reason."""
    if not isinstance(models, Mapping) or not all(isinstance(name, str) for name in models):
        raise InputError(f"Give models by name, as in {{'ER': ErdosRenyi()}}, not {models!r}.")
    if not models:
        raise InputError("No model was chosen. Choose at least one.")
    reasons = {name: check_model(model).why_not_two_mode() for name, model in models.items()}
    skipped = {name: why for name, why in reasons.items() if why and two_mode}
    if len(skipped) == len(models):
        raise InputError("None of these models can draw a two-mode network. Add ER, SBM or BA.")
    return {name: model for name, model in models.items() if name not in skipped}, skipped


def simulate(
    simulation: Simulation,
    targets: Mapping[str, int],
    executor: Executor | None = None,
    *,
    progress: OnProgress = ignore,
) -> Simulation:
    """Bring each model in `targets` up to that many draws, keeping those that it has."""
    observation, had = simulation.observation, simulation.draws
    features, parameters = dict(simulation.features), dict(simulation.parameters)
    done, total = 0, sum(target - had[name] for name, target in targets.items())

    def relay(step: Progress) -> None:
        progress(Progress(done + step.done, total, f"Simulating {total:,} networks"))

    for name, target in targets.items():
        draws = prior_predictive(
            simulation.models[name],
            observation.n_nodes,
            simulation.size.n_edges,
            observation.features,
            target - had[name],
            simulation.streams[name],
            executor,
            start=had[name],
            unobserved=observation.unobserved,
            progress=relay,
        )
        features[name] = _extend(features.get(name, {}), draws.features)
        parameters[name] = _extend(parameters.get(name, {}), draws.parameters)
        done += len(draws)
    return replace(simulation, features=features, parameters=parameters)


def _extend(old: Columns, new: Columns) -> Columns:
    return {name: np.append(old.get(name, ()), values) for name, values in new.items()}


def _stream(model: Model, seed: int) -> int:
    text = json.dumps([seed, model_to_dict(model)], sort_keys=True)
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4])

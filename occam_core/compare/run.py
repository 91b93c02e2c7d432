"""Compare models on a network's features: simulate, weigh the evidence, decide."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import replace

from occam_core.compare.budget import FEWEST_DRAWS, plan_budget
from occam_core.compare.comparison import Comparison, decide
from occam_core.compare.evidence import FIT_LEVEL, FeatureEvidence, weigh
from occam_core.compare.losses import LOSSES
from occam_core.compare.observation import Observation, observe
from occam_core.compare.preferences import Shares, feature_weights, model_priors
from occam_core.compare.simulation import Simulation, plan_simulation, simulate
from occam_core.errors import look_up
from occam_core.io.convert import GraphLike
from occam_core.models.model import Model
from occam_core.progress import OnProgress, Progress, ignore

# Seconds of one core, past which a quarter of the draws gives a first answer to look at.
_LONG = 3
# The error of a log density that is small enough: less is asked of more features, up to a point.
_STEADY_FOR_EACH_FEATURE = 0.04
_STEADY = 0.15
_BULK = 0.1
_ENOUGH_IN_THE_BULK = 8000
# Odds that are still in doubt with an error as small as this are a tie.
_A_TIE = 0.1


def compare_models(
    graph: GraphLike | Observation,
    models: Mapping[str, Model] | None = None,
    features: Iterable[str] | None = None,
    weights: Shares | None = None,
    loss: str = "quadratic",
    prior_probabilities: Shares | None = None,
    match_edges: bool | None = None,
    draws: int | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    *,
    max_draws: int | None = None,
    fitted: Collection[str] = (),
    progress: OnProgress = ignore,
) -> Comparison:
    """Decide which model best reproduces the features of a network.

        score ∝ prior probability × joint density of the features ÷ expected loss

    Parameters
    ----------
    graph
        A network; or an `Observation`, with a size and typed values or ranges.
    models
        Models by name. By default "ER", "SBM" and "BA", with their default priors.
    features
        Names from `FEATURES`. By default: blocks, degree entropy and motifs.
    weights
        Each feature's weight in the expected loss, by name or in order. By default each kind of
        feature has a weight of 1, shared among its features. They are scaled to sum to 1.
    loss
        "quadratic", "absolute", "zero_one" or "intrinsic".
    prior_probabilities
        One for each model, by name or in order. Equal by default.
    match_edges
        Draw every candidate with the network's own number of edges. By default it is on for the
        default models, and off when `models` is given.
    draws
        Graphs to draw from each model at first: by default 2,000, and fewer where they are costly.
    seed, executor
        The same seed gives the same numbers on any `concurrent.futures.Executor`.
    max_draws
        A model's draws are doubled, up to this, while Monte Carlo error leaves its density unsteady
        or could change the decision. By default 16 times `draws`, and less where draws are costly.
    fitted
        The names of models that were fitted to this very network, to be marked as such. An
        empirical graphon is marked by itself.

    Returns
    -------
    Comparison
        Pass its `evidence` to `decide` to try other weights or losses without simulating.

    Examples
    --------
    >>> from occam_core import BarabasiAlbert, sample_graph
    >>> compare_models(sample_graph(BarabasiAlbert(mean_degree=6, exponent=2.5)), draws=500).best
    'BA'
    """
    observation = observe(graph, features, progress=progress)
    simulation = plan_simulation(observation, models, match_edges, seed, fitted)
    # Refuse bad preferences now, not after the wait.
    feature_weights(weights, observation.features)
    model_priors(prior_probabilities, simulation.names, simulation.skipped)
    look_up(LOSSES, loss, "loss")

    def relay(step: Progress) -> None:
        partial = step.partial and decide(step.partial, weights, loss, prior_probabilities)
        progress(replace(step, partial=partial))

    evidence = gather_evidence(simulation, draws, executor, max_draws=max_draws, progress=relay)
    return decide(evidence, weights, loss, prior_probabilities)


def gather_evidence(
    simulation: Simulation,
    draws: int | None = None,
    executor: Executor | None = None,
    *,
    max_draws: int | None = None,
    progress: OnProgress = ignore,
) -> FeatureEvidence:
    """Simulate and weigh, doubling the draws of each model for as long as it is in doubt."""
    models, features = simulation.models, simulation.observation.features
    budget = plan_budget(models.values(), simulation.size, features, draws, max_draws)
    first = max(budget.draws // 4, FEWEST_DRAWS) if budget.core_seconds > _LONG else budget.draws
    targets, evidence = dict.fromkeys(models, first), None
    while True:
        simulation = simulate(simulation, targets, executor, progress=progress)
        evidence = weigh(simulation, evidence, progress=progress)
        if simulation.n_draws < budget.draws:
            targets = dict.fromkeys(models, budget.draws)
        else:
            doubled = {name: 2 * simulation.draws[name] for name in _in_doubt(evidence)}
            targets = {name: n for name, n in doubled.items() if n <= budget.max_draws}
        if not targets:
            return evidence
        progress(Progress(0, 1, "Adding draws", evidence))


def _in_doubt(evidence: FeatureEvidence) -> list[str]:
    """The models whose density is unsteady, or whose fit or lead under some loss is in doubt.

    The caller's own weights and priors play no part, so that changing them changes no draw.
    """
    n_axes, models = len(evidence.axes), evidence.models
    steady = min(_STEADY_FOR_EACH_FEATURE * n_axes, _STEADY)
    # In the bulk of several features, the error soon comes from where EM starts, not from draws.
    improvable = [
        name
        for name, draws in evidence.simulation.draws.items()
        if n_axes <= 2 or models[name].p_value < _BULK or draws < _ENOUGH_IN_THE_BULK
    ]
    doubted = {name for name in improvable if evidence.joint(name).error > steady}
    highest = max(model.p_value for model in models.values())
    if FIT_LEVEL / 8 < highest < FIT_LEVEL * 2:
        doubted |= {name for name in models if models[name].p_value == highest}
    for lead in (decide(evidence, loss=loss).lead for loss in LOSSES):
        if lead and not lead.is_settled and lead.log_odds_error > _A_TIE:
            doubted |= {lead.first, lead.second}
    streams = evidence.simulation.streams
    # One model under two names stays one model.
    return [name for name in streams if any(streams[name] == streams[each] for each in doubted)]

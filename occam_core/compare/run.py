"""Compare models on a network's features: simulate, weigh the evidence, decide."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import replace

from occam_core.compare.comparison import Comparison, decide
from occam_core.compare.evidence import FeatureEvidence, weigh
from occam_core.compare.losses import LOSSES
from occam_core.compare.observation import Observation, observe
from occam_core.compare.preferences import Shares, feature_weights, model_priors
from occam_core.compare.simulation import Simulation, plan_simulation, simulate
from occam_core.errors import look_up, whole_number
from occam_core.io.convert import GraphLike
from occam_core.models.model import Model
from occam_core.models.size import Nodes, Size
from occam_core.progress import OnProgress, Progress, ignore

DEFAULT_DRAWS = 2000
FEWEST_DRAWS = 50
MOST_DRAWS = 200_000
# Nodes plus edges, over all of one model's draws: what it may take unless it is asked for more.
_BUDGET = 30_000_000
_FEWEST_BY_DEFAULT = 100
_MOST_GROWTH = 8
# The error of a log density that is small enough: less is asked of more features, up to a point.
_STEADY_FOR_EACH_FEATURE = 0.04
_STEADY = 0.15
# Odds that are still in doubt with an error as small as this are a tie.
_A_TIE = 0.04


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
        Graphs to draw from each model at first: by default 2,000, and fewer for a large network.
    seed, executor
        The same seed gives the same numbers on any `concurrent.futures.Executor`.
    max_draws
        Draws are doubled up to this while Monte Carlo error could change the decision. By default
        8 times `draws`, and less for a large network.
    fitted
        The names of models that were fitted to this very network, to be marked as such.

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
    """Simulate and weigh, doubling the draws for as long as the evidence is unsettled."""
    observation = simulation.observation
    affordable = _affordable(observation.n_nodes, observation.n_edges)
    if draws is None:
        draws = default_draws(observation.n_nodes, observation.n_edges)
        draws = min(draws, whole_number(max_draws or draws, "max_draws", FEWEST_DRAWS))
    draws = whole_number(draws, "draws", FEWEST_DRAWS, MOST_DRAWS)
    if max_draws is None:
        max_draws = max(draws, min(_MOST_GROWTH * draws, affordable, MOST_DRAWS))
    max_draws = whole_number(max_draws, "max_draws", draws, MOST_DRAWS)

    # Where the wait is long, a quarter of the draws gives a first answer to look at.
    is_long = draws >= affordable / _MOST_GROWTH and draws >= 4 * FEWEST_DRAWS
    target = draws // 4 if is_long else draws
    while True:
        simulation = simulate(simulation, target, executor, progress=progress)
        evidence = weigh(simulation, progress=progress)
        if target >= draws and (2 * target > max_draws or _is_settled(evidence)):
            return evidence
        progress(Progress(0, 1, "Adding draws", evidence))
        target = draws if target < draws else 2 * target


def default_draws(n_nodes: Nodes, n_edges: int | None) -> int:
    """The draws a model that are taken at first: 2,000, falling to 100 as the network grows."""
    return max(min(DEFAULT_DRAWS, _affordable(n_nodes, n_edges) // 50 * 50), _FEWEST_BY_DEFAULT)


def _affordable(n_nodes: Nodes, n_edges: int | None) -> int:
    total = Size.of(n_nodes).n_nodes
    return _BUDGET // (total + (5 * total if n_edges is None else n_edges))


def _is_settled(evidence: FeatureEvidence) -> bool:
    """Whether the densities are steady, and the winner is beyond error under each loss.

    The caller's own weights and priors play no part, so that changing them changes no draw.
    """
    steady = min(_STEADY_FOR_EACH_FEATURE * len(evidence.axes), _STEADY)
    if any(model.joint.error > steady for model in evidence.models.values()):
        return False
    leads = (decide(evidence, loss=loss).lead for loss in LOSSES)
    return all(lead is None or lead.is_settled or lead.log_odds_error < _A_TIE for lead in leads)

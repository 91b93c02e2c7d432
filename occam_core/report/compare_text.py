"""A comparison as a paragraph for a paper."""

import math
from collections.abc import Iterator
from importlib.metadata import version

from occam_core.checks.recovery import Recovery
from occam_core.checks.sensitivity import Sensitivity
from occam_core.compare.comparison import Comparison
from occam_core.compare.density import share_wrong
from occam_core.compare.evidence import FIT_LEVEL
from occam_core.compare.losses import LOSSES
from occam_core.compare.simulation import Simulation
from occam_core.compare.verdict import feature_words, with_error
from occam_core.models.concordance import Concordance
from occam_core.models.prior import Prior
from occam_core.models.size import Size
from occam_core.report.compare_tables import observed_text
from occam_core.results import format_probability, join_words


def methods_paragraph(
    comparison: Comparison, sensitivity: Sensitivity, recovery: Recovery | None
) -> str:
    """What was done and what was found, in the first person plural."""
    sentences = [*_design(comparison), *_findings(comparison)]
    if comparison.lead:
        sentences += sensitivity.sentences[:2]
    if recovery:
        sentences.append(
            f"The features alone named the right model for {recovery.accuracy:.0%} of "
            f"{recovery.held_out * len(recovery.models):,} held-out simulated networks."
        )
    sentences.append(
        "These Bayes factors concern the chosen features only, and are not those of the whole "
        "graph (Robert et al., 2011)."
    )
    if notes := comparison.evidence.simulation.observation.notes:
        sentences += ["The data were prepared as follows.", *notes]
    return " ".join(sentences)


def describe_model(simulation: Simulation, name: str) -> str:
    """A candidate's family and priors, in words."""
    model, n_nodes = simulation.models[name], simulation.observation.n_nodes
    unused = ("mean_degree", "density") if simulation.match_edges else ()
    base = model.base if isinstance(model, Concordance) else model
    described = base.parameters(n_nodes)
    priors = [
        f"{described[parameter].label.lower()} {'uniform on ' * _is_uniform(prior)}{prior}"
        for parameter, prior in model.priors(n_nodes).items()
        if parameter not in unused
    ]
    fitted = ["fitted to this same network"] if name in simulation.fitted else []
    tilt = [f"tilted as {model!r}"] if base is not model else []
    return "; ".join([base.label, *priors, *tilt, *fitted])


def _is_uniform(prior: Prior) -> bool:
    return prior.is_interval and prior.name != "fixed"


def _design(comparison: Comparison) -> Iterator[str]:
    simulation = comparison.evidence.simulation
    observation, counts = simulation.observation, sorted(set(simulation.draws.values()))
    edges = "" if observation.n_edges is None else f" and {observation.n_edges:,} edges"
    mode = "two-mode " if observation.two_mode else ""
    models = join_words(
        f"{name} ({describe_model(simulation, name)})" for name in simulation.models
    )
    yield (
        f"Using Occam {version('occam')}, we compared random-graph models on the features of a "
        f"{mode}network of {Size.of(observation.n_nodes)}{edges}. The candidates were {models}."
    )
    values = join_words(
        f"{feature_words([name])} ({observed_text(observation, name)})"
        for name in observation.features
    )
    draws = " to ".join(f"{count:,}" for count in dict.fromkeys([counts[0], counts[-1]]))
    matched = (
        "with exactly the observed number of edges" if simulation.match_edges else "of this size"
    )
    yield (
        f"The features were {values}. We drew {draws} networks {matched} from each model's prior "
        f"predictive distribution (seed {simulation.seed}), and estimated the joint density of the "
        f"features by Gaussian mixtures, giving {share_wrong(len(comparison.evidence.axes)):.0%} "
        "of the mass to a Student-t kernel to allow for misspecification."
    )
    weights = join_words(f"{weight:.2g}" for weight in comparison.weights.values())
    priors = "equal prior probabilities"
    if len(set(comparison.priors.values())) > 1:
        listed = join_words(f"{p:.2g} for {name}" for name, p in comparison.priors.items())
        priors = f"prior probabilities of {listed}"
    yield (
        f"A model's score was its posterior probability, from {priors}, divided by the weighted "
        f"geometric mean of its expected {LOSSES[comparison.loss].label.lower()} losses on the "
        f"features (weights {weights}, in the order above). We rejected a model if fewer than "
        f"{FIT_LEVEL:.0%} of its own networks were as unusual as the observed one."
    )


def _findings(comparison: Comparison) -> Iterator[str]:
    best, *others = comparison.models
    if comparison.none_fits:
        yield (
            "Every model was rejected, so the densities gave way to a wider kernel, and the scores "
            "say only which model came nearest."
        )
    elif rejected := [row.name for row in comparison.models if not row.fits]:
        yield f"This rejected {join_words(rejected)}."
    else:
        yield "No model was rejected."
    pairs = [comparison.pair(best.name, row.name) for row in others]
    if pairs:
        factors = join_words(
            f"{with_error(pair.log_bayes_factor, pair.log_bayes_factor_error)} over {pair.second}"
            for pair in pairs
        )
        yield (
            f"{best.name} had the highest score ({format_probability(best.score)}), with a feature "
            f"Bayes factor of {factors}, where ± is the Monte Carlo standard error."
        )
        if math.isfinite(pairs[0].log_odds) and not pairs[0].is_settled:
            yield f"Its lead over {pairs[0].second} was within that error."
    outside = [row.name for row in comparison.models if row.kind == "outside"]
    if outside and not comparison.none_fits:
        yield (
            f"The network lay outside the draws of {join_words(outside)}, so factors involving "
            f"{'them' if len(outside) > 1 else 'it'} measure nearness rather than frequency."
        )
    positions = comparison.evidence.models[best.name].positions
    if not best.fits and (failing := [name for name, place in positions.items() if place.fails]):
        yield f"{best.name} did not reproduce {feature_words(failing)}."

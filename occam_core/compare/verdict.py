"""A comparison in plain sentences."""

import math
from collections.abc import Iterable, Iterator, Sequence

from occam_core.compare.decision import ModelScore, Pair
from occam_core.compare.evidence import FeatureEvidence
from occam_core.features.table import FEATURES
from occam_core.results import format_factor, join_words

ABOUT_FEATURES_ONLY = (
    "Feature Bayes factors are about the chosen features only. They are not the whole-graph Bayes "
    "factors of the evidence."
)
_WORTH_A_MENTION = math.log(3)


def sentence(evidence: FeatureEvidence, ranking: Sequence[ModelScore], lead: Pair | None) -> str:
    """The answer."""
    models = evidence.simulation.models
    best = models[ranking[0].name].glossed(ranking[0].name)
    if lead is None:
        outcome = "does not reproduce" if evidence.none_fits else "reproduces"
        return f"{best} {outcome} these features of your network. Add a model to compare it with."
    second = models[lead.second].glossed(lead.second)
    if evidence.none_fits:
        is_clear = lead.is_settled and lead.log_odds >= _WORTH_A_MENTION
        margin = "" if is_clear else f", with {second} close behind"
        return f"None of these models reproduces your network. {best} comes nearest{margin}."
    if math.isinf(lead.log_odds):
        return f"{best} is chosen, as the only model with a prior probability above 0."
    if not evidence.axes:
        return "These features are the same under every model, so they cannot tell them apart."
    if not lead.is_settled:
        return f"{best} and {second} reproduce these features equally well: too close to call."
    odds = f"{format_factor(lead.log_odds)} to 1 over {second}"
    if not ranking[0].fits:
        return f"{best} scores highest, by {odds}, though it does not reproduce your network."
    if lead.log_odds < _WORTH_A_MENTION:
        return f"{best} reproduces these features best, but only by {odds}."
    return f"{best} reproduces these features of your network best, by {odds}."


def notes(
    evidence: FeatureEvidence, ranking: Sequence[ModelScore], lead: Pair | None
) -> Iterator[str]:
    """What a reader must know before quoting the answer."""
    simulation, best = evidence.simulation, ranking[0]
    if not best.fits:
        yield _misfit(evidence, best.name)
    if evidence.none_fits and lead:
        yield "The scores say which model is nearest, not which is true."
        likeliest = max(ranking, key=lambda row: row.probability)
        if likeliest is not best:
            yield (
                f"Without the losses, which count against a broad prior, {likeliest.name} would "
                "be nearest."
            )
    elif lead:
        if not best.fits:
            fitting = join_words(row.name for row in ranking if row.fits)
            yield f"It is typical enough of {fitting}; the losses or prior odds outweigh that."
        elif ranking[1].kind == "outside":
            yield (
                f"Your network lies outside the draws of {lead.second}, so the size of the odds "
                "measures nearness, not frequency."
            )
        if evidence.axes and not lead.is_settled and math.isfinite(lead.log_odds):
            yield (
                "Their gap is within Monte Carlo error. More draws, or other features, may "
                "separate them."
            )
    for name, sources in evidence.redundant.items():
        if sources:
            yield f"{FEATURES[name].label} repeats {feature_words(sources)}, so it counts once."
        else:
            yield f"{FEATURES[name].label} is the same in every simulated network: no help."
    if simulation.fitted:
        yield (
            f"Fitted to this very network: {join_words(simulation.fitted)}. That uses the data "
            "twice, and flatters the score."
        )
    for name, reason in simulation.skipped.items():
        yield f"{name} was skipped. {reason}"
    yield from simulation.observation.notes


def way(pair: Pair) -> str:
    """The arithmetic of the decision between two models."""
    return (
        f"{pair.first} over {pair.second}: prior odds {with_error(pair.log_prior_odds)} × "
        f"feature Bayes factor {with_error(pair.log_bayes_factor, pair.log_bayes_factor_error)} ÷ "
        f"loss ratio {with_error(pair.log_loss_ratio, pair.log_loss_ratio_error)} = "
        f"odds of {with_error(pair.log_odds, pair.log_odds_error)}."
    )


def arithmetic_rule(pair: Pair) -> str:
    """What the published rule, an arithmetic mean of loss ratios, makes of two models."""
    ours = pair.first if pair.log_odds >= 0 else pair.second
    outcome = "The two directions disagree, so that rule makes no choice"
    if pair.arithmetic_choice:
        outcome = f"Both directions choose {pair.arithmetic_choice}"
    return (
        "The published rule chooses a model when the arithmetic mean of its loss ratios is below "
        f"its posterior odds. For {pair.first} over {pair.second} that mean is "
        f"{with_error(math.log(pair.arithmetic_loss_ratio))}, against posterior odds of "
        f"{with_error(pair.log_prior_odds + pair.log_bayes_factor)}; the other way round it is "
        f"{with_error(math.log(pair.arithmetic_reversed))}, against "
        f"{with_error(-pair.log_prior_odds - pair.log_bayes_factor)}. {outcome}. Occam's geometric "
        f"mean is {with_error(pair.log_loss_ratio)}, gives one answer in both directions, and "
        f"chooses {ours}."
    )


def with_error(log_factor: float, error: float = 0.0) -> str:
    """A factor and its standard error: "340 (± 8%)"."""
    if not math.isfinite(log_factor):
        return "undefined" if math.isnan(log_factor) else "∞" if log_factor > 0 else "0"
    return format_factor(log_factor) + (f" ({relative_error(error)})" if error else "")


def relative_error(error: float) -> str:
    """The standard error of a log, as what it does to the factor."""
    return f"± {max(error, 0.01):.0%}" if error < 0.3 else f"×/÷ {format_factor(error)}"


def feature_words(features: Iterable[str]) -> str:
    """Features' labels, as they read within a sentence."""
    labels = [FEATURES[name].label for name in features]
    return join_words(label[0].lower() + label[1:] for label in labels)


def _misfit(evidence: FeatureEvidence, name: str) -> str:
    failing = {f: place for f, place in evidence.models[name].positions.items() if place.fails}
    if not failing:
        return f"{name} reaches each feature alone, but almost never this combination of them."
    sides = {
        "above": [feature for feature, place in failing.items() if place.below > place.above],
        "below": [feature for feature, place in failing.items() if place.below <= place.above],
    }
    clauses = [
        f"{side} 99% of its draws in {feature_words(features)}"
        for side, features in sides.items()
        if features
    ]
    return f"Where {name} fails: your network is {', and '.join(clauses)}."

"""The Priors page as a report, a methods paragraph and a script."""

from __future__ import annotations

from typing import TYPE_CHECKING

from occam_core.charts.histograms import histograms
from occam_core.charts.priors import columns_for, feature_panels, pair_figure
from occam_core.charts.theme import model_colours
from occam_core.elicit.candidates import Candidate
from occam_core.elicit.fit import CHECK_DRAWS
from occam_core.elicit.fitted import (
    TOLERANCE,
    PriorFit,
    PriorFits,
    caveats,
    prior_in_words,
)
from occam_core.elicit.sliders import loosened
from occam_core.elicit.weigh import RangeEvidence
from occam_core.models.concordance import Concordance
from occam_core.models.graphon import Graphon
from occam_core.models.size import Size
from occam_core.models.table import MODELS
from occam_core.report import references
from occam_core.report.document import Report
from occam_core.report.priors_tables import factor_table, fit_table, probability_table
from occam_core.results import join_words

if TYPE_CHECKING:
    from occam_core.io.network import Network
    from occam_core.report.priors import PriorsQuestion


def priors_report(
    asked: PriorsQuestion, network: Network | None, result: RangeEvidence, found: PriorFits | None
) -> Report:
    """`found` is the fit to the question's ranges, if any candidate stands where it left them."""
    fits = asked.standing(found)
    colours = model_colours(asked.models())
    panels = list(feature_panels(result, observed=dict(asked.observed)).values())
    figures = {
        "What each prior expects; the ranges are shaded": histograms(
            panels, colours=colours, columns=columns_for(len(panels))
        )
    }
    tables = {}
    if len(asked.ranges) > 1:
        x, y = (item.feature for item in asked.ranges[:2])
        figures["Two of the features together"] = pair_figure(result, x, y, colours)
    if fits:
        tables["Mass asked for, and reached on fresh draws (95% intervals)"] = fit_table(fits)
    if asked.ranges:
        tables["The probability of each range (95% intervals)"] = probability_table(result)
    if asked.ranges and result.pairs:
        tables["Range Bayes factors (95% intervals)"] = factor_table(result)
    is_used = network is not None and network.graph.digest in {
        asked.ranges_from,
        *(candidate.fitted_to for candidate in asked.candidates),
    }
    return Report(
        title="Priors",
        verdict=headline(asked, result, found),
        notes=(
            *(f.verdict for f in fits if not f.feasible),
            *caveats(fits),
            *result.notes,
            *asked.notes(network),
        ),
        network=network if is_used else None,
        figures=figures,
        tables=tables,
        settings={
            "Size": str(Size.of(asked.n_nodes)),
            **{f"Prior {name}": _described(result, name) for name in result.draws},
            "Draws of each prior": f"{asked.draws:,}",
            "Seed": str(asked.seed),
        },
        methods=_methods(asked, result, fits),
        references=(references.CLOPPER_PEARSON, *([references.EVOLUTION] if fits else [])),
        script=_script(asked, network, fits),
    )


def headline(asked: PriorsQuestion, result: RangeEvidence, found: PriorFits | None) -> str:
    """The fit's verdict while every prior stands where it left them; otherwise the ranges' own."""
    standing = {fit.name for fit in asked.standing(found)}
    is_whole = found and standing >= (asked.families().keys() - found.skipped) | found.fits.keys()
    return found.verdict if found and is_whole else result.verdict


def _script(asked: PriorsQuestion, network: Network | None, fits: list[PriorFit]) -> str:
    """Python that defines the priors and prints the page's numbers."""
    ranges = {item.feature: (item.low, item.high) for item in asked.ranges}
    lines = [
        "from occam_core import *",
        "",
        f"ranges = {ranges!r}",
        "priors = {",
        *(f"    {item.name!r}: {_as_python(item, network)}," for item in asked.candidates),
        "}",
        "result = weigh_ranges(",
        f"    ranges, priors, n_nodes={asked.n_nodes!r}, features={list(asked.features)!r},",
        f"    draws={asked.draws}, seed={asked.seed},",
        ")",
        "print(result)",
    ]
    if fits:
        masses = {item.feature: item.mass for item in asked.ranges}
        lines += [
            "",
            "# The fit that found them.",
            "families = {",
            *(f"    {fit.name!r}: {_family(fit)}," for fit in fits),
            "}",
            f"mass = {masses!r}",
            f"fits = fit_priors(families, ranges, {asked.n_nodes!r}, mass, seed={asked.seed})",
            "print(fits)",
        ]
    return "\n".join(lines) + "\n"


def _as_python(candidate: Candidate, network: Network | None) -> str:
    """A graphon written out is as long as its network, so it is made again where it can be."""
    is_own = network is not None and candidate.fitted_to == network.graph.digest
    if network and is_own and isinstance(candidate.model, Graphon):
        return f"empirical_graphon({network.source})"
    return repr(candidate.model)


def _family(fit: PriorFit) -> str:
    """The shortest Python that starts the same fit."""
    family = type(fit.family)
    is_plain = family in MODELS.values() and fit.family in (
        family(),
        loosened(family(), fit.n_nodes),
    )
    return family.__name__ if is_plain else repr(fit.family)


def _described(result: RangeEvidence, name: str) -> str:
    model = result.draws[name].model
    return f"{model.label}; {prior_in_words(model, result.n_nodes)}"


def _methods(asked: PriorsQuestion, result: RangeEvidence, fits: list[PriorFit]) -> str:
    priors = join_words(f"{name} ({_described(result, name)})" for name in result.draws)
    sentences = [
        f"We examined priors over networks of {Size.of(asked.n_nodes)} with Occam: {priors}. A "
        "parameter given as an interval was uniform on it, and independent of the others.",
        f"From each prior we drew {asked.draws:,} networks (seed {asked.seed}).",
    ]
    if asked.ranges:
        stated = join_words(f"{item} with probability {item.mass:g}" for item in asked.ranges)
        sentences += [
            f"We expected such networks to have {stated}.",
            "The probability of a range was the share of draws inside it, with an exact 95% "
            "interval (Clopper and Pearson, 1934), and a Bayes factor was the ratio of two such "
            "probabilities; where no draw fell inside, we report a bound. These factors concern "
            "the ranges alone, not a whole network.",
        ]
    if any(isinstance(draws.model, Concordance) for draws in result.draws.values()):
        sentences.append(
            "A tilted prior is its base model times exp(λ Σ wᵢ fᵢ), where each fᵢ falls as a "
            "network departs from what was expected."
        )
    if asked.ranges_from:
        sentences.append("The ranges were set around the values of an observed network.")
    if fits:
        able = [fit.name for fit in fits if fit.feasible]
        unable = [fit.name for fit in fits if not fit.feasible]
        sentences.append(
            f"For {join_words(fit.name for fit in fits)} we sought the intervals of greatest "
            "entropy that gave each range its probability, by differential evolution (Storn and "
            f"Price, 1997) on reweighted draws, and checked them on {CHECK_DRAWS:,} fresh draws."
        )
        if able:
            sentences.append(f"{join_words(able)} met every range, to within {TOLERANCE:g}.")
        if unable:
            sentences.append(f"{join_words(unable)} could not meet them all; we give the nearest.")
    return " ".join(sentences)

"""The tables of the Priors page and its report."""

from collections.abc import Iterable

import pandas as pd

from occam_core.elicit.drivers import Driver
from occam_core.elicit.fitted import PriorFit
from occam_core.elicit.weigh import ALL_AT_ONCE, RangeEvidence
from occam_core.features.table import FEATURES


def probability_table(result: RangeEvidence) -> pd.DataFrame:
    """Each prior's probability of each range, with its 95% interval."""
    rows = [
        [name, *(str(result.probability(name, feature)) for feature in result.subjects.values())]
        for name in result.draws
    ]
    return pd.DataFrame(rows, columns=["Prior", *map(_capital, result.subjects)])


def factor_table(result: RangeEvidence) -> pd.DataFrame:
    """The Bayes factor of each range between each two priors, with its 95% interval."""
    rows = []
    for first, second in result.pairs:
        factors = [result.factor(first, second, feature) for feature in result.subjects.values()]
        cells = [f"{f}" if f.kind == "unknown" else f"{f} for {f.favoured}" for f in factors]
        rows.append([f"{first} against {second}", *cells])
    return pd.DataFrame(rows, columns=["Priors", *map(_capital, result.subjects)])


def fit_table(fits: Iterable[PriorFit]) -> pd.DataFrame:
    """The mass asked for against the mass reached on fresh draws, a row for each fitted prior."""
    fits = list(fits)
    ranges = fits[0].ranges
    asked = {_capital(str(item)): f"{100 * item.mass:g}%" for item in ranges}
    rows = [{"Prior": "You asked for", "Meets them": "", **asked}]
    for fit in fits:
        row = {"Prior": fit.name, "Meets them": "yes" if fit.feasible else "no"}
        row |= {_capital(str(item)): str(fit.shares[item.feature]) for item in ranges}
        row |= {_capital(ALL_AT_ONCE): fit.joint.headline} if len(ranges) > 1 else {}
        rows.append(row | {"Breadth kept": f"{100 * fit.breadth:.3g}%"})
    return pd.DataFrame(rows)


def driver_table(found: Iterable[Driver]) -> pd.DataFrame:
    """Each parameter's share of each feature's variation."""
    rows = [[d.label, FEATURES[d.feature].label, d.share, d.error, d.trend] for d in found]
    columns = ["Parameter", "Feature", "Share of variation", "Standard error", "Rank correlation"]
    return pd.DataFrame(rows, columns=columns)


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]

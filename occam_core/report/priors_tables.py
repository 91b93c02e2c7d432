"""The tables of the Priors page and its report."""

import pandas as pd

from occam_core.elicit.weigh import RangeEvidence


def probability_table(result: RangeEvidence) -> pd.DataFrame:
    """Each prior's probability of each range, with its 95% interval."""
    rows = [
        [name, *(str(result.probability(name, feature)) for feature in result.subjects.values())]
        for name in result.draws
    ]
    return pd.DataFrame(rows, columns=["Prior", *_headings(result)])


def factor_table(result: RangeEvidence) -> pd.DataFrame:
    """The Bayes factor of each range between each two priors, with its 95% interval."""
    rows = []
    for first, second in result.pairs:
        factors = [result.factor(first, second, feature) for feature in result.subjects.values()]
        cells = [f"{f}" if f.kind == "unknown" else f"{f} for {f.favoured}" for f in factors]
        rows.append([f"{first} against {second}", *cells])
    return pd.DataFrame(rows, columns=["Priors", *_headings(result)])


def _headings(result: RangeEvidence) -> list[str]:
    return [subject[0].upper() + subject[1:] for subject in result.subjects]

"""The Evidence page's results as tables, for the page, its downloads and the report."""

import math

import pandas as pd

from occam_core.evidence.result import Scores


def ranking_table(scores: Scores) -> pd.DataFrame:
    """Each explanation, with its models beneath it. A blank model is the explanation's own row."""
    records = []
    for explanation in scores.explanations:
        for model in (None, *explanation.models):
            row = model or explanation
            records.append(
                {
                    "Explanation": explanation.name,
                    "Model": model.name if model else "",
                    "Blocks": model.n_blocks if model else None,
                    "Log evidence": row.log_evidence,
                    "Standard error": row.error,
                    "Kind": row.kind.replace("_", " "),
                    "log10 Bayes factor over ER": row.log_bayes_factor / math.log(10),
                    "Probability": None if model else row.probability,
                }
            )
    return pd.DataFrame(records).astype({"Blocks": "Int64"})

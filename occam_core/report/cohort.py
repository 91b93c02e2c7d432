"""The Cohort page's question, its tables and its report."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from occam_core.checks.tally import QUARTILES, Cohort
from occam_core.evidence.explain import TOPICS
from occam_core.evidence.table import PAPER_FAMILIES
from occam_core.report.document import Report
from occam_core.report.references import OCCAM_FACTOR

if TYPE_CHECKING:
    import pandas as pd

_MOST_LEVELS = 10


@dataclass(frozen=True)
class CohortQuestion:
    """What to ask of every network. `paper_view` keeps to the first paper's three families."""

    method: str = "evidence"
    groups: tuple[str, ...] = ()
    paper_view: bool = False
    infer_blocks: bool = False
    seed: int = 0

    def options(self) -> dict[str, Any]:
        """The keyword arguments of `score_cohort` that ask this question."""
        if self.method != "evidence":
            return {"method": self.method, "seed": self.seed}
        families = {"families": list(PAPER_FAMILIES)} if self.paper_view else {}
        infer_blocks = self.infer_blocks or not self.groups
        return {
            "groups": list(self.groups),
            **families,
            "infer_blocks": infer_blocks,
            "seed": self.seed,
        }


def network_table(cohort: Cohort) -> pd.DataFrame:
    """A row for each network: its winner, its subject, and every model's log evidence."""
    import pandas as pd

    rows = []
    for row in cohort.networks:
        cells: dict[str, Any] = {
            "Network": row.name,
            "Winner": row.winner,
            "Too close to call": None if row.error else row.is_close,
            "Problem": row.error,
            "Nodes": row.n_nodes,
            "Edges": row.n_edges,
        }
        cells |= {f"Subject's {column}": value for column, value in row.subject.items()}
        for each in (*row.explanations, *row.models):
            cells[f"{each.name}: log evidence"] = each.log_evidence
            cells[f"{each.name}: error"] = each.error
            cells[f"{each.name}: kind"] = each.kind
        rows.append(cells | {"Verdict": row.verdict, "Notes": " ".join(row.notes)})
    table = pd.DataFrame(rows).astype({"Nodes": "Int64", "Edges": "Int64"})
    return table if table["Problem"].notna().any() else table.drop(columns="Problem")


def summary_table(cohort: Cohort, *, folded: bool = True) -> pd.DataFrame:
    """The five-number summary of the log evidences."""
    import pandas as pd

    return pd.DataFrame(
        {
            "Explanation" if folded else "Model": name,
            **{each.replace("_", " ").capitalize(): round(five[each], 2) for each in QUARTILES},
            "Largest error": round(five["largest_error"], 2),
            "Lower bounds": five["is_lower_bound"],
        }
        for name, five in cohort.five_numbers(folded=folded).items()
    )


def references_for(cohort: Cohort) -> list[str]:
    """What the Bayes factors can be taken against, the plainest first."""
    plainest = (TOPICS["none"][0], "ER")
    return sorted(cohort.explanations, key=lambda name: (name not in plainest, name))


def split_columns(cohort: Cohort) -> list[str]:
    """The subjects' columns that have few enough values to colour by."""
    return [
        column
        for column in cohort.subject_columns
        if 1 < len({row.subject[column] for row in cohort.networks}) <= _MOST_LEVELS
    ]


def cohort_report(
    cohort: Cohort,
    paths: Sequence[str] | None,
    options: Mapping[str, Any],
    reference: str | None = None,
    split_by: str | None = None,
) -> Report:
    """`paths` (None for the example) and `options` are what `score_cohort` was given."""
    from occam_core.charts.cohort import factors_figure, wins_figure

    reference = reference or references_for(cohort)[0]
    arguments = "example_cohort()" if paths is None else repr(list(paths))
    arguments += "".join(
        f", {name}={value!r}" for name, value in options.items() if value is not None
    )
    imports = "example_cohort, score_cohort" if paths is None else "score_cohort"
    brief = network_table(cohort).filter(regex="^(?!.*: (log evidence|error|kind)$)")
    return Report(
        title=f"A cohort of {len(cohort.networks):,} networks",
        verdict=cohort.verdict,
        notes=cohort.notes,
        network=None,
        figures={
            "How often each explanation wins.": wins_figure(cohort),
            "Each network's Bayes factors; a triangle marks a bound.": factors_figure(
                cohort, reference, split_by
            ),
        },
        tables={
            "Five-number summary of the log evidences.": summary_table(cohort),
            "The networks.": brief,
        },
        settings={name: str(value) for name, value in options.items() if value is not None},
        methods=_methods(cohort),
        references=(OCCAM_FACTOR,) if cohort.method == "evidence" else (),
        script=f"from occam_core import {imports}\n\nprint(score_cohort({arguments}))\n",
    )


def _methods(cohort: Cohort) -> str:
    models = ", ".join(cohort.five_numbers(folded=False))
    opening = f"Each of {len(cohort.scored):,} networks was analysed alone, as a simple graph. "
    if cohort.method == "compare":
        return opening + (
            f"Graphs of its size were simulated from each model ({models}), and the models were "
            "ranked by the joint density of the observed features divided by their expected loss. "
            "A network that would be a rarity under every model was counted as fitting none."
        )
    return opening + (
        f"We computed its marginal likelihood under each model ({models}), with priors matched to "
        "a uniform prior on the density (Wang, Pisano and Priebe, 2023). The evidence for an "
        "explanation is the mean over its models. The simpler of two explanations was preferred "
        "unless the richer was ahead by a Bayes factor of at least 3. Logarithms are natural."
    )

"""A study's tables and report."""

from __future__ import annotations

from typing import TYPE_CHECKING

from occam_core.report.document import Report
from occam_core.report.references import OCCAM_FACTOR
from occam_core.studies.result import Reproduction
from occam_core.studies.table import STUDIES

if TYPE_CHECKING:
    import pandas as pd


def findings_table(study: Reproduction) -> pd.DataFrame:
    import pandas as pd

    rows = [(each.what, each.ours, each.paper) for each in study.findings]
    return pd.DataFrame(rows, columns=["Figure", "Ours", "The paper"])


def data_table(study: Reproduction) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(study.rows)


def study_report(study: Reproduction, name: str, quick: bool, seed: int) -> Report:
    from occam_core.charts.studies import study_figure

    call = f"reproduce({name!r}, quick={quick}, seed={seed})"
    return Report(
        title=f"{STUDIES[name].question} ({STUDIES[name].source})",
        verdict=study.verdict,
        notes=(),
        network=None,
        figures={
            f"{plot.y or 'Count'} by {plot.x}.": study_figure(study, plot) for plot in study.plots
        },
        tables={
            "Ours beside the paper's, with 95% intervals or ± one standard error.": findings_table(
                study
            )
        },
        settings={"Size": "quick" if quick else "full", "Seed": str(seed)},
        methods=study.recipe,
        references=(OCCAM_FACTOR,),
        script=f"from occam_core import reproduce\n\nprint({call})\n",
    )

"""A result as one HTML file that opens offline."""

from __future__ import annotations

import platform
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

    from occam_core.io.network import Network


@dataclass(frozen=True)
class Report:
    """Everything that a reader needs to judge and repeat a result. All of it is plain text.

    `figures` and `tables` are keyed by their captions; `settings` holds the priors and seeds.
    `script` is Python that reproduces the numbers: quote users' text in it with `repr`.
    """

    title: str
    verdict: str
    notes: tuple[str, ...]
    network: Network | None
    figures: Mapping[str, go.Figure]
    tables: Mapping[str, pd.DataFrame]
    settings: Mapping[str, str]
    methods: str
    references: tuple[str, ...]
    script: str


def combine(title: str, reports: Sequence[Report]) -> Report:
    """Several reports as one, led by the first one's verdict."""
    first, *others = reports
    later = (line for each in others for line in (f"{each.title}: {each.verdict}", *each.notes))
    return Report(
        title=title,
        verdict=first.verdict,
        notes=(*first.notes, *later),
        network=next((each.network for each in reports if each.network), None),
        figures={name: item for each in reports for name, item in each.figures.items()},
        tables={name: item for each in reports for name, item in each.tables.items()},
        settings={
            f"{each.title}: {name}": item
            for each in reports
            for name, item in each.settings.items()
        },
        methods="\n\n".join(each.methods for each in reports),
        references=tuple(sorted({item for each in reports for item in each.references})),
        script="\n\n".join(each.script for each in reports),
    )


def to_html(report: Report) -> str:
    """The report, with plotly.js inside it."""
    import jinja2
    from plotly.offline import get_plotlyjs

    source = Path(__file__).with_name("document.html").read_text(encoding="utf-8")
    versions = {name: version(name) for name in ("occam", "numpy", "scipy", "numba")}
    config = {"displaylogo": False, "modeBarButtons": [["toImage", "resetScale2d"]]}
    config |= {"toImageButtonOptions": {"format": "svg"}}
    return jinja2.Template(source, autoescape=True).render(
        report=report,
        figures={
            caption: figure.to_html(config=config, include_plotlyjs=False, full_html=False)
            for caption, figure in report.figures.items()
        },
        tables={
            caption: table.to_html(index=False, border=0, na_rep="–", float_format=_number)
            for caption, table in report.tables.items()
        },
        versions={**versions, "Python": platform.python_version()},
        plotly=get_plotlyjs(),
    )


def _number(value: float) -> str:
    return f"{value:,.2f}" if abs(value) >= 10 else f"{value:.3g}"

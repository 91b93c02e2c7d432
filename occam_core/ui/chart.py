"""Show a figure. Redrawing in place paints in half the time that `st.plotly_chart` takes."""

import re
from collections.abc import Callable

import plotly.graph_objects as go
import streamlit as st

from occam_core.ui.component import component
from occam_core.ui.server import plotly_address

_HTML = """<div class="occam-chart"><div class="occam-plot"></div>
<div class="occam-downloads"><button>SVG</button><button>PNG</button></div></div>"""


def preload_plotly() -> None:
    """Have the browser load plotly.js while the server is still computing the first chart."""
    with st.container(key="occam-idle-plotly"):
        component("chart", _HTML)(key="plotly", data={"plotly": plotly_address()})


def show_chart(
    figure: go.Figure, key: str, *, on_select: Callable[[str, float, float], None] | None = None
) -> None:
    """Draw `figure`, with SVG and PNG downloads named after `key`.

    With `on_select`, dragging across a panel calls it, before the page reruns, with that panel's
    x axis ("x", "x2", …) and the two ends of the range.
    """
    name = re.sub(r"[\W_]+", "-", key)

    def selected() -> None:
        dragged = st.session_state[f"chart-{name}"].get("range")
        if on_select and dragged:
            on_select(dragged["axis"], dragged["low"], dragged["high"])

    component("chart", _HTML)(
        key=f"chart-{name}",
        data={
            "figure": figure.to_json(),
            "height": figure.layout.height or 360,
            "name": name,
            "plotly": plotly_address(),
            "selectable": on_select is not None,
        },
        on_range_change=selected,
    )

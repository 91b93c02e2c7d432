"""Take a page's result away: a report, a methods paragraph, a script."""

from collections.abc import Callable

import streamlit as st

from occam_core.report.document import Report, to_html


def export_menu(make_report: Callable[[], Report]) -> None:
    """A button that opens the exports. Call it once the page's result is complete."""
    menu = st.popover("Report", icon=":material/description:", key="export", on_change="rerun")
    if not menu.open:
        return
    report = make_report()
    with menu, st.container(width=620):
        st.download_button(
            "Download the report",
            lambda: to_html(report),
            file_name="occam-report.html",
            mime="text/html",
            on_click="ignore",
            type="primary",
            help="One HTML file that opens offline, with the figures, tables and methods.",
        )
        methods, script = st.tabs(["Methods paragraph", "Copy as Python"])
        methods.code("\n\n".join([report.methods, *report.references]), None, wrap_lines=True)
        script.code(report.script, wrap_lines=True)

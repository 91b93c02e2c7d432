"""Show a table, with its download."""

import re
from typing import Any

import pandas as pd
import streamlit as st

from occam_core.report.spreadsheet import to_csv


def show_table(table: pd.DataFrame, key: str, **options: Any) -> None:
    """Show `table` without its index; `options` go to `st.dataframe`."""
    with st.container(gap=None, horizontal_alignment="right"):
        st.dataframe(table, **{"hide_index": True, "placeholder": "–", **options})
        download_table(table, key)


def download_table(table: pd.DataFrame, key: str, label: str = "CSV") -> None:
    """A button that saves `table` as a CSV named after `key`."""
    st.download_button(
        label,
        lambda: to_csv(table),
        file_name=re.sub(r"[\W_]+", "-", key) + ".csv",
        mime="text/csv",
        key=f"csv-{key}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )

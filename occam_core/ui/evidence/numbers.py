"""A table whose numbers are rounded on the page, and exact in its download."""

import pandas as pd
import streamlit as st

from occam_core.ui.table import show_table


def show_numbers(table: pd.DataFrame, key: str, number_format: str) -> None:
    columns = table.select_dtypes(float).columns
    config = {name: st.column_config.NumberColumn(format=number_format) for name in columns}
    show_table(table, key, column_config=config)

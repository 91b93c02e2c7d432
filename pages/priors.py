"""Priors: I know what networks in my field look like. Which model and prior say that?"""

import streamlit as st

from occam_core.report.priors_tables import factor_table, probability_table
from occam_core.ui.priors.editing import asked
from occam_core.ui.priors.overview import show_histograms, simulate
from occam_core.ui.priors.ranges import feature_menu, range_card
from occam_core.ui.priors.sidebar import priors_sidebar
from occam_core.ui.table import show_table
from occam_core.ui.text import note, verdict

priors_sidebar()
result = simulate().value
with st.container():
    if result:
        verdict(result.verdict, result.notes)
feature_menu()
with st.container():
    if result:
        show_histograms(result)
for index, feature in enumerate(asked().features):
    if index % 2 == 0:
        columns = st.columns(2, gap="large")
    with columns[index % 2]:
        range_card(feature)
if result and result.ranges:
    note("The probability of each range, with a 95% interval")
    show_table(probability_table(result), "range-probabilities")
    note("Bayes factors: how many times likelier one prior makes the range than the other")
    show_table(factor_table(result), "range-bayes-factors")

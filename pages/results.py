import streamlit as st

from pages.common import show
from pages.common.layout import nothing_yet, open_tab, start_page
from pages.common.results.tabs import search_again, tabs_for
from pages.common.results.take_away import downloads, refit_button
from pages.common.text import literal
from pages.common.tune.runs import is_current

workspace = start_page("Results", "Can I trust this model?")
result = workspace.result
if workspace.job("tune"):
    nothing_yet("A run is under way.", "Tune", "Watch it")
if result is None:
    nothing_yet("There is no result yet.", "Tune" if workspace.table else "Data", "Tune a model first")
if not is_current(result, workspace):
    change = "The data or settings have changed since." if workspace.table else "Its file is not loaded."
    st.info(literal(f"This is an earlier run, on {result.source.name}. {change}"), icon=":material/history:")

show.verdict(result.diagnosis)
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    downloads(result)
    st.space("stretch")
    search_again(result, workspace)
    refit_button(result, workspace)
tabs = tabs_for(result)
with open_tab(list(tabs), key=f"results-tab-{len(tabs)}") as name:
    tabs[name](result)

import streamlit as st

from pages.common import show
from pages.common.layout import nothing_yet, start_page, tabbed
from pages.common.live import follow
from pages.common.results.actions import REFIT, downloads, refit_button, search_again
from pages.common.results.tabs import tabs_for
from pages.common.tune.runs import TUNE, current_result

workspace = start_page("Results", "Can I trust this model?")
result = workspace.result
if workspace.job(TUNE):
    nothing_yet("A run is under way.", "Tune", "Watch it")
if result is None:
    nothing_yet("There is no result yet.", "Tune" if workspace.table else "Data", "Tune a model first")

with st.container(gap="xsmall"):
    if not current_result(workspace):
        show.earlier("run", result.source.name, workspace.table is not None)
    show.verdict(result.diagnosis)
    # The downloads wait for a refit, or the model from before it would be taken away by mistake.
    if not follow(workspace, REFIT):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            downloads(result)
            st.space("stretch")
            search_again(result, workspace)
            refit_button(result, workspace)
tabs = tabs_for(result)
tabbed(tabs, f"results-tab-{len(tabs)}", result)

"""What can be done with past runs."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from pages.common import show
from pages.common.classify.state import open_ballot
from pages.common.layout import go_to
from pages.common.predict.model import MODEL_FILE
from pages.common.text import errors_shown, literal
from pages.common.workspace import Workspace, stay_in_workspace
from woakelm.export.history import Entry, History
from woakelm.workflows.overview import Overview, Run
from woakelm.workflows.tables import number, side_by_side
from woakelm.workflows.vote import tables as vote_tables
from woakelm.workflows.vote.result import VoteResult

MOST_COMPARED = 5


@st.fragment
def past_runs(history: History, entries: list[Entry], workspace: Workspace) -> None:
    stay_in_workspace()
    actions = st.container(horizontal=True, gap="xsmall")
    # A tick is a row number, so a list that has changed starts without any.
    ticked = st.dataframe(
        _listing(entries),
        hide_index=True,
        height="auto" if len(entries) <= 7 else 280,
        on_select="rerun",
        key=f"runs-{entries[0].id}-{len(entries)}",
    ).selection.rows
    chosen = [entries[row] for row in ticked]
    with errors_shown(stop=False):
        with actions:
            _use(history, chosen or entries[:1], workspace, is_ticked=bool(chosen))
            _tidy(history, chosen)
        if 2 <= len(chosen) <= MOST_COMPARED:
            _comparison(history, chosen, workspace)
        elif len(chosen) > MOST_COMPARED:
            st.caption(f"Up to {MOST_COMPARED} runs can stand side by side.")


def _use(history: History, chosen: list[Entry], workspace: Workspace, is_ticked: bool) -> None:
    label, is_blocked = "Reopen" if is_ticked else "Reopen the latest", len(chosen) > 1
    reopens = st.button(label, "reopen", type="primary", icon=":material/open_in_new:", disabled=is_blocked)
    predicts = st.button("Predict with it", icon=":material/online_prediction:", disabled=is_blocked)
    if (reopens or predicts) and not is_blocked:
        with st.spinner("Opening the run…"):
            page = _reopen(history.open(chosen[0].id), workspace)
        go_to("Predict" if predicts else page)


def _tidy(history: History, chosen: list[Entry]) -> None:
    with st.popover("Rename", icon=":material/edit:", disabled=len(chosen) != 1):
        if len(chosen) == 1:
            _rename(history, chosen[0])
    if st.button("Delete", icon=":material/delete:", disabled=not chosen):
        _confirm_deletion(history, chosen)


def _listing(entries: list[Entry]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Run": entry.id,
            "Name": entry.name,
            "When": entry.created.astimezone().strftime("%Y-%m-%d %H:%M"),
            "Method": entry.overview.method,
            "Verdict": entry.overview.verdict.replace("_", " "),
            "Score": _score(entry.overview),
            "Size": f"{entry.bytes / 1e6:,.1f} MB",
        }
        for entry in entries
    )


def _score(run: Overview) -> str:
    return f"{run.score_name} {f'{run.score:.1%}' if run.method == 'vote' else number(run.score)}"


def _reopen(run: Run, workspace: Workspace) -> str:
    """Gives the page that shows it."""
    workspace.memory.pop(MODEL_FILE, None)
    if isinstance(run, VoteResult):
        open_ballot(workspace).reopen(run)
        return "Classify"
    workspace.result = run
    if workspace.holds(run.source, run.settings):
        workspace.adopt(replace(run.settings, refit_all=False))
    return "Results"


def _rename(history: History, entry: Entry) -> None:
    with st.form(f"rename-{entry.id}", border=False, width=420):
        name = st.text_input("Name", entry.name, max_chars=200)
        if st.form_submit_button("Save") and name.strip():
            history.rename(entry.id, name.strip())
            st.rerun()


@st.dialog("Delete for good?")
def _confirm_deletion(history: History, entries: list[Entry]) -> None:
    st.markdown("\n".join(f"- {literal(entry.name)}" for entry in entries))
    st.caption("The model goes too. Files that you have downloaded stay.")
    if st.button("Yes, delete", type="primary"):
        for entry in entries:
            history.delete(entry.id)
        st.rerun()


def _comparison(history: History, entries: list[Entry], workspace: Workspace) -> None:
    def column(entry: Entry) -> pd.DataFrame:
        facts = workspace.cached(f"run-{entry.id}", entry.created, lambda: _facts(history.open(entry.id)))
        return facts.set_axis([f"{entry.id}: {entry.name}"], axis=1)

    with st.spinner("Opening the runs…"):
        columns = list(map(column, entries))
    show.table(pd.concat(columns, axis=1).fillna("").reset_index())


def _facts(run: Run) -> pd.DataFrame:
    table = vote_tables.side_by_side({"": run}) if isinstance(run, VoteResult) else side_by_side({"": run})
    return table.set_index("Run").rename(index=lambda name: name.replace(" ", "\N{NO-BREAK SPACE}"))

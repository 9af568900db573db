"""What cleaning did and what the user has chosen, each with a button to undo it."""

from collections.abc import Callable, Iterator
from functools import partial

import streamlit as st

from pages.common.data.desk import add_to, change_cleaning, remove_from
from pages.common.text import literal
from pages.common.workspace import Workspace
from woakelm.data.dataset import Dataset, LogEntry
from woakelm.data.reading.words import counted

MOST_LINES = 7
OWN_CHOICES = {
    "periods": "Leave out {}",
    "row_ranges": "Leave out {}",
    "rules": "Leave out rows where {}",
    "limits": "Limits of {}",
    "no_negatives": "No negatives in {}",
    "derived": "Added input {}",
    "keep_columns": "Use {} after all",
    "keep_sentinels": "Take every value of {} as a reading",
}

Button = tuple[str, Callable[[], None]]


def account(workspace: Workspace, dataset: Dataset | None) -> None:
    if choices := list(_own_choices(workspace)):
        with st.container(border=True, gap="xsmall"):
            st.markdown("**Your choices**")
            for place, (words, remove) in enumerate(choices):
                _line(literal(words), f"choice-{place}", ("Undo", remove))
    with st.container(border=True, gap="xsmall"):
        st.markdown("**What was done**")
        if dataset is None:
            st.caption("This is listed once the message above has been dealt with.")
        elif dataset.log:
            _log(workspace, dataset.log)
        else:
            st.caption("Nothing needed cleaning: no row or column was left out and no value was changed.")


def _log(workspace: Workspace, log: tuple[LogEntry, ...]) -> None:
    pages, lines = -(-len(log) // MOST_LINES), st.container(gap="xsmall")
    start = MOST_LINES * (st.pagination(pages, key="log-page") - 1) if pages > 1 else 0
    with lines:
        for place, entry in enumerate(log[start : start + MOST_LINES], start):
            words = f"{_subject(entry)} :gray[· {literal(entry.reason)}]"
            _line(words, f"undo-{entry.undo}-{place}", _undo(workspace, entry))


def _subject(entry: LogEntry) -> str:
    column = literal(entry.column or "")
    if entry.action == "rows left out":
        return f"{counted(entry.count, 'row')} left out"
    if entry.action == "column left out":
        return f"{column} left out"
    return f"{counted(entry.count, 'value')} of {column} {entry.action}"


def _undo(workspace: Workspace, entry: LogEntry) -> Button | None:
    match entry.undo:
        case "keep_shutdowns":
            return "Keep the rows", partial(change_cleaning, workspace, keep_shutdowns=True)
        case "keep_repeats":
            return "Keep the rows", partial(change_cleaning, workspace, keep_repeats=True)
        case "fill_blanks":
            return "Fill instead", partial(change_cleaning, workspace, blanks="fill")
        case "keep_columns":
            return "Use it", partial(add_to, workspace, entry.undo, entry.column)
        case "keep_sentinels":
            return "Keep the values", partial(add_to, workspace, entry.undo, entry.column)
    return None


def _own_choices(workspace: Workspace) -> Iterator[Button]:
    cleaning = workspace.settings.cleaning
    for field, wording in OWN_CHOICES.items():
        for item in getattr(cleaning, field):
            yield wording.format(item), partial(remove_from, workspace, field, item)
    if cleaning.keep_shutdowns:
        yield "Keep the shutdowns", partial(change_cleaning, workspace, keep_shutdowns=False)
    if cleaning.keep_repeats:
        yield "Keep the target's repeats", partial(change_cleaning, workspace, keep_repeats=False)


def _line(words: str, key: str, button: Button | None) -> None:
    if button is None:
        st.markdown(words)
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(words, width="stretch")
        st.button(button[0], key=key, size="small", width=130, on_click=button[1])

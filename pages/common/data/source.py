"""Where the table comes from: an upload or a sample."""

from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

from pages.common.data.desk import desk_of, open_files
from pages.common.data.settings_file import settings_uploader
from pages.common.widgets import take_files
from pages.common.workspace import Workspace
from woakelm.data.reading import NamedBytes
from woakelm.data.table import ReadOptions


class Sample(NamedTuple):
    file: str
    icon: str
    purpose: str


SAMPLE_FOLDER = Path(__file__).parents[3] / "sample_data"
SAMPLES = {
    "Desulphurisation unit": Sample(
        "simulated_desulphurisation.csv", "factory", "A soft sensor for a scrubber's outlet SO2."
    ),
    "Electrical load": Sample(
        "simulated_electrical_load.csv", "bolt", "A town's hourly demand, to forecast."
    ),
    "Pump faults": Sample("simulated_pump_faults.csv", "water_pump", "Which of three faults, if any?"),
}
LAB_SAMPLES = dict.fromkeys(
    ("simulated_desulphurisation.csv", "simulated_desulphurisation.xlsx"),
    "simulated_desulphurisation_lab.csv",
)
STEPS = {
    "1 · Pick a file": "A historian, logger or lab export as it was saved: title lines, units rows, decimal "
    "commas and status words are all understood.",
    "2 · Check the target": "Shutdowns, sentinel values and counters are set aside for you. Each is shown "
    "with its reason, and one click undoes it.",
    "3 · Tune": "Watch the whales search, read the verdict on rows that the model never saw, and download "
    "the model.",
}


def welcome(workspace: Workspace) -> None:
    """The page without a file."""
    with st.container(key="first-file"):
        note = "Choose several files at once to stack successive periods or to join tags by time."
        _uploader(workspace, "Upload a CSV file, a workbook or a Parquet file", help=note)
    with st.container(gap="xsmall"):
        st.markdown(":small[Or try a simulated plant]")
        for column, (label, sample) in zip(st.columns(len(SAMPLES)), SAMPLES.items(), strict=True):
            press = partial(_open_sample, workspace, label)
            with column.container(gap="xxsmall"):
                st.button(label, icon=f":material/{sample.icon}:", on_click=press, width="stretch")
                st.caption(sample.purpose, text_alignment="center")
    for column, (title, words) in zip(st.columns(len(STEPS), border=True), STEPS.items(), strict=True):
        column.markdown(f"**{title}**  \n:gray[{words}]")
    with st.expander("Start from saved settings"):
        settings_uploader(workspace)


def other_file(workspace: Workspace) -> None:
    """The same two ways in, small enough to stand beside the file that is open."""
    _uploader(workspace, "Upload another file", label_visibility="collapsed", width=220)
    st.menu_button(
        "Samples",
        list(SAMPLES),
        key="sample",
        on_click=lambda: _open_sample(workspace, st.session_state.sample),
    )


def sample_file(name: str) -> NamedBytes:
    return NamedBytes(name, (SAMPLE_FOLDER / name).read_bytes())


def _uploader(workspace: Workspace, label: str, **look: Any) -> None:
    take_files(label, partial(open_files, workspace), accept_multiple_files=True, **look)


def _open_sample(workspace: Workspace, label: str) -> None:
    desk_of(workspace).settings_are_given = False
    open_files(workspace, (sample_file(SAMPLES[label].file),))
    workspace.change(reading=ReadOptions())

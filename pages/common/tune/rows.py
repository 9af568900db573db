"""What is about to be modelled, and how its rows are split."""

import weakref
from dataclasses import dataclass
from html import escape

import streamlit as st

from pages.common.dataset import current_dataset
from pages.common.kept import kept
from pages.common.workspace import Workspace
from woakelm.data.dataset import Dataset
from woakelm.data.table import Table
from woakelm.data.timing.clock import duration
from woakelm.evaluation.scores import PART_NAMES, part_counts
from woakelm.plots.style import PART_COLOURS
from woakelm.workflows.settings import TuneSettings

MANY_CELLS = 200_000  # beyond which splitting a table anew would hold up a click
STRIPES = 14  # of each part, in the picture of a random split


@dataclass(frozen=True)
class View:
    dataset: Dataset
    is_exact: bool  # otherwise these are the same rows and inputs, split in another way


def in_view(workspace: Workspace, table: Table) -> View:
    """A large table is not prepared again for a change of preset, seed or shares. The run does that."""
    settings = workspace.settings
    rows = weakref.ref(table), settings.target, settings.features, settings.cleaning, settings.timing
    split = settings.split, settings.search.seed, settings.search.holds_out
    if table.frame.size > MANY_CELLS and not settings.timing.looks_back:
        rows_then, split_then, reference = workspace.memory.get("rows in view", (None, None, None))
        if rows_then == rows and (dataset := reference()):
            return View(dataset, split_then == split)
    dataset = current_dataset(workspace)
    workspace.memory["rows in view"] = rows, split, weakref.ref(dataset)
    return View(dataset, True)


def summary(settings: TuneSettings, table: Table, view: View) -> None:
    dataset = view.dataset
    counts = kept(_counts, dataset) if view.is_exact else _planned_counts(settings, len(dataset.y))
    counts = {part: count for part, count in counts.items() if count}
    about, total = "" if view.is_exact else "about ", sum(counts.values())
    legend = "".join(
        f'<span><i style="background: {PART_COLOURS[part]}"></i>'
        f"{PART_NAMES[part]}: {about}{count:,} rows ({count / total:.0%})</span>"
        for part, count in counts.items()
    )
    if not settings.search.holds_out:
        legend += "<span>Training rows take turns to validate.</span>"
    is_ordered = (settings.split.kind or dataset.split) == "time"
    st.html(
        f'<div class="split"><p>{_purpose(table, dataset)}</p>'
        f'<div class="bar" style="{_bar(counts, is_ordered)}"></div><div class="legend">{legend}</div></div>'
    )


def _purpose(table: Table, dataset: Dataset) -> str:
    preparation, lags = dataset.preparation, dataset.preparation.lags
    target, count = f"<strong>{escape(table.label(preparation.target))}</strong>", len(preparation.features)
    sources = ["its own past"] if lags and lags.past else []
    sources += [f"{count:,} input{'s' * (count > 1)}"] if count else []
    origin = " and ".join(sources) or "the calendar"
    if lags and lags.settings.horizon:
        return f"A forecast of {target}, {duration(lags.settings.horizon, lags.step)} ahead, from {origin}."
    return f"A {'soft sensor for' if lags else 'model of'} {target} from {origin}."


def _counts(dataset: Dataset) -> dict[str, int]:
    return part_counts(dataset.parts)


def _planned_counts(settings: TuneSettings, rows: int) -> dict[str, int]:
    validation, test = settings.split.validation_size * settings.search.holds_out, settings.split.test_size
    shares = {"train": 1 - validation - test, "validation": validation, "test": test}
    return {part: int(float(f"{share * rows:.2g}")) for part, share in shares.items()}


def _bar(counts: dict[str, int], is_ordered: bool) -> str:
    """The style of a bar with a block for each part or, for a random split, with many stripes of each."""
    total, start, blocks = sum(counts.values()), 0.0, []
    for part, count in counts.items():
        end = start + count / total
        blocks.append(f"{PART_COLOURS[part]} {start:.2%} calc({end:.2%} - 2px), transparent 0 {end:.2%}")
        start = end
    width = 1 if is_ordered else 1 / STRIPES
    return f"background: linear-gradient(to right, {', '.join(blocks)}) 0 / {width:.3%}"

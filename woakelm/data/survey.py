"""A description of each column for people to read. Nothing here reaches a model."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from woakelm.arrays import Floats, Ints
from woakelm.data.categories import suits_classify
from woakelm.data.cleaning import CleaningSettings, suspects
from woakelm.data.cleaning.sequences import ROWS_FOR_STATISTICS, present, repeats, runs, thinned
from woakelm.data.cleaning.shutdowns import SHORTEST, is_live
from woakelm.data.cleaning.values import ValueRule, learn_rules
from woakelm.data.columns import numbers, time_order
from woakelm.data.dataset import Dataset, Part
from woakelm.data.inputs import assign_roles, choose_inputs
from woakelm.data.table import Table

SPIKE_SIZE = 10  # in ordinary steps from one row to the next
TARGET_NAME = re.compile(r"^y(?![^\W_])|target", re.IGNORECASE)
CLASS_NAME = re.compile(f"{TARGET_NAME.pattern}|class|label|fault", re.IGNORECASE)


@dataclass(frozen=True)
class ColumnQuality:
    name: str
    kind: Literal["number", "text", "time"]
    blanks: int
    remark: str = ""
    lowest: float | None = None
    mean: float | None = None
    highest: float | None = None
    sentinels: int = 0
    frozen_rows: int = 0
    spikes: int = 0


def suggest_target(table: Table) -> str:
    """A first guess: a column named as the target or, as is the custom, the last numeric one that varies.

    A file that ends with its clock, as load records do, has put the measurement first instead.
    """
    names = table.number_columns
    if names and not _tells_the_time(table, names[-1]):
        names = names[::-1]
    names = sorted(names, key=lambda name: not TARGET_NAME.search(name))
    for name in names:
        values = numbers(table, name)
        is_counter = suspects.why_counter(name, values, np.arange(len(values)), table.time_column is not None)
        if not suspects.why_unusable(values) and not is_counter:
            return name
    return names[0] if names else ""


def _tells_the_time(table: Table, name: str) -> bool:
    """Whether a column changes through the day, and in the same way on every day."""
    times = table.local_times()
    if times is None:
        return False
    first = pd.Series(times[:ROWS_FOR_STATISTICS])
    values = pd.Series(numbers(table, name)[: len(first)])
    levels = values.groupby(first - first.dt.normalize()).nunique()
    return bool(values.nunique() > 1 and 2 * len(levels) <= first.nunique() and levels.max() == 1)


def suggest_class(table: Table) -> str | None:
    """The last column, if it holds a few labels and is named as their class."""
    name = table.frame.columns[-1]
    is_named = name in table.text_columns and CLASS_NAME.search(name)
    return name if is_named and suits_classify(table, name) else None


def survey(table: Table, settings: CleaningSettings, dataset: Dataset | None = None) -> list[ColumnQuality]:
    """Counts cover every row. Sentinels and remarks are judged on the dataset's training rows, if given."""
    order = time_order(table)
    rows = order if dataset is None else dataset.table_rows[dataset.parts == Part.TRAIN]
    rules = _rules(table, dataset, rows, settings)
    remarks = _remarks(table, dataset, rows, settings) if dataset else {}
    qualities = []
    for name in table.frame.columns:
        blanks, remark = int(table.frame[name].isna().sum()), remarks.get(name, "")
        if name in rules:
            values = rules[name].recorded(table, name)[order]
            qualities.append(_number_quality(name, values, rules[name], blanks, remark))
        else:
            qualities.append(
                ColumnQuality(name, "time" if name == table.time_column else "text", blanks, remark)
            )
    return qualities


def _rules(
    table: Table, dataset: Dataset | None, rows: Ints, settings: CleaningSettings
) -> dict[str, ValueRule]:
    """For each numeric column. The dataset has learnt those of the columns that it uses."""
    known = dataset.preparation.rules if dataset else {}
    if known.keys() >= set(table.number_columns):
        return known
    target = suggest_target(table) if dataset is None or dataset.labels else dataset.preparation.target
    return learn_rules(table, target, rows, settings) | known


def _remarks(table: Table, dataset: Dataset, rows: Ints, settings: CleaningSettings) -> dict[str | None, str]:
    """What there is to say against each column as an input, whether or not the user has chosen it."""
    roles = assign_roles(
        table, dataset.preparation.target, None, None, CleaningSettings(), bool(dataset.labels)
    )
    choice = choose_inputs(table, roles, rows, settings)
    near_copies = dict.fromkeys(choice.near_copies, "nearly copies the target")
    return {entry.column: entry.reason for entry in choice.log} | near_copies


def _number_quality(name: str, values: Floats, rule: ValueRule, blanks: int, remark: str) -> ColumnQuality:
    sentinels = int(rule.is_sentinel(values).sum())
    readings = present(rule.cleaned(values))
    if len(readings) == 0:
        return ColumnQuality(name, "number", blanks, remark, sentinels=sentinels)
    lowest, mean, highest = float(readings.min()), float(readings.mean()), float(readings.max())
    frozen, spikes = (_frozen_rows(readings), _spikes(readings)) if is_live(readings) else (0, 0)
    return ColumnQuality(name, "number", blanks, remark, lowest, mean, highest, sentinels, frozen, spikes)


def _frozen_rows(readings: Floats) -> int:
    lengths = runs(repeats(readings))[1] + 1
    return int(lengths[lengths >= SHORTEST].sum())


def _spikes(readings: Floats) -> int:
    """Readings that leap away from their neighbours and straight back."""
    steps = np.abs(np.diff(readings))
    leap = SPIKE_SIZE * np.quantile(thinned(steps[steps > 0]), 0.75)
    # Only a reading beside a leap can lie so far from the median of the five around it.
    leaps = np.flatnonzero(steps > leap)
    beside = np.union1d(leaps, leaps + 1)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(readings, 2, mode="reflect"), 5)[beside]
    return int((np.abs(readings[beside] - np.median(windows, axis=1)) > leap).sum())

"""Looks at a table before any model: its rows, its columns, and which of them move together."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from woakelm.arrays import Floats, Ints, Mask
from woakelm.data.cleaning import CleaningSettings, Period, RowRange
from woakelm.data.cleaning.exclusions import excluded_rows
from woakelm.data.cleaning.sequences import thinned
from woakelm.data.columns import numbers
from woakelm.data.dataset import Dataset
from woakelm.data.survey import ColumnQuality
from woakelm.data.table import Table


def column_roles(table: Table, target: str | None, dataset: Dataset | None) -> dict[str, str]:
    """The part that each column plays: the time and the target first, then the rest in the file's order."""
    inputs = dataset.preparation.features if dataset else ()
    first = {name: role for name, role in ((table.time_column, "time"), (target, "target")) if name}
    roles = dict.fromkeys(table.frame.columns, "not used" if dataset else "") | dict.fromkeys(inputs, "input")
    return first | roles | first


def some_rows(table: Table, rows: Ints, names: Sequence[str]) -> pd.DataFrame:
    """With the times that the plant's clock showed, under row numbers that count from 1."""
    frame = table.frame.iloc[rows][list(names)].set_axis(rows + 1)
    times = table.local_times()
    if times is not None and table.time_column in frame:
        frame[table.time_column] = times[rows]
    return frame


def end_rows(table: Table, count: int) -> Ints:
    """The first and the last `count` rows, which show whether a file has arrived whole."""
    rows = np.arange(len(table.frame))
    return np.union1d(rows[:count], rows[-count:])


def quality_table(table: Table, columns: Sequence[ColumnQuality], roles: Mapping[str, str]) -> pd.DataFrame:
    """A row for each column. A count of none is left blank, so that the faults stand out."""

    def row(column: ColumnQuality) -> dict[str, object]:
        missing = table.missing.get(column.name, {})
        kinds = ", ".join(f"{count:,} × {kind}" for kind, count in missing.items() if kind != "blank")
        statistics = {"Lowest": column.lowest, "Mean": column.mean, "Highest": column.highest}
        return {
            "Column": table.label(column.name),
            "Kind": column.kind,
            "Role": roles[column.name],
            "Blanks": column.blanks or np.nan,
            "Sentinels": column.sentinels or np.nan,
            "Frozen": column.frozen_rows or np.nan,
            "Spikes": column.spikes or np.nan,
            **{name: np.nan if size is None else float(f"{size:.5g}") for name, size in statistics.items()},
            "Remarks": "; ".join(filter(None, (column.remark, kinds))),
        }

    by_name = {column.name: column for column in columns}
    return pd.DataFrame([row(by_name[name]) for name in roles])


def correlations(dataset: Dataset, most: int) -> pd.DataFrame:
    """Of the target and the `most` inputs that follow it most closely, strongest first."""
    rows = thinned(np.arange(len(dataset.y)))
    values = np.column_stack([dataset.y[rows], dataset.X[rows]])
    values -= values.mean(axis=0)
    with np.errstate(all="ignore"):
        values /= np.abs(values).max(axis=0)  # or the squares of huge readings would overflow
        values /= np.linalg.norm(values, axis=0)
    shown = [0, *(np.argsort(-np.abs(values[:, 0] @ values[:, 1:]), kind="stable")[:most] + 1)]
    names = np.array([dataset.preparation.target, *dataset.preparation.columns])[shown].tolist()
    return pd.DataFrame(values[:, shown].T @ values[:, shown], names, names)


def readings(table: Table, name: str, dataset: Dataset | None) -> Floats:
    """A column without its sentinels, which would flatten the rest of its trend."""
    rule = dataset.preparation.rules.get(name) if dataset else None
    return numbers(table, name) if rule is None else rule.read(table, name)


def stretches_left_out(table: Table, cleaning: CleaningSettings, dataset: Dataset | None) -> Mask:
    """The shutdowns, and the rows that the user has excluded. Without a dataset the rules may be unsound."""
    if dataset is None:
        return np.zeros(len(table.frame), dtype=bool)
    left_out = excluded_rows(table, cleaning)
    left_out[dataset.shutdown_rows] = True
    return left_out


def stretch_between(table: Table, ends: Sequence[Any]) -> Period | RowRange | None:
    """What a drag between two points of a trend's axis covers."""
    if table.time_column is not None:
        start, end = sorted(pd.Timestamp(moment).round("s") for moment in ends)
        return Period(str(start), str(end))
    first, last = max(1, math.ceil(min(ends))), min(len(table.frame), math.floor(max(ends)))
    return RowRange(first, last, table.fingerprint) if first <= last else None

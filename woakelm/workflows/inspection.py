"""What was understood of a file, as plain JSON values."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from woakelm.arrays import Floats
from woakelm.data.table import Table


def inspection(table: Table) -> dict[str, Any]:
    return {
        "rows": len(table.frame),
        "time": _time(table),
        "columns": [_column(table, name) for name in table.frame.columns if name != table.time_column],
        "notes": list(table.notes),
        "summary": table.summary,
        "sheets": list(table.sheets),
        "reading": asdict(table.understood),
    }


def column_table(record: dict[str, Any]) -> pd.DataFrame:
    table = pd.DataFrame(record["columns"], columns=["name", "kind", "unit", "missing", "min", "mean", "max"])
    return table.dropna(axis="columns", how="all").rename(columns=str.capitalize)


def _time(table: Table) -> dict[str, Any] | None:
    if table.time_column is None:
        return None
    times = table.frame[table.time_column]
    first, last = (None if pd.isna(time) else time.isoformat() for time in (times.min(), times.max()))
    return {"column": table.time_column, "first": first, "last": last, "zoned": table.utc_offsets is not None}


def _column(table: Table, name: str) -> dict[str, Any]:
    column = table.frame[name]
    is_number, known = column.dtype == np.float64, column.dropna()
    statistics = dict.fromkeys(["mean", "min", "max"])
    if is_number and len(known):
        statistics = {"mean": _mean(known.to_numpy()), "min": float(known.min()), "max": float(known.max())}
    return {
        "name": name,
        "kind": "number" if is_number else "text",
        "missing": len(column) - len(known),
        **statistics,
        "unit": table.units.get(name),
        "missing_by_kind": table.missing.get(name, {}),
    }


def _mean(values: Floats) -> float:
    """The plain sum can overflow, as a sentinel may lie near the largest float."""
    with np.errstate(over="ignore", invalid="ignore"):
        mean = values.mean()
    return float(mean if np.isfinite(mean) else (values / len(values)).sum())

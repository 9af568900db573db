"""A model applied to a new file."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from woakelm.arrays import Floats
from woakelm.data.log import lab_entries
from woakelm.data.table import Table
from woakelm.data.timing.clock import duration
from woakelm.evaluation.metrics import Metrics, score
from woakelm.progress import Monitor
from woakelm.workflows.predictor import TOO_EARLY, Predictor

STATUSES = ("ok", "extrapolating", "missing input")


@dataclass(frozen=True, eq=False)
class Predictions:
    table: Table
    answers: pd.DataFrame  # from Predictor.assess
    actual: Floats | None  # if the file has the target
    metrics: Metrics | None
    coverage: float | None
    notes: tuple[str, ...] = ()

    def status_counts(self) -> dict[str, int]:
        return {status: int((self.answers["status"] == status).sum()) for status in STATUSES}

    def frame(self) -> pd.DataFrame:
        """One row for each row of the file, in its order."""
        frame = self.answers.copy()
        if self.actual is not None:
            frame["actual"], frame["error"] = self.actual, self.actual - frame["prediction"]
        if (name := self.table.time_column) is not None:
            frame.insert(0, "time" if name in (*frame.columns, "row") else name, _times(self.table))
        frame.insert(0, "row", np.arange(1, len(frame) + 1))
        return frame


def predict(model: Predictor, table: Table, monitor: Monitor | None = None) -> Predictions:
    answers, actual = model.assess(table, monitor=monitor), model.preparation.target_values(table)
    metrics = None if actual is None else score(actual, answers["prediction"].to_numpy(), model.percentages)
    notes = tuple(_notes(model, table, answers, actual))
    if metrics is None:
        return Predictions(table, answers, None, None, None, notes)
    known = answers.assign(actual=actual).dropna(subset=["actual", "prediction"])
    coverage = float(known["actual"].between(known["lower"], known["upper"]).mean())
    return Predictions(table, answers, actual, metrics, coverage, notes)


def _notes(model: Predictor, table: Table, answers: pd.DataFrame, actual: Floats | None) -> Iterator[str]:
    if (lags := model.preparation.lags) is None:
        return
    if early := int((answers["reason"] == TOO_EARLY).sum()):
        spacing = "" if lags.step is None else f" of rows {duration(1, lags.step)} apart"
        yield (
            f"{early:,} of the rows have no prediction for want of history: the model needs an unbroken "
            f"{duration(lags.reach, lags.step)}{spacing}."
        )
    if model.takes_true_values and (actual is None or np.isnan(actual).all()):
        yield f"The model does better with earlier results for {model.target}, in a column or a lab file."
    for entry in lab_entries(table):
        yield f"{entry.count:,} {entry.reason}."


def _times(table: Table) -> pd.Series:
    """By the plant's clock, with the offset where the file had one."""
    times = pd.Series(table.local_times())
    if table.utc_offsets is None:
        return times
    offsets = {
        at: f"{'-' if at < 0 else '+'}{abs(at) // 60:02}:{abs(at) % 60:02}"
        for at in set(table.utc_offsets.tolist())
    }
    # astype(str) would leave out the time of day if every row is at midnight.
    form = "%Y-%m-%d %H:%M:%S.%f" if (times.dt.microsecond > 0).any() else "%Y-%m-%d %H:%M:%S"
    return (times.dt.strftime(form) + pd.Series(table.utc_offsets).map(offsets)).where(times.notna())

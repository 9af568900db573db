"""The forecast past the end of a file."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from woakelm.arrays import Floats, Ints, Times
from woakelm.data.table import Table
from woakelm.data.timing.clock import DAY
from woakelm.workflows.predictor import Predictor

MONTH = 365.25 * DAY / 12


@dataclass(frozen=True, eq=False)
class Forecast:
    """For the rows after the last measured one, up to the horizon."""

    rows: Ints  # counted from 1, on past the end of the file
    times: Times | None  # local
    predictions: Floats
    lower: Floats
    upper: Floats

    def frame(self) -> pd.DataFrame:
        place = {"row": self.rows} if self.times is None else {"time": self.times}
        return pd.DataFrame(
            {**place, "prediction": self.predictions, "lower": self.lower, "upper": self.upper}
        )


def forecast(model: Predictor, table: Table) -> Forecast:
    """It is empty if the file ends in a shutdown, or too soon after a gap."""
    lags = model.preparation.lags
    assert lags
    table = _continued(table, lags.settings.lead, lags.step)
    order, measured = lags.clock(table).rows, model.preparation.target_values(table)
    assert measured is not None
    ahead = order[np.flatnonzero(~np.isnan(measured[order]))[-1] + 1 :]
    wanted = np.isin(np.arange(len(table.frame)), ahead)
    answers = (
        model.assess(table, wanted).set_axis(np.flatnonzero(wanted)).loc[ahead].dropna(subset="prediction")
    )
    rows, times = answers.index.to_numpy(), table.local_times()
    values = (answers[name].to_numpy() for name in ("prediction", "lower", "upper"))
    return Forecast(rows + 1, None if times is None else times[rows], *values)


def _continued(table: Table, steps: int, step: int | None) -> Table:
    """With blank rows after its latest."""

    def padded(values: Any, fill: object = 0) -> Any:
        return np.append(values, np.full(steps, fill, dtype=values.dtype))

    count, offsets = len(table.frame), table.utc_offsets
    frame = table.frame.reindex(range(count + steps))
    if table.time_column is not None and step is not None:
        times = table.frame[table.time_column]
        offset = 0 if offsets is None else offsets[times.argmax()]
        shift = np.timedelta64(offset, "m")
        later = _times_after(times.max() + shift, steps, step) - shift
        frame[table.time_column] = np.append(times.to_numpy(), later.astype(times.dtype))
        offsets = None if offsets is None else padded(offsets, offset)
    return replace(
        table,
        frame=frame,
        utc_offsets=offsets,
        held={name: padded(cells) for name, cells in table.held.items()},
        lab=table.lab and replace(table.lab, lateness=padded(table.lab.lateness)),
    )


def _times_after(last: pd.Timestamp, count: int, step: int) -> Times:
    """A record of months, quarters or years goes on by the calendar."""
    months, steps = round(step / MONTH), range(1, count + 1)
    if not months or abs(step / MONTH - months) > 0.05:
        return np.asarray(last.to_datetime64() + np.array(steps) * np.timedelta64(step, "us"))
    stride = pd.offsets.MonthEnd(months) if last.is_month_end else pd.DateOffset(months=months)
    return np.array([last + stride * ahead for ahead in steps], dtype="datetime64[us]")

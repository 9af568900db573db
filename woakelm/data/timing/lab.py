"""Joining sparse lab results to the process rows just before their samples were taken."""

from __future__ import annotations

import hashlib
from dataclasses import replace

import numpy as np
import pandas as pd

from woakelm.arrays import Floats, Ints, Mask
from woakelm.data.columns import find_column, match_column, numbers
from woakelm.data.table import Censored, LabJoin, Table
from woakelm.data.timing.clock import DAY, SECOND, moments_of, sampling_step
from woakelm.data.timing.settings import LabClock
from woakelm.errors import AmbiguousFileError, DataError, SettingsError

FRESH = 1.5  # steps by which a sample may follow its process row
MINUTE = 60 * SECOND


def with_lab(table: Table, lab: Table, target: str, clock: LabClock, fewest: int = 0) -> Table:
    """The process table with the lab's `target` as a column, blank wherever no sample was taken."""
    for file, kind in ((table, "process"), (lab, "lab")):
        if file.time_column is None:
            raise DataError(
                f"Lab results are joined by time, and the {kind} file {file.name} has no time column. "
                "Add the times, with the date and the time of day."
            )
    name = _result_column(lab, target)
    step, (rows, moments) = sampling_step(table) or 1, moments_of(table)
    samples, taken = _sample_times(table, lab, clock, step)
    values, limits = numbers(lab, name)[samples], _limits(lab, name)[:, samples]
    has_result = ~np.isnan(values) | ~np.isnan(limits[0])
    places = np.searchsorted(moments, taken, "right") - 1
    is_fresh = (places >= 0) & (taken - moments[places] < np.where(places < len(rows) - 1, FRESH, 1) * step)
    is_inside, matched = (places >= 0) & (taken <= moments[-1]), has_result & is_fresh
    unmatched = {
        "without a readable time": len(lab.frame) - len(samples),
        "outside the period of the process data": int((has_result & ~is_fresh & ~is_inside).sum()),
        "in a gap in the process data": int((has_result & ~is_fresh & is_inside).sum()),
        "averaged with another of the same process row": int(pd.Index(places[matched]).duplicated().sum()),
    }
    _need_enough(table, lab, int(matched.sum()), int(has_result.sum()), fewest)

    at, size = rows[places[matched]], len(table.frame)
    lateness = np.zeros(size, dtype=np.int64)
    np.maximum.at(lateness, at, (taken - moments[places])[matched])
    column = _means(at, values[matched], size)
    joined = _without(table, find_column(table.frame.columns, name))
    frame = joined.frame.copy(deep=False)
    frame[name] = column
    counts = {reason: count for reason, count in unmatched.items() if count}
    return replace(
        joined,
        frame=frame,
        units=joined.units | {name: lab.units[name]} if name in lab.units else joined.units,
        censored=joined.censored | _censored(name, at, limits[:, matched], np.isnan(column[at])),
        lab=LabJoin(lab.name, name, lateness, counts, lab.understood.conventions),
        fingerprint=hashlib.sha256(f"{table.fingerprint} {lab.fingerprint}".encode()).hexdigest(),
    )


def _result_column(lab: Table, target: str) -> str:
    try:
        name = match_column(lab.frame.columns, target, "target")
    except DataError as error:
        raise DataError(f"In the lab file {lab.name}: {error}") from None
    if name not in lab.number_columns:
        raise DataError(f"The target '{name}' in the lab file {lab.name} holds no numbers. Pick another.")
    return name


def _sample_times(table: Table, lab: Table, clock: LabClock, step: int) -> tuple[Ints, Ints]:
    """The lab's rows that have a time, and that time on the scale of the process table's."""
    samples, taken = moments_of(lab)
    offsets = 0 if lab.utc_offsets is None else lab.utc_offsets[samples] * MINUTE
    if len(taken) and ((taken + offsets) % DAY == 0).all():
        if clock.sampled_at is None and step < DAY:
            raise AmbiguousFileError(
                f"The lab file {lab.name} gives dates without a time of day. Say when its samples are taken, "
                "such as --lab-time 08:00.",
                "sampled_at",
            )
        taken = taken + clock.seconds_into_day() * SECOND
    if (lab.utc_offsets is None) == (table.utc_offsets is None):
        return samples, taken
    if clock.zone is None:
        zoned, bare = (table, lab) if lab.utc_offsets is None else (lab, table)
        raise AmbiguousFileError(
            f"{zoned.name} gives a time zone with its times and {bare.name} does not. Give the zone of "
            f"{bare.name} with --time-zone: UTC, +01:00, Europe/Berlin, or 'same' if both use one clock.",
            "zone",
        )
    if clock.zone.strip().lower() != "same":
        return samples, _converted(taken, clock.zone.strip(), to_utc=lab.utc_offsets is None)
    if table.utc_offsets is None:
        return samples, taken + offsets
    rows, moments = moments_of(table)
    shifts = table.utc_offsets[rows] * MINUTE
    before = np.searchsorted(np.maximum.accumulate(moments + shifts), taken, "right") - 1
    return samples, taken - shifts[np.maximum(before, 0)]


def _converted(moments: Ints, zone: str, to_utc: bool) -> Ints:
    times = pd.DatetimeIndex(moments.astype("datetime64[us]"))
    try:
        if to_utc:  # in the hour that a clock repeats, the later reading cannot look ahead
            zoned = times.tz_localize(zone, ambiguous=False, nonexistent="shift_forward").tz_convert("UTC")
        else:
            zoned = times.tz_localize("UTC").tz_convert(zone)
    except (LookupError, ValueError, OSError):
        raise SettingsError(
            f"The time zone '{zone}' is not known. Write it like UTC, +01:00 or Europe/Berlin."
        ) from None
    converted: Ints = zoned.tz_localize(None).to_numpy().astype("datetime64[us]").astype(np.int64)
    return converted


def _need_enough(table: Table, lab: Table, matched: int, results: int, fewest: int) -> None:
    if fewest and not results:
        raise DataError(f"The lab file {lab.name} has no result for the target. Pick another column.")
    if matched < max(fewest, bool(results)):
        raise DataError(
            f"Too few lab samples match the process data: {matched} of {results}"
            f"{f', and a model needs at least {fewest}' if fewest else ''}. "
            f"{lab.name} runs {_period(lab)}, and {table.name} {_period(table)}. "
            "Use files whose times overlap more."
        )


def _period(table: Table) -> str:
    times = pd.Series(table.local_times()).dropna()
    return (
        f"from {times.min():%Y-%m-%d %H:%M} to {times.max():%Y-%m-%d %H:%M}" if len(times) else "over no time"
    )


def _means(rows: Ints, values: Floats, size: int) -> Floats:
    known = ~np.isnan(values)
    counts = np.bincount(rows[known], minlength=size)
    return np.bincount(rows[known], values[known], size) / np.where(counts > 0, counts, np.nan)


def _limits(lab: Table, name: str) -> Floats:
    """(2, rows): the limit of each result like <0.01, and 1 if it lies below; NaN for other results."""
    limits = np.full((2, len(lab.frame)), np.nan)
    if cells := lab.censored.get(name):
        limits[:, cells.rows] = cells.limits, cells.below
    return limits


def _censored(name: str, rows: Ints, limits: Floats, is_blank: Mask) -> dict[str, Censored]:
    cells = ~np.isnan(limits[0]) & is_blank
    return {name: Censored(rows[cells], limits[0, cells], limits[1, cells] == 1)} if cells.any() else {}


def _without(table: Table, name: str | None) -> Table:
    """The lab's results replace a process column of the same name."""
    if name is None:
        return table
    if name == table.time_column:
        raise DataError(f"The target '{name}' is the time column. Pick another column.")
    return replace(
        table,
        frame=table.frame.drop(columns=name),
        censored={key: cells for key, cells in table.censored.items() if key != name},
        held={key: cells for key, cells in table.held.items() if key != name},
    )

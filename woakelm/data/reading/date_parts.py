"""Times that are spread over columns such as Year, Month, Day and Hour."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from woakelm.arrays import Floats, Mask, Times
from woakelm.data.reading import words
from woakelm.data.reading.cells import Cells, blanks, distinct
from woakelm.data.reading.date_text import full_years, month_number
from woakelm.data.reading.draft import Column
from woakelm.data.reading.names import distinct_names

_FINER = ((words.MINUTE_NAME, 60), (words.SECOND_NAME, 1))
_MOSTLY = 0.9  # of the rows must make a date


class Assembled(NamedTuple):
    times: Times
    cells: Cells
    dates: list[Cells]  # the columns that gave the day
    clocks: list[Cells]  # and those that gave the time of day


def assembled(columns: list[Cells], convert: Callable[[Cells], Column]) -> Assembled | None:
    """A column of times, if some columns are named as their parts and hold such."""

    def named(name: re.Pattern[str]) -> Cells | None:
        return next((cells for cells in columns if name.fullmatch(cells.name.lstrip("#"))), None)

    year, month, day = map(named, (words.YEAR_NAME, words.MONTH_NAME, words.DAY_NAME))
    if month is None:
        day = named(words.DAY_OF_YEAR_NAME)
    dates = [cells for cells in (year, month, day) if cells is not None]
    if year is None or len(dates) < 2:
        return None
    months, days = (None if cells is None else _numbers(cells, convert) for cells in (month, day))
    times = _days(_numbers(year, convert), months, days)
    # A year and a month alone date the rows only if they run on.
    if np.isnat(times).mean() > 1 - _MOSTLY or (day is None and not run_on(times)):
        return None
    hour, clocks = None if day is None else named(words.CLOCK_HOUR_NAME), []
    if hour is not None and (hours := _counts(hour, convert, 24)) is not None:
        times, finer = with_minutes(times + _lengths(3600 * hours), columns, hour, convert)
        clocks = [hour, *finer]
    title = distinct_names([*(cells.name for cells in columns), "Date"])[-1]
    return Assembled(times, Cells(blanks(len(times)), times, title), dates, clocks)


def with_minutes(
    times: Times, columns: list[Cells], hour: Cells, convert: Callable[[Cells], Column]
) -> tuple[Times, list[Cells]]:
    """Adds the minutes and seconds from the columns that follow the hour, and gives those columns too."""
    seconds, used = np.zeros(len(hour)), []
    for cells, (name, length) in zip(columns[columns.index(hour) + 1 :], _FINER, strict=False):
        if not name.fullmatch(cells.name) or (counts := _counts(cells, convert, 60)) is None:
            break
        if words.DOUBTFUL_MINUTE_NAME.fullmatch(cells.name) and (
            is_distinct(times) or (counts % 1 > 0).any()
        ):
            break
        seconds += length * counts
        used.append(cells)
    return times + _lengths(seconds), used


def is_distinct(times: Times) -> bool:
    """Whether nearly every row has a time of its own."""
    return len(np.unique(times)) >= _MOSTLY * len(times)


def _lengths(seconds: Floats) -> NDArray[np.timedelta64]:
    return (seconds * 1e6).round().astype("timedelta64[us]")


def _counts(cells: Cells, convert: Callable[[Cells], Column], most: int) -> Floats | None:
    values = _numbers(cells, convert)
    sound = _within(values, 0, most)
    return np.where(sound, values, np.nan) if sound.mean() >= _MOSTLY else None


def _numbers(cells: Cells, convert: Callable[[Cells], Column]) -> Floats:
    if not (column := convert(cells)).is_text:
        return column.values
    texts, places = distinct(cells.as_text())
    return np.array([*map(month_number, texts), None], dtype=float)[places]


def _days(years: Floats, months: Floats | None, days: Floats | None) -> Times:
    """NaT where the parts make no date. Without months, the days count through the year."""
    years = full_years(years, _within(years, 0, 99))
    span = 12 if months is None else 1
    months, days = (np.ones(len(years)) if part is None else part for part in (months, days))
    sound = _within(years, 1800, 2200) & _within(months, 1, 12) & _within(days, 1, 366)
    sound &= (years % 1 == 0) & (months % 1 == 0) & (days % 1 == 0)
    start = np.where(sound, 12 * (years - 1970) + months - 1, 0).astype(np.int64).astype("datetime64[M]")
    dates = start.astype("datetime64[D]") + np.where(sound, days - 1, 0).astype(np.int64)
    return np.where(sound & (dates < start + span), dates, np.datetime64("NaT", "us"))


def _within(values: Floats, low: float, high: float) -> Mask:
    return (values >= low) & (values <= high)


def run_on(times: Times) -> bool:
    """Whether each row has a time of its own, oldest first or newest first."""
    return bool((times[1:] > times[:-1]).all() or (times[1:] < times[:-1]).all())

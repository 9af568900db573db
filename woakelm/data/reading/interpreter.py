"""Giving named columns their meaning, under the conventions of the file that they came from."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from woakelm.arrays import Floats
from woakelm.data.reading import words
from woakelm.data.reading.cells import Cells, matches
from woakelm.data.reading.columns import convert
from woakelm.data.reading.date_order import DateOrder
from woakelm.data.reading.date_parts import Assembled, assembled, is_distinct, run_on, with_minutes
from woakelm.data.reading.date_text import is_twelve_hour, split_time
from woakelm.data.reading.dates import DAY, EXCEL_EPOCH_DAYS, holds_clocks, holds_dates, read_stamps
from woakelm.data.reading.decimals import decimal_marks
from woakelm.data.reading.draft import Column, Draft, Stamps
from woakelm.data.reading.grid import Body
from woakelm.data.reading.threads import LONG, for_each
from woakelm.data.reading.time_faults import repaired
from woakelm.data.reading.words import listed, quoted
from woakelm.data.table import Conventions, ReadOptions, SequelOptions
from woakelm.errors import AmbiguousFileError


class Interpreter:
    def __init__(self, body: Body, options: ReadOptions, titles: list[str], notes: list[str]) -> None:
        self.body, self.notes = body, notes
        earlier = options.earlier if isinstance(options, SequelOptions) else Conventions()
        earlier = earlier.for_separator(options.separator)
        marks, self.decimal = decimal_marks(body, options.decimal, options.separator, earlier.decimal)
        self._marks = {cells.name: mark for cells, mark in zip(body.columns, marks, strict=True)}
        self.dated = [] if options.time_column == "" else self._dated_columns()
        # A model that learnt without times goes on taking its rows in the file's order.
        has_no_time = isinstance(options, SequelOptions) and not earlier.time_column
        asked = options.time_column or earlier.time_column
        may_assemble = not (self.dated or options.time_column == "" or (has_no_time and not asked))
        self.parts = self._with_assembled_times(bool(asked)) if may_assemble else None
        self.time = self._time_column(options.time_column, earlier.time_column)
        elsewhere = [*titles, *(text for cells in self.dated for text in cells.sample)]
        self.order = DateOrder(options.date_order, elsewhere, earlier.date_order)

    def column(self, cells: Cells, like: Cells | None = None) -> Column:
        """Convert a column of the body, or cells drawn from the column `like`."""
        return convert(cells, self._marks[(like or cells).name])

    def stamps(self, cells: Cells) -> tuple[Stamps, list[Cells]]:
        """The times of a date column, with any time of day from another, and the columns so used up."""
        clock = self._clock_column(cells)
        whole = cells if clock is None or not holds_clocks(clock) else _joined(cells, clock)
        written = self._with_half_days(whole, cells if clock is None else clock)
        stamps = read_stamps(written, self._marks[cells.name], self.order, self.body.lines, self.notes)
        used = [cells] if clock is None or whole is cells else [cells, clock]
        if clock is not None and whole is cells:
            stamps, used = self._with_numbered_clock(stamps, cells, clock)
        if len(used) > 1:
            self.notes.append(f"{quoted(cells.name)} and {quoted(used[1].name)} are joined into one time")
        return repaired(stamps, self.notes), used

    def plain_draft(self) -> Draft:
        """One row for each row of the body."""
        stamps, used = (None, []) if self.time is None else self.stamps(self.time)
        parts = self.parts.dates if self.parts and self.time is self.parts.cells else []
        if parts:
            used = used[:1]  # every part stays a column, since a model may take it as an input
        before = self.body.columns[: 0 if self.time is None else self.body.columns.index(self.time)]
        rest = [cells for cells in self.body.columns if cells not in used]
        columns = for_each(self.column, rest, len(self.body.lines) > LONG)
        place = sum(cells not in used for cells in before)
        return Draft(columns, stamps, place, tuple(cells.name for cells in parts))

    def _with_assembled_times(self, is_asked: bool) -> Assembled | None:
        """Add a column of times to the body, if it has their parts. Unasked, they must date each row."""
        parts = assembled(self.body.columns, self.column)
        has_clock = any(words.TIME_NAME.fullmatch(cells.name) for cells in self.body.columns)
        if parts is None or not (is_asked or has_clock or is_distinct(parts.times)):
            return None
        self.body = Body([parts.cells, *self.body.columns], self.body.lines)
        self.dated, self._marks[parts.cells.name] = [parts.cells], "."
        names = listed([cells.name for cells in (*parts.dates, *parts.clocks)])
        self.notes.append(f"{names} are joined into the time column {quoted(parts.cells.name)}")
        return parts

    def _dated_columns(self) -> list[Cells]:
        return [cells for cells in self.body.columns if holds_dates(cells, self._marks[cells.name])]

    def _time_column(self, name: str | None, earlier: str | None) -> Cells | None:
        if not name:
            for cells in self.body.columns:
                if cells.name == earlier and holds_dates(cells, self._marks[cells.name], chosen=True):
                    return cells
            return max(self.dated, key=_merit_as_time, default=None)
        names = [cells.name for cells in self.body.columns]
        alike = [cells for cells in self.body.columns if cells.name.casefold() == name.strip().casefold()]
        if not alike:
            message = f"There is no column {quoted(name)}. Give --time-column one of {listed(names)}."
            raise AmbiguousFileError(message, "time_column")
        if not holds_dates(alike[0], self._marks[alike[0].name], chosen=True):
            message = (
                f"Column {quoted(name)} holds no dates. Name another with --time-column, or leave it out."
            )
            raise AmbiguousFileError(message, "time_column")
        return alike[0]

    def _clock_column(self, dates: Cells) -> Cells | None:
        """The column that gives the time of day, where the dates have none."""
        if self.parts and self.parts.clocks:
            return None
        if any(split_time(text)[1].strip("0:.") for text in dates.sample):
            return None
        columns = self.body.columns
        place = columns.index(dates)
        neighbours = columns[place + 1 : place + 2] + columns[max(place - 1, 0) : place]
        for cells in neighbours + columns:
            named = words.TIME_NAME.fullmatch(cells.name) or words.HOUR_NAME.fullmatch(cells.name)
            if cells is not dates and (named or (cells in neighbours and holds_clocks(cells))):
                return cells
        return None

    def _with_half_days(self, times: Cells, clock: Cells) -> Cells:
        """With the AM or PM from the column after the clock, if that is what it holds."""
        for cells in self.body.columns[self.body.columns.index(clock) + 1 :][:1]:
            is_half = cells.has_text and {text.upper() for text in cells.sample} <= {"AM", "PM"}
            if is_half and all(map(is_twelve_hour, times.sample)):
                self.notes.append(f"The AM and PM in {quoted(cells.name)} are applied to the times")
                both = pc.binary_join_element_wise(times.as_text(), cells.text, " ")
                return Cells(pc.coalesce(both, times.as_text()), name=times.name)
        return times

    def _with_numbered_clock(self, stamps: Stamps, dates: Cells, clock: Cells) -> tuple[Stamps, list[Cells]]:
        """Add hours 0 to 24, which stay as a column too, fractions of a day, or clocks such as 2130."""
        column = self.column(clock)
        repeats = len(np.unique(stamps.times)) < len(stamps.times) or len(stamps.times) == 1
        if column.is_text or column.absent.any() or column.values.min() < 0 or not repeats:
            return stamps, [dates]
        is_hours = bool(words.HOUR_NAME.fullmatch(clock.name))
        fractions = column.values / 24 if is_hours else column.values
        if fractions.max() > 1:
            return _with_bare_clock(stamps, column.values, dates, clock)
        seconds = (fractions * DAY / 1e6).round().astype("timedelta64[s]")
        if not is_hours:
            return replace(stamps, times=stamps.times + seconds), [dates, clock]
        times, finer = with_minutes(stamps.times + seconds, self.body.columns, clock, self.column)
        self.notes.append(
            f"The times in {listed([it.name for it in (clock, *finer)])} are added to the dates"
        )
        return replace(stamps, times=times), [dates]


def _with_bare_clock(
    stamps: Stamps, digits: Floats, dates: Cells, clock: Cells
) -> tuple[Stamps, list[Cells]]:
    """2130 or 213000 is a clock, and no duration, if it puts every row in order."""
    full = digits * 100 if digits.max() <= 2400 else digits
    hours, minutes, seconds = full // 10_000, full // 100 % 100, full % 100
    is_clock = (digits % 1 == 0) & (full <= 240_000) & (minutes < 60) & (seconds < 60)
    if not is_clock.all() or not hours.any():
        return stamps, [dates]
    times = stamps.times + (3600 * hours + 60 * minutes + seconds).astype("timedelta64[s]")
    if not run_on(times) or len(times) < 3:
        return stamps, [dates]
    return replace(stamps, times=times), [dates, clock]


def _merit_as_time(cells: Cells) -> tuple[bool, bool]:
    """Prefer a column that is filled and that varies; among equals, the first."""
    return bool(cells.filled.mean() > 0.5), len(set(cells.sample)) > 1


def _joined(dates: Cells, clock: Cells) -> Cells:
    days = pc.replace_substring_regex(dates.as_text(), r"[ T]00:00(:00(\.0+)?)?$", "")
    if matches(days, r"^\d{5}$").any():  # serial dates
        with suppress(pa.ArrowInvalid):
            days = (
                pc.subtract(days.cast(pa.int32()), pa.scalar(EXCEL_EPOCH_DAYS, pa.int32()))
                .cast(pa.date32())
                .cast(pa.string())
            )
    if clock.filled[~dates.filled].any():  # a report dates only each day's first row
        days = pc.if_else(pa.array(clock.filled), pc.fill_null_forward(days), days)
    clocks = pc.replace_substring_regex(clock.as_text(), r"^(1899-12-3\d|1900-01-0\d)[ T]", "")
    return Cells(pc.coalesce(pc.binary_join_element_wise(days, clocks, " "), days), name=dates.name)

"""How each row's own values become a model's view of the past. Saved with the model."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field, replace

import numpy as np

from woakelm.arrays import Floats, Mask
from woakelm.data.cleaning import CleaningSettings
from woakelm.data.cleaning.exclusions import excluded_rows
from woakelm.data.cleaning.sequences import as_index
from woakelm.data.prepared import Prepared
from woakelm.data.table import Table
from woakelm.data.timing import calendar
from woakelm.data.timing.clock import Clock, latest_known
from woakelm.data.timing.settings import MOST_LAG, MOST_WAIT, TimeSettings
from woakelm.data.timing.stops import Watch
from woakelm.data.timing.taps import History, Tap
from woakelm.errors import DataError


@dataclass(frozen=True)
class LaggedInput:
    name: str
    fills: dict[str, float]  # for each of its plain columns, the value of a reading that cannot be had
    taps: tuple[Tap, ...]  # the main one first


@dataclass(frozen=True)
class Past:
    """The target's own earlier values."""

    name: str
    taps: tuple[Tap, ...]  # the last known value first
    typical: float
    is_anchor: bool  # the model learns the change from the last known value; other taps are changes too


@dataclass(frozen=True)
class Lags:
    settings: TimeSettings
    step: int | None  # microseconds; None where steps are rows
    is_sparse: bool  # the target is sampled now and then, as by a lab
    inputs: tuple[LaggedInput, ...] = ()
    past: Past | None = None
    cycles: tuple[calendar.Cycle, ...] = ()
    exclusions: CleaningSettings = field(default_factory=CleaningSettings)
    watch: Watch | None = None

    @property
    def layout(self) -> list[tuple[str, str]]:
        """The owner and the name of each prepared column."""
        layout = [
            (item.name, f"{column} [{tap}]")
            for item in self.inputs
            for tap in item.taps
            for column in item.fills
        ]
        if past := self.past:
            last, *older = past.taps
            less = f" - [{last}]" if past.is_anchor else ""
            layout += [(past.name, f"{past.name} [{'last known' if self.is_sparse else last}]")]
            layout += [(past.name, f"{past.name} [{tap}]{less}") for tap in older]
        return layout + [
            (cycle, f"{cycle} [{part}]") for cycle in self.cycles for part in calendar.COLUMNS[cycle]
        ]

    @property
    def delays(self) -> dict[str, int]:
        return {item.name: item.taps[0].delay for item in self.inputs}

    @property
    def reach(self) -> int:
        """The steps of unbroken history that a prediction needs."""
        taps = [tap for item in self.inputs for tap in item.taps]
        taps += self.past.taps if self.past and not self.is_sparse else ()
        return max((tap.reach for tap in taps), default=self.settings.lead)

    @property
    def anchor(self) -> int | None:
        """The prepared column that the model learns the change from."""
        owners = [owner for owner, _ in self.layout]
        return owners.index(self.past.name) if self.past and self.past.is_anchor else None

    def keep(self, owners: Set[str]) -> Lags:
        return replace(
            self,
            inputs=tuple(item for item in self.inputs if item.name in owners),
            past=self.past if self.past and self.past.name in owners else None,
            cycles=tuple(cycle for cycle in self.cycles if cycle in owners),
        )

    def clock(self, table: Table) -> Clock:
        if self.step is not None and table.time_column is None and (self.reach or self.cycles):
            raise DataError(
                "The model looks back in time, and these rows have no time column. "
                "Add their times, or name the column with --time-column."
            )
        return Clock.of(table, self.step)

    def running(self, table: Table, columns: Mapping[str, Floats], target: Floats | None) -> Mask:
        """The rows that have a reading, and that the user has not excluded. Columns are plain ones."""
        sources = list(columns.values())
        if target is not None and self.settings.lead == self.settings.wait > 0:
            sources.append(target)
        running = np.full(len(table.frame), not sources or (self.is_sparse and not columns))
        for values in sources:
            running |= ~np.isnan(values)
        running[excluded_rows(table, self.exclusions.suited_to(table))] = False
        return running

    def working(self, table: Table, columns: Mapping[str, Floats]) -> Mask:
        """The running rows in which the plant does not stand idle."""
        working, rows = self.running(table, columns, None), self.clock(table).rows
        if self.watch:
            working[rows] &= ~self.watch.idle(columns, rows)
        return working

    def history(self, table: Table, columns: Mapping[str, Floats], target: Floats | None) -> History:
        """From what could be known as each row arrived."""
        looks_back = self if self.reach else replace(self, exclusions=CleaningSettings())
        clock, running = self.clock(table), looks_back.running(table, columns, target)
        stopped = np.zeros(len(clock.rows), dtype=bool)
        if self.watch and self.reach:
            stopped = self.watch.stopped(columns, clock.rows)
        return History.of(clock, running[clock.rows], stopped, self.settings.lead)

    def apply(
        self, table: Table, columns: Mapping[str, Floats], unseen: Mapping[str, Mask], target: Floats | None
    ) -> Prepared:
        """From each row's own values by plain column and, by text input, where its label is a new one."""
        history = self.history(table, columns, target)
        rows, places = as_index(history.clock.rows), history.clock.places
        prepared = Prepared.blank(len(table.frame), len(self.layout))
        X, missing, early = prepared.X, prepared.missing, prepared.early
        early[:] = True
        early[rows] = history.depth < self.reach
        column = 0
        for owner, tap, values, blank in self._input_columns(history, columns):
            X[rows, column], missing[rows, column] = values, blank
            if owner in unseen and (is_new := unseen[owner][rows]).any():
                prepared.unseen[rows, column] = np.append(is_new, False)[history.back(tap.delay, places)]
            column += 1
        if self.past:
            block = slice(column, column := column + len(self.past.taps))
            values, missing[rows, block] = self.past_columns(table, history, target)
            early[rows] |= np.isnan(values).any(axis=1)
            X[rows, block] = np.nan_to_num(values, copy=False)
        if self.cycles and (times := table.local_times()) is not None:
            X[rows, column:] = np.hstack([calendar.calendar_columns(it, times[rows]) for it in self.cycles])
        return prepared

    def steady(self, plain: Prepared, names: tuple[str, ...], level: Floats) -> Prepared:
        """As if each row's inputs, and the target at `level`, had stood there for ever."""
        at = [names.index(column) for item in self.inputs for _ in item.taps for column in item.fills]
        others = []
        if past := self.past:
            others += [level, *[0 * level if past.is_anchor else level] * (len(past.taps) - 1)]
        times = np.full(len(level), calendar.TYPICAL)
        X = np.column_stack(
            [plain.X[:, at], *others, *(calendar.calendar_columns(it, times) for it in self.cycles)]
        )
        missing, unseen = np.zeros((2, *X.shape), dtype=bool)
        missing[:, : len(at)], unseen[:, : len(at)] = plain.missing[:, at], plain.unseen[:, at]
        return Prepared(X, missing, unseen, plain.early)

    def past_columns(self, table: Table, history: History, target: Floats | None) -> tuple[Floats, Mask]:
        """A column for each tap of the target, NaN where it cannot be had; and where it was filled."""
        assert self.past
        series = history.series(np.full(len(table.frame), np.nan) if target is None else target)
        if self.is_sparse:
            last = self._last_result(table, history, series)[:, None]
            return np.nan_to_num(last, nan=self.past.typical), np.isnan(last)
        wait = self.settings.wait
        shape = (len(history.depth), len(self.past.taps))
        values, blank = np.empty(shape, order="F"), np.empty(shape, dtype=bool, order="F")
        for at, tap in enumerate(self.past.taps):
            values[:, at], blank[:, at] = history.read(series, tap, self._target_lags(tap))
        last = values[:, 0]
        for older in values.T[1:]:
            older[:] = np.where(np.isnan(older), last, older) - last * self.past.is_anchor
        values[history.depth < wait] = np.nan
        return values, blank

    def _input_columns(
        self, history: History, columns: Mapping[str, Floats]
    ) -> Iterator[tuple[str, Tap, Floats, Mask]]:
        lead, longest = self.settings.lead, self.settings.max_lag
        allowed = range(lead, lead + (2 * MOST_LAG if longest is None else longest) + 1)
        for item in self.inputs:
            for tap in item.taps:
                for name, fill in item.fills.items():
                    values, blank = history.read(history.series(columns[name]), tap, allowed)
                    values[np.isnan(values)] = fill
                    yield item.name, tap, values, blank

    def _target_lags(self, tap: Tap) -> range:
        """In a forecast with a longest delay, only a seasonal tap reaches beyond it."""
        lead, longest, wait = self.settings.lead, self.settings.max_lag, self.settings.wait
        is_bound = lead == wait and longest is not None and tap.reach <= lead + longest
        return range(wait, lead + (longest or 0) + 1 if is_bound else 10 * MOST_WAIT)

    def _last_result(self, table: Table, history: History, series: Floats) -> Floats:
        """For every place, the newest known result of its own stretch."""
        clock, measured = history.clock, np.flatnonzero(~np.isnan(series))
        latest = np.append(measured, -1)[latest_known(measured, clock.known_from(table, self.settings.wait))]
        return np.where(clock.steps_since(latest) <= history.depth, series[latest], np.nan)

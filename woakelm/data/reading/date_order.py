"""Whether the day or the month comes first. One order holds for a whole column."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.data.reading.date_text import Days, read_date
from woakelm.data.reading.words import quoted
from woakelm.errors import AmbiguousFileError

Order = Literal["dmy", "mdy", "ymd"]
ORDERS: dict[Order, str] = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}

_REMEDY = "Name the order with --date-order dmy, mdy or ymd."
_CLEARLY_STEADIER = 5
_FEWEST_TO_SHOW_SORTING = 8


@dataclass(frozen=True, eq=False)
class DateColumn:
    """A column's distinct dates, and each row's date among them and time of day."""

    name: str
    texts: list[str]
    places: Ints  # one past the last date where blank
    day_fractions: Floats
    lines: Ints

    def readings(self) -> dict[Order, Floats]:
        """The day of each distinct date under each order; NaN where there is none."""
        days = np.array([*map(read_date, self.texts), Days()], dtype=float)
        return dict(zip(ORDERS, days.T, strict=True))

    def example(self, place: int) -> str:
        return f"{quoted(self.texts[place].strip())} on line {self.lines[np.argmax(self.places == place)]}"


@dataclass
class DateOrder:
    """Settles the order for the columns of one file, and remembers the order that it used."""

    given: Order | None = None
    elsewhere: list[str] = field(default_factory=list)  # titles and other cells, whose dates may settle it
    earlier: Order | None = None  # that of another file from the same source
    used: Order | None = None

    def days(self, column: DateColumn, notes: list[str]) -> Floats:
        readings = column.readings()
        if all(np.array_equal(days, readings["dmy"], equal_nan=True) for days in readings.values()):
            return readings["dmy"]
        if self.given:
            _check_given(column, readings, self.given)
        order = self.given or self._choose(column, readings)
        self.used = self.used or order
        return _undo_swaps(column, readings, order, notes)

    def _choose(self, column: DateColumn, readings: dict[Order, Floats]) -> Order:
        _check_one_order(column, readings)
        fitting = _fitting(readings)
        moments = {order: readings[order][column.places] + column.day_fractions for order in fitting}
        steadiest = _steadiest(moments)
        if "ymd" not in (steadiest, self.earlier) and _is_year_last(readings, fitting):
            fitting.remove("ymd")
            del moments["ymd"]
            steadiest = _steadiest(moments)
        first = readings[fitting[0]]
        differing = np.any(
            [~np.isclose(readings[order], first, 0, 0, equal_nan=True) for order in fitting], axis=0
        )
        if not differing.any():
            return fitting[0]
        dotted = "dmy" if re.search(r"\d\. ?\d+\.", column.texts[int(np.argmax(differing))]) else None
        shown, in_order = _shown_by(self.elsewhere), _only_sorted(moments)
        hints: tuple[str | None, ...] = self.used, steadiest, shown, in_order, self.earlier, dotted
        if self.earlier in fitting and (steadiest or in_order) not in (None, self.earlier):
            hints = self.used, shown  # the look of the dates speaks against the earlier file, so ask
        for order in hints:
            if order in fitting:
                return fitting[fitting.index(order)]
        ways = " or ".join(ORDERS[order] for order in fitting)
        raise AmbiguousFileError(
            f"The date {column.example(int(np.argmax(differing)))}, in column {quoted(column.name)}, "
            f"can be read {ways}, and the other dates do not settle it. {_REMEDY}",
            "date_order",
        )


def _check_given(column: DateColumn, readings: dict[Order, Floats], order: Order) -> None:
    failed = np.isnan(readings[order])
    possible = ~np.isnan(readings["dmy"]) | ~np.isnan(readings["mdy"])
    other_fits_all = any(not np.isnan(readings[other][possible]).any() for other in ("dmy", "mdy"))
    if (failed & possible).any() and other_fits_all:
        example = column.example(int(np.argmax(failed & possible)))
        raise AmbiguousFileError(f"{example} is no date when read {ORDERS[order]}. {_REMEDY}", "date_order")


def _fitting(readings: dict[Order, Floats]) -> list[Order]:
    """The orders that read the most dates."""
    counts = {order: np.count_nonzero(~np.isnan(days)) for order, days in readings.items()}
    return [order for order in ORDERS if counts[order] == max(counts.values())]


def _is_year_last(readings: dict[Order, Floats], fitting: list[Order]) -> bool:
    """A year of two digits stands last, unless standing first draws the dates together."""
    spans = [np.nanmax(readings[order]) - np.nanmin(readings[order]) for order in fitting]
    return len(fitting) > 1 and "ymd" in fitting and bool(spans[-1] >= min(spans[:-1]))


def _check_one_order(column: DateColumn, readings: dict[Order, Floats]) -> None:
    day_first, month_first, year_first = (~np.isnan(days) for days in readings.values())
    only = day_first & ~month_first, month_first & ~day_first
    fewer, more = sorted(int(mask.sum()) for mask in only)
    if fewer > more / 10 and not year_first[day_first | month_first].all():
        examples = [column.example(int(np.argmax(mask))) for mask in only]
        raise AmbiguousFileError(
            f"Column {quoted(column.name)} mixes dates written day first ({examples[0]}) and month first "
            f"({examples[1]}). Export it again in one order. To go on without the others: {_REMEDY}",
            "date_order",
        )


def _unevenness(moments: Floats) -> float:
    """The longest gap as a multiple of the usual one."""
    gaps = np.diff(np.unique(moments[~np.isnan(moments)]))
    return float(gaps.max() / np.quantile(gaps, 0.5, method="lower")) if len(gaps) else 1.0


def _steadiest(moments: dict[Order, Floats]) -> Order | None:
    """The order under which the record runs on, where any other tears it by weeks."""
    if len(moments) < 2:
        return None
    unevenness = {order: _unevenness(values) for order, values in moments.items()}
    best, second = sorted(unevenness, key=unevenness.__getitem__)[:2]
    return best if unevenness[best] * _CLEARLY_STEADIER < unevenness[second] else None


def _only_sorted(moments: dict[Order, Floats]) -> Order | None:
    steps = {order: np.diff(np.floor(values[~np.isnan(values)])) for order, values in moments.items()}
    in_order = [order for order, step in steps.items() if (step >= 0).all() or (step <= 0).all()]
    enough = len(in_order) == 1 and np.count_nonzero(steps[in_order[0]]) >= _FEWEST_TO_SHOW_SORTING
    return in_order[0] if enough else None


def _shown_by(texts: Iterable[str]) -> Order | None:
    dates = [read_date(found) for text in texts for found in re.findall(r"\b\d\d?[-/]\d\d?[-/]\d{4}\b", text)]
    day_first = any(days.mdy is None and days.dmy is not None for days in dates)
    month_first = any(days.dmy is None and days.mdy is not None for days in dates)
    return None if day_first == month_first else "dmy" if day_first else "mdy"


def _undo_swaps(column: DateColumn, readings: dict[Order, Floats], order: Order, notes: list[str]) -> Floats:
    """Excel in another locale converts what dates it can, day and month swapped; the rest stay text."""
    days = readings[order]
    converted = [re.fullmatch(r"(\d{4})-(\d\d)-(\d\d)\D?", text) for text in column.texts]
    if not any(converted) or any(found and int(found[3]) > 12 for found in converted):
        return days
    swapped = days.copy()
    for place, found in enumerate(converted):
        if found:
            swapped[place] = read_date(f"{found[1]}-{found[3]}-{found[2]}").ymd

    def travel(values: Floats) -> float:
        return float(np.nansum(np.abs(np.diff(values[column.places]))))

    if 2 * travel(swapped) >= travel(days):
        return days
    notes.append(
        f"Day and month were swapped in the dates of {quoted(column.name)} that Excel converted; put right"
    )
    return swapped

"""Turning a column of cells into times."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from woakelm.arrays import Floats, Ints, Times
from woakelm.data.reading import date_text, words
from woakelm.data.reading.cells import Cells, Distinct, distinct, matches, to_numpy
from woakelm.data.reading.columns import convert
from woakelm.data.reading.date_order import DateColumn, DateOrder
from woakelm.data.reading.draft import Stamps
from woakelm.data.reading.number_text import plain_characters, read_number
from woakelm.data.reading.threads import LONG, for_each

SECOND = 1_000_000
DAY = 86_400 * SECOND
EXCEL_EPOCH_DAYS = 25_569
_EARLIEST, _LATEST = np.datetime64("1800-01-01", "us"), np.datetime64("2201-01-01", "us")
_SERIAL_DAYS = (29_221, 62_093)  # 1980 to 2070
# Counts that can only be times: lowest, highest, microseconds a count, and seconds from its zero to 1970.
_COUNTS = (
    (6e8, 2.9e9, SECOND, 0),
    (3e9, 4.3e9, SECOND, 2_082_844_800),  # LabVIEW counts from 1904
    (6e11, 2.9e12, 1e3, 0),
    (6e14, 2.9e15, 1, 0),
    (6.25e17, 6.55e17, 0.1, 62_135_596_800),  # .NET counts from the year 1
    (6e17, 2.9e18, 1e-3, 0),
)


def holds_dates(cells: Cells, decimal: str, chosen: bool = False) -> bool:
    """Whether a column is one of dates. Numbers count only under a name that says so, or when `chosen`."""
    if cells.has_stored_times:
        return bool(cells.filled.any())
    named = chosen or bool(words.TIME_NAME.search(cells.name))
    if not named and not cells.has_text:
        return False
    sample = cells.sample if named else cells.sample[:: max(len(cells.sample) // 20, 1)]
    dates = [text for text in sample if (named or not read_number(text)) and date_text.is_date(text)]
    if len(dates) > (0.5 if named else 0.8) * len(sample):
        return True
    return named and _from_numbers(cells, decimal, chosen) is not None


def holds_clocks(cells: Cells) -> bool:
    return sum(map(date_text.is_clock, cells.sample)) > 0.8 * len(cells.sample)


def read_stamps(cells: Cells, decimal: str, order: DateOrder, lines: Ints, notes: list[str]) -> Stamps:
    if cells.stored is not None and cells.has_stored_times:
        return Stamps(cells.name, _plausible(cells.stored.astype("datetime64[us]", copy=False)))
    if (
        not any(map(date_text.is_date, cells.sample))
        and (times := _from_numbers(cells, decimal, True)) is not None
    ):
        notes.append(f"The numbers in {words.quoted(cells.name)} are read as dates")
        return Stamps(cells.name, times)
    text = cells.as_text()
    with suppress(pa.ArrowInvalid):
        text[:10].cast(pa.timestamp("us"))  # failing is slow, so fail early
        return Stamps(cells.name, _plausible(to_numpy(text.cast(pa.timestamp("us")))))
    stamps = _from_text(cells.name, text, order, lines, notes)
    if cells.stored is not None:  # cells that lost their date format
        serial = np.isnat(stamps.times) & (cells.stored > _SERIAL_DAYS[0]) & (cells.stored < _SERIAL_DAYS[1])
        stamps.times[serial] = _from_serials(cells.stored[serial])
    return stamps


def _from_text(name: str, text: pa.Array, order: DateOrder, lines: Ints, notes: list[str]) -> Stamps:
    day, clock, zone = _split_at_space(text) or _split_by_pattern(text)
    micros = np.array([*map(date_text.read_clock, clock.texts), 0], dtype=float)[clock.places]
    if ends := np.count_nonzero(micros == DAY):
        notes.append(f"24:00 is read as the midnight that ends the day ({words.counted(int(ends), 'row')})")
    column = DateColumn(name, day.texts, day.places, micros / DAY, lines)
    days = order.days(column, notes)[column.places]
    times = _from_micros(days * DAY + micros)  # exact, since a float holds whole numbers up to the year 2255
    offsets = _offsets(zone)
    return Stamps(name, times if offsets is None else times - offsets.astype("timedelta64[m]"), offsets)


def _split_at_space(text: pa.Array) -> tuple[Distinct, Distinct, Distinct] | None:
    """The usual case, made quick: halves such as 12.03.2024 and 21:00 repeat, so each is examined once."""
    halves = pc.split_pattern(text, " ", max_splits=1)
    if pc.min(pc.list_value_length(halves)).as_py() != 2:
        return None
    day, rest = for_each(lambda half: distinct(pc.list_element(halves, half)), (0, 1), len(text) > LONG)
    extra, clock, zone = _split_by_pattern(pa.array([*rest.texts, None], pa.string()))
    if any(extra.texts) or date_text.NO_DATE in map(date_text.read_date, day.texts):
        return None
    return (
        day,
        Distinct(clock.texts, clock.places[rest.places]),
        Distinct(zone.texts, zone.places[rest.places]),
    )


def _split_by_pattern(text: pa.Array) -> tuple[Distinct, Distinct, Distinct]:
    text = _usual_spelling(text)
    day, clock, zone, year = pc.extract_regex(text, date_text.DATE_AND_CLOCK).flatten()
    day = pc.coalesce(pc.binary_join_element_wise(day, year, ""), text)
    return distinct(day), distinct(clock), distinct(zone)


def _usual_spelling(text: pa.Array) -> pa.Array:
    if matches(text, r"[\x{a0}\x{2009}\x{202f}\x{2212}\x{3000}\x{ff01}-\x{ff5e}]").any():
        text = pa.array([cell and plain_characters(cell) for cell in text.to_pylist()], pa.string())
    for pattern, replacement in date_text.REWRITES:
        if matches(text, pattern).any():
            text = pc.replace_substring_regex(text, pattern, replacement)
    return text


def _offsets(column: Distinct) -> Ints | None:
    zones, places = column
    american = "CDT" in zones
    minutes = np.array([*(date_text.read_zone(zone, american) for zone in zones), None], dtype=float)
    if np.isnan(minutes).all():
        return None
    offsets: Ints = pd.Series(minutes[places]).ffill().bfill().to_numpy(dtype=np.int64)
    return offsets


def _from_numbers(cells: Cells, decimal: str, chosen: bool) -> Times | None:
    """Spreadsheet serial dates and epoch times, where the values can hardly be anything else."""
    if not any(map(read_number, cells.sample)) or (column := convert(cells, decimal)).is_text:
        return None
    values = column.values
    known = values[~np.isnan(values)]
    if not len(known):
        return None
    low, high = np.quantile(known, [0.02, 0.98], method="nearest")
    certain = chosen or bool(words.DATE_NAME.search(cells.name))
    if not certain and not _is_bare_time(cells):
        return None
    # Under the bare name "Time", whole numbers of this size are more likely elapsed seconds.
    if _SERIAL_DAYS[0] < low and high < _SERIAL_DAYS[1] and (certain or (known != known.round()).any()):
        return _from_serials(np.where((values > 1) & (values < 1e5), values, np.nan))
    for lowest, highest, scale, shift in _COUNTS:
        if lowest < low and high < highest:
            counts = np.where((values > lowest) & (values < highest), values, np.nan)
            micros = counts * scale - shift * SECOND
            return _from_micros(micros.round(-2) if shift and scale < 1 else micros)  # ticks outrun a float
    return None


def _is_bare_time(cells: Cells) -> bool:
    """Whether the name is just "Time", and not "Run time" or "Time (s)"."""
    name = cells.name.lower().replace("utc", "").replace("local", "").strip(" _()[]")
    return bool(words.TIME_NAME.fullmatch(name)) and not words.is_unit(cells.unit)


def _from_serials(days: Floats) -> Times:
    """A serial date is rounded when saved, so it is taken to the second unless the record is finer."""
    seconds = (days - EXCEL_EPOCH_DAYS) * 86_400
    finer = len(np.unique(seconds.round())) < len(np.unique(seconds.round(2)))
    return _from_micros(seconds.round(3 if finer else 0) * SECOND)


def _from_micros(micros: Floats) -> Times:
    times: Times = micros.round().astype("timedelta64[us]") + np.datetime64(0, "us")  # NaN becomes NaT
    return times


def _plausible(times: Times) -> Times:
    """Databases write the year 1 or 9999 for "no date"."""
    counts = times.view(np.int64)
    absurd = (counts < _EARLIEST.astype(np.int64)) | (counts >= _LATEST.astype(np.int64))
    return np.where(absurd, np.datetime64("NaT", "us"), times)

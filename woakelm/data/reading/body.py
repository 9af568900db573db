"""Taking out what is not data from below the header: empty rows, footers, subtotals and repeated headers."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from woakelm.arrays import Ints, Mask
from woakelm.data.reading import words
from woakelm.data.reading.cells import Cells, Kind, distinct, kind_of, matches, to_numpy
from woakelm.data.reading.date_text import is_date
from woakelm.data.reading.grid import Body, extent
from woakelm.data.reading.header import NO_ROWS, Header
from woakelm.data.reading.names import distinct_names
from woakelm.data.reading.profile import first_cell
from woakelm.data.reading.totals import is_bare_total, subtotals
from woakelm.data.reading.words import counted, quoted
from woakelm.errors import FileError

_LONGEST_FOOTER = 40


def data_rows(body: Body, header: Header, notes: list[str]) -> Body:
    header = replace(header, profile=replace(header.profile, kinds=header.profile.kinds[: len(body.columns)]))
    filled = np.zeros(len(body.lines), dtype=np.int16)
    for column in body.columns:
        filled += column.filled
    keep: Mask = filled > 0
    if not keep.any():
        raise FileError(NO_ROWS)
    empty = np.count_nonzero(~keep) - np.argmax(keep[::-1])  # those at the end go unsaid
    if empty:
        notes.append(f"{counted(int(empty), 'empty row')} skipped")

    def skip(rows: list[int], what: str) -> None:
        if rows:
            example = f"first: line {body.lines[min(rows)]}, {quoted(first_cell(body.row(min(rows))))}"
            notes.append(f"{counted(len(rows), what)} skipped ({example})")
            keep[rows] = False

    skip(_footer(body, header, keep), "footer row")
    interruptions = _interruptions(body, header, keep, lone=filled == 1)
    skip(interruptions, "header, summary or comment row")
    _check_blocks(body, header, keep, interruptions)
    skip(subtotals(body, header.profile, keep), "subtotal row")
    if not keep.any():
        raise FileError(NO_ROWS)
    return body if keep.all() else body.take(np.flatnonzero(keep))


def with_names(body: Body, names: list[str], units: list[str]) -> Body:
    """Name the columns, and drop those with neither a name nor a value."""
    blanks = [""] * len(body.columns)
    labelled = zip(body.columns, names + blanks, units + blanks, strict=False)
    columns = [
        replace(cells, name=name, unit=unit) for cells, name, unit in labelled if name or cells.filled.any()
    ]
    unique = distinct_names([column.name for column in columns])
    return Body(
        [replace(column, name=name) for column, name in zip(columns, unique, strict=True)], body.lines
    )


def _footer(body: Body, header: Header, keep: Mask) -> list[int]:
    rows = np.flatnonzero(keep)
    footer: list[int] = []
    for row in map(int, rows[:0:-1][:_LONGEST_FOOTER]):
        if not _is_footer(body, header, row, rows[: -len(footer) - 1]):
            break
        footer.append(row)
    return footer


def _is_footer(body: Body, header: Header, row: int, earlier: Ints) -> bool:
    cells, profile = body.row(row), header.profile
    fit, label = profile.fit(cells), first_cell(cells)
    place = cells.index(label)
    if fit.has_time or not profile.typed:
        return False
    if words.STATISTIC.fullmatch(label):  # unless it is a category, such as a rating of "Average"
        return place in profile.typed or not _is_category(body.columns[place], label, row)
    if fit.labelled or label.startswith("```") or words.ROW_COUNT.fullmatch(" ".join(filter(None, cells))):
        return True
    is_remark = kind_of(label) is Kind.WORD or bool(re.fullmatch(r"[-=_*]{4,}", label))
    if is_remark and len(profile.used) > 1 and 2 * sum(map(bool, cells)) <= len(profile.used):
        return place in profile.typed or (not fit.values and body.lines[row] - body.lines[earlier[-1]] > 1)
    return is_bare_total(body, profile, row, earlier)


def _is_category(column: Cells, label: str, row: int) -> bool:
    return bool(pc.any(pc.equal(column.text[:row], label)).as_py())


def _interruptions(body: Body, header: Header, keep: Mask, lone: Mask) -> list[int]:
    profile = header.profile
    if not profile.typed:
        return []
    key = body.columns[profile.typed[0] if profile.time is None else profile.time]
    above = {tuple(row[: extent(row)]) for row in header.above}
    known = {cell for row in header.above for cell in row if kind_of(cell) is Kind.WORD}
    suspects = _labelled(key, known) | _repeats_header(body, header)
    if lone.any():
        suspects |= lone & matches(body.columns[0].text, r"^[^\d.+-]|^---")
    found = []
    for row in map(int, np.flatnonzero(keep & suspects)):
        cells = body.row(row)
        fit = profile.fit(cells)
        is_comment = lone[row] and len(profile.used) > 1 and 0 in profile.typed and _is_comment(cells[0])
        if tuple(cells[: extent(cells)]) in above or is_comment or words.STATISTIC.fullmatch(key[row]):
            found.append(row)
        elif fit.words > 1 and not fit.values and len({*filter(None, cells)}) == sum(map(bool, cells)):
            return found + _second_table(body, header, keep, row)
    return found


def _labelled(key: Cells, known: set[str]) -> Mask:
    """Rows whose key cell is a header's word, a statistic, or a word that is too rare to be a state."""
    if not key.has_text:
        return np.zeros(len(key), dtype=bool)
    worded = to_numpy(pc.greater(key.text, "9~").fill_null(False))  # letters sort after digits
    labels, places = distinct(key.text.filter(worded))
    rare = np.bincount(places, minlength=len(labels)) == 1
    if rare.sum() > 1000:  # dates that begin with a name, for instance
        rare[:] = False
    telling = [label in known or bool(words.STATISTIC.fullmatch(label)) for label in labels]
    worded[worded] = (rare | np.array(telling, dtype=bool))[places]
    return worded


def _repeats_header(body: Body, header: Header) -> Mask:
    """Rows that share their last cell with a row of the header, as a repeated row of units does."""
    last = header.profile.typed[-1]
    if not body.columns[last].has_text:
        return np.zeros(len(body.lines), dtype=bool)
    cells = [row[last] for row in header.above if last < len(row) and kind_of(row[last]) is Kind.WORD]
    found: Mask = to_numpy(pc.is_in(body.columns[last].text, pa.array(cells, pa.string())))
    return found


def _is_comment(cell: str) -> bool:
    return kind_of(cell) is Kind.WORD or cell.startswith("---")


def _second_table(body: Body, header: Header, keep: Mask, row: int) -> list[int]:
    """Other column names part way down: a short summary is passed over, but not more readings."""
    rest = np.flatnonzero(keep[row:]) + row
    is_short = len(rest) <= _LONGEST_FOOTER and 3 * len(rest) <= keep[:row].sum()
    if is_short and sum(_is_reading(body.row(int(later)), header) for later in rest) < 2:
        return list(map(int, rest))
    raise FileError(
        f"Another table, with other column names, starts on line {body.lines[row]} "
        f"({quoted(', '.join(filter(None, body.row(row))))}). "
        "Save each table as its own file and open them together."
    )


def _is_reading(cells: list[str], header: Header) -> bool:
    fit = header.profile.fit(cells)
    return fit.has_time and fit.values > 1 and header.profile.is_plainly_data(cells)


def _check_blocks(body: Body, header: Header, keep: Mask, interruptions: list[int]) -> None:
    """Under a new title the same times begin again: another tag's readings, not more of the first's."""
    if header.profile.time is None or not header.line:
        return
    above = {first_cell(row) for row in header.above}
    labels = {row: first_cell(body.row(row)) for row in interruptions}
    titles = (row for row, label in labels.items() if label not in above and labels.get(row + 1) in above)
    if (title := next(titles, None)) is None:
        return
    rows = np.flatnonzero(keep)
    times = distinct(body.columns[header.profile.time].as_text()).places
    before, after = times[rows[rows < title]], times[rows[rows > title]]
    is_dated = len(before) > 2 and is_date(body.columns[header.profile.time][int(rows[0])])
    if is_dated and len(np.intersect1d(before, after)) > len(before) / 2:
        raise FileError(
            f"Another table, for the same times, starts on line {body.lines[title]} "
            f"({quoted(labels[title])}). Save each table as its own file and open them together."
        )

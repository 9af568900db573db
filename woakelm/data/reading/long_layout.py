"""Exports with one row a reading (tag, time, value, quality), as one row a time and one column a tag."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from woakelm.arrays import Ints, Mask
from woakelm.data.reading import limits, words
from woakelm.data.reading.cells import Cells, distinct
from woakelm.data.reading.dates import holds_clocks
from woakelm.data.reading.draft import Column, Draft
from woakelm.data.reading.interpreter import Interpreter
from woakelm.data.reading.names import UNNAMED, distinct_names
from woakelm.data.reading.quality import BAD_QUALITY, bad_rows, censored_by, is_qualifier, is_quality
from woakelm.data.reading.words import counted, listed

_HISTORIAN_TAG = re.compile("tag|var.?name|位号|测点|点名", re.IGNORECASE)
_SYSTEM_TAG = re.compile(r"\$.*\$")  # WinCC's $RT_OFF$ and $RT_COUNT$


@dataclass(frozen=True)
class _LongLayout:
    tag: Cells
    value: Cells
    others: list[Cells]


def long_draft(file: Interpreter) -> Draft | None:
    """Rows of (tag, time, value, quality), if that is what the file holds."""
    layout = _find_long_layout(file)
    if layout is None or file.time is None:
        return None
    layout = _with_places(_with_typed_values(layout))
    stamps, used = file.stamps(file.time)
    tags, tag_of_row = distinct(layout.tag.as_text())
    real = np.array([not _SYSTEM_TAG.fullmatch(tag) for tag in tags] + [False])
    usable = real[tag_of_row] & ~np.isnat(stamps.times)
    if not usable.any():
        return None
    rows = np.flatnonzero(usable)
    _, first_rows, time_of_row = np.unique(stamps.times[rows], return_index=True, return_inverse=True)
    limits.check_shape(len(first_rows), int(real.sum()) + 1)
    qualities = [cells for cells in layout.others if is_quality(cells)]
    bad = np.any([np.zeros(len(usable), dtype=bool), *map(bad_rows, qualities)], axis=0)
    sources = np.full((len(tags), len(first_rows)), -1)
    sources[tag_of_row[rows], time_of_row] = rows  # of repeated readings, the last stays
    names = distinct_names([stamps.name, *tags])[1:]
    columns = [_tag_column(file, layout, names[tag], sources[tag], bad) for tag in np.flatnonzero(real)]
    applied = [*used, *qualities, *filter(is_qualifier, layout.others), *filter(_is_units, layout.others)]
    left_out = [cells.name for cells in layout.others if cells not in applied]
    file.notes.append(f"Long layout: {counted(len(rows), 'reading')} of {counted(len(columns), 'tag')}")
    _note_losses(file.notes, len(usable) - len(rows), len(rows) - int((sources >= 0).sum()), left_out)
    return Draft(columns, stamps.take(rows[first_rows]))


def _with_typed_values(layout: _LongLayout) -> _LongLayout:
    """Databases keep whole numbers and fractions in a column each, and fill one of them in a row."""
    value, others = layout.value, []
    for cells in layout.others:
        if words.VALUE_NAME.fullmatch(cells.name) and not (cells.filled & value.filled).any():
            value = _merged(value, cells)
        else:
            others.append(cells)
    return _LongLayout(layout.tag, value, others)


def _merged(first: Cells, second: Cells) -> Cells:
    stored = [cells.stored for cells in (first, second) if cells.stored is not None]
    text = pc.coalesce(first.text, second.text)
    return replace(first, text=text, stored=np.fmax.reduce(stored) if stored else None)


def _with_places(layout: _LongLayout) -> _LongLayout:
    """The pH of the inlet and that of the outlet are two tags."""
    tag, others = layout.tag, []
    for cells in layout.others:
        if words.PLACE_NAME.fullmatch(cells.name) and not _is_fixed_by(cells, tag):
            both = pc.binary_join_element_wise(cells.as_text(), tag.as_text(), " ")
            tag = Cells(pc.coalesce(both, tag.as_text()), name=tag.name)
        else:
            others.append(cells)
    return _LongLayout(tag, layout.value, others)


def _tag_column(file: Interpreter, layout: _LongLayout, name: str, rows: Ints, bad: Mask) -> Column:
    unit = next((cells[int(rows.max())] for cells in layout.others if _is_units(cells)), "")
    cells = replace(layout.value.take(rows), name=name, unit=unit if rows.max() >= 0 else "")
    column = file.column(cells, like=layout.value)
    for qualifier in filter(is_qualifier, layout.others):
        column = censored_by(column, qualifier.take(rows))
    return column.rejecting(bad[rows] & (rows >= 0), BAD_QUALITY)


def _note_losses(notes: list[str], unplaced: int, repeated: int, left_out: list[str]) -> None:
    if unplaced:
        notes.append(
            f"{counted(unplaced, 'row')} left out: system markers, or without a tag or a readable time"
        )
    if repeated:
        notes.append(f"{counted(repeated, 'reading')} left out for a later one of the same tag and time")
    if left_out:
        notes.append(f"Columns that describe the readings are left out: {listed(left_out)}")


def _find_long_layout(file: Interpreter) -> _LongLayout | None:
    rest = [cells for cells in file.body.columns if cells is not file.time and cells.filled.any()]
    if file.time is None or file.parts or len(rest) < 2:  # no historian spreads its times over columns
        return None
    if all(UNNAMED.fullmatch(cells.name) for cells in rest):
        return _layout_by_shape(rest, file)
    values = [cells for cells in rest if words.VALUE_NAME.fullmatch(cells.name)]
    tags = [cells for cells in rest if words.TAG_NAME.fullmatch(cells.name)]
    value = max(values, key=lambda cells: cells.filled.sum(), default=None)
    tag = max(tags, key=lambda cells: not cells.is_numeric, default=None)
    if tag is None:
        return _layout_by_shape(rest, file) if value else None
    others = [cells for cells in rest if cells is not tag and cells is not value]
    names_tags = bool(_HISTORIAN_TAG.search(tag.name))
    if value and names_tags:
        return _LongLayout(tag, value, others)
    measured = [cells for cells in others if _is_measured(cells) and not _is_fixed_by(cells, tag)]
    if value and not measured and _tags_recur(tag, file.time):
        return _LongLayout(tag, value, others)
    return _layout_by_shape(rest, file) if names_tags else None


def _layout_by_shape(rest: list[Cells], file: Interpreter) -> _LongLayout | None:
    """One column of names that share their times, one of numbers, and perhaps a quality."""
    measured = [cells for cells in rest if _is_measured(cells)]
    tag = next((cells for cells in rest if cells.is_worded and not is_quality(cells)), None)
    if tag is None or len(measured) != 1 or not _tags_share_times(tag, file):
        return None
    others = [cells for cells in rest if cells not in (tag, measured[0])]
    return _LongLayout(
        tag, measured[0], [replace(c, name="Quality") if UNNAMED.fullmatch(c.name) else c for c in others]
    )


def _is_measured(cells: Cells) -> bool:
    is_code = words.BOOKKEEPING_NAME.search(cells.name) and all(map(str.isdigit, cells.sample))
    return cells.is_numeric and not is_code


def _is_units(cells: Cells) -> bool:
    return bool(words.UNIT_NAME.fullmatch(cells.name))


def _codes(cells: Cells) -> Ints:
    return distinct(cells.as_text())[1].astype(np.int64)


def _count_pairs(first: Ints, second: Ints) -> int:
    return len(np.unique(first * (second.max() + 1) + second))


def _is_fixed_by(cells: Cells, tag: Cells) -> bool:
    """Whether a column has one value for each tag, as a range or a limit does."""
    tags = _codes(tag)
    return _count_pairs(tags, _codes(cells)) == len(np.unique(tags))


def _tags_recur(tag: Cells, time: Cells) -> bool:
    """Tags come back, or share a time; the names of samples do neither."""
    fewest = min(len(np.unique(_codes(tag))), len(np.unique(_codes(time))))
    return 2 * fewest <= len(tag)


def _tags_share_times(tag: Cells, file: Interpreter) -> bool:
    """Whether most times carry several tags, each of them once."""
    if file.time is None or any(holds_clocks(cells) for cells in file.body.columns):
        return False
    tags, times = _codes(tag), _codes(file.time)
    shared = 1.5 * len(np.unique(times)) <= len(tags) and 2 * len(np.unique(tags)) <= len(tags)
    return shared and _count_pairs(tags, times) >= 0.95 * len(tags)

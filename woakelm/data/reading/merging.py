"""Laying several tables over one another by time, which both stacks periods and joins tags."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from woakelm.arrays import Ints, Mask
from woakelm.data.reading import limits
from woakelm.data.reading.cells import cell_text
from woakelm.data.reading.draft import Column, Draft, Stamps
from woakelm.data.reading.words import counted


def merge_by_time(drafts: list[Draft], time_name: str, notes: list[str]) -> Draft:
    """One row for each time, ascending. Where drafts disagree on a value, the later draft's stays."""
    stamps = _in_one_zone([draft.stamps for draft in drafts if draft.stamps], notes)
    keys = pd.concat(map(_keys, drafts, stamps, [_same_columns(drafts)] * len(drafts), range(len(drafts))))
    groups = keys.groupby(list(keys), sort=False, dropna=False).ngroup().to_numpy()
    times = np.concatenate([part.times for part in stamps])
    firsts = np.unique(groups, return_index=True)[1]
    order = np.argsort(times[firsts], kind="stable")
    targets = np.split(np.argsort(order)[groups], np.cumsum([len(draft) for draft in drafts])[:-1])
    offsets = [part.offsets for part in stamps if part.offsets is not None]
    joined = Stamps(time_name, times, np.concatenate(offsets) if offsets else None).take(firsts[order])
    date_parts = tuple(dict.fromkeys(name for draft in drafts for name in draft.date_parts))
    return Draft(overlay(drafts, targets, len(order), notes), joined, date_parts=date_parts)


def overlay(drafts: list[Draft], targets: list[Ints], length: int, notes: list[str]) -> list[Column]:
    """Columns of `length` rows, each draft's rows going to its `targets`."""
    parts: dict[str, list[tuple[Column, Ints]]] = {}
    for draft, rows in zip(drafts, targets, strict=True):
        for column in draft.columns:
            parts.setdefault(column.name, []).append((column, rows))
    limits.check_shape(length, len(parts))
    revised = np.zeros(length, dtype=bool)
    columns = [_overlaid(pieces, length, revised) for pieces in parts.values()]
    if revised.any():
        notes.append(
            f"The files disagree at {counted(int(revised.sum()), 'time')}; the later file's values are kept"
        )
    return columns


def _overlaid(pieces: list[tuple[Column, Ints]], length: int, revised: Mask) -> Column:
    is_text = any(column.is_text for column, _ in pieces)
    values = np.full(length, None, dtype=object if is_text else float)
    reasons = np.full(length, None) if any(column.reasons is not None for column, _ in pieces) else None
    for column, rows in pieces:
        present = ~column.absent
        new = column.values[present]
        if is_text and not column.is_text:
            new = np.array([cell_text(value).zfill(column.digits) for value in new.tolist()], dtype=object)
        old = values[rows[present]]
        revised[rows[present]] |= pd.notna(old) & (old != new)
        values[rows[present]] = new
        if reasons is not None and column.reasons is not None:
            reasons[rows[column.reported]] = column.reasons[column.reported]
    if reasons is not None:
        reasons[pd.notna(values)] = None
    unit = next((column.unit for column, _ in pieces if column.unit), "")
    digits = 0 if is_text else max(column.digits for column, _ in pieces)
    return Column(pieces[0][0].name, values, unit, reasons, digits=digits)


def _same_columns(drafts: Iterable[Draft]) -> bool:
    return len({frozenset(column.name for column in draft.columns) for draft in drafts}) == 1


def _keys(draft: Draft, stamps: Stamps, stacking: bool, source: int) -> pd.DataFrame:
    """What makes two rows the same row: their time and, where a time repeats, their turn or their values."""
    keys = pd.DataFrame({"time": stamps.times, "identity": np.where(np.isnat(stamps.times), source + 1, 0)})
    if stacking and draft.columns and keys["time"].duplicated().mean() > 0.2:  # several samples to a date
        values = pd.DataFrame({c.name: c.values for c in sorted(draft.columns, key=lambda c: c.name)})
        keys["identity"] = pd.util.hash_pandas_object(values, index=False).to_numpy().view(np.int64)
    keys["turn"] = keys.groupby(["time", "identity"], dropna=False).cumcount()
    return keys


def _in_one_zone(stamps: list[Stamps], notes: list[str]) -> list[Stamps]:
    """Times without a zone are taken as the local clock of those that have one."""
    zoned = [(part.local, part.offsets) for part in stamps if part.offsets is not None]
    if len(zoned) in (0, len(stamps)):
        return stamps
    notes.append("Times without a zone are taken as the local time of those with one")
    clocks, offsets = (np.concatenate(arrays) for arrays in zip(*zoned, strict=True))
    order = np.argsort(clocks)

    def placed(part: Stamps) -> Stamps:
        nearest = offsets[order][np.searchsorted(clocks[order], part.times).clip(max=len(order) - 1)]
        return replace(part, times=part.times - nearest.astype("timedelta64[m]"), offsets=nearest)

    return [placed(part) if part.offsets is None else part for part in stamps]

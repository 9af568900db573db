"""Habits of loggers that would scramble a series when it is sorted by time."""

from dataclasses import replace

import numpy as np

from woakelm.arrays import Ints, Mask
from woakelm.data.reading.dates import DAY, SECOND
from woakelm.data.reading.draft import Stamps
from woakelm.data.reading.words import counted

_HOUR = 3600 * SECOND
_JITTER = 2_000  # microseconds; workbooks store times as fractions of a day


def repaired(stamps: Stamps, notes: list[str]) -> Stamps:
    counts = stamps.times.view(np.int64)
    if (counts[1:] >= counts[:-1]).all() and (counts // SECOND * SECOND == counts).all():
        return stamps
    known = np.flatnonzero(~np.isnat(stamps.times))
    local = stamps.local[known].astype(np.int64)
    shifts = _jitter(local)
    local = local + shifts
    steps = np.diff(local)
    direction = -1 if np.count_nonzero(steps < 0) > np.count_nonzero(steps > 0) else 1
    late = _end_of_day_midnights(local[::direction])[::direction]
    if late.any():
        notes.append(
            f"{counted(int(late.sum()), 'midnight')} dated by the day just ended moved to the next day"
        )
    times = stamps.times.copy()
    times[known] += (shifts + late * DAY).astype("timedelta64[us]")
    return replace(stamps, times=times)


def describe_order(stamps: Stamps, lines: Ints, notes: list[str]) -> None:
    unknown = np.isnat(stamps.times)
    if unknown.any():
        notes.append(
            f"{counted(int(unknown.sum()), 'row')} without a readable time (first: line {lines[unknown][0]})"
        )
    times = stamps.times.view(np.int64)
    if not unknown.any() and (times[1:] >= times[:-1]).all():
        return
    times = times[~unknown]
    steps = np.diff(times)
    back = np.flatnonzero(steps < 0)
    if len(back) and not (steps > 0).any():
        notes.append("The rows run newest first")
    elif len(back) and stamps.offsets is None and _are_clock_changes(times[back + 1], steps[back]):
        notes.append(
            f"The clock goes back an hour at line {lines[~unknown][back[0] + 1]}, as when summer time ends; "
            "the rows of both hours are kept, at the times written"
        )
    elif len(back):
        notes.append("The rows are not in time order")


def _jitter(times: Ints) -> Ints:
    """What takes times such as 20:59:59.999 to the whole second, if all of them are that close."""
    shifts = (times + SECOND // 2) // SECOND * SECOND - times
    is_jitter = np.abs(shifts).max(initial=0) <= _JITTER and np.abs(np.diff(times)).sum() >= SECOND
    return shifts if is_jitter else np.zeros_like(shifts)


def _end_of_day_midnights(times: Ints) -> Mask:
    """Rows at 00:00 that follow 23:45 of the same date, in a record where that is the rule."""
    starts = np.append(True, np.diff(times) != 0)[: len(times)]  # several tags may share each time
    moments = times[starts]
    steps = np.diff(moments)
    midnight = moments[1:] % DAY == 0
    late = midnight & (steps < 0) & (steps > -DAY)
    if not late.any() or 2 * late.sum() < midnight.sum() or np.mean((steps > 0) | late) < 0.8:
        return np.zeros(len(times), dtype=bool)
    usual = np.median(steps[steps > 0]) if (steps > 0).any() else _HOUR
    if np.median(steps[late] + DAY) > 2 * usual:
        return np.zeros(len(times), dtype=bool)
    moved: Mask = np.append(False, late)[np.cumsum(starts) - 1]
    return moved


def _are_clock_changes(after: Ints, steps: Ints) -> bool:
    in_small_hours = after % DAY <= 4 * _HOUR
    return bool((in_small_hours & (steps >= -_HOUR)).all() and (np.diff(after) > 300 * DAY).all())

"""Columns that make poor or flattering inputs: constants, counters, identifiers, copies of the target."""

from __future__ import annotations

import re

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.data.cleaning.sequences import present, thinned

MOST_CATEGORIES = 50
NEAR_COPY = 0.98  # correlation with the target
FEWEST_TO_JUDGE = 8
IDENTIFIER_NAME = re.compile(
    r"(?:^|[\W_])(?:id|uid|udi|no|nr|number|index|serial|record)\W*$|[编序炉批]号", re.I
)


def why_unusable(values: Floats) -> str | None:
    """Why nothing at all can be learnt from these values or label codes."""
    readings = present(values)
    if len(readings) == 0:
        return "empty"
    return "constant" if readings.min() == readings.max() else None


def why_not_categories(codes: Floats) -> str | None:
    known = present(codes)
    count = len(np.unique(known))
    if count > len(known) / 2 and len(known) >= FEWEST_TO_JUDGE:
        return "an identifier: most rows have a label of their own"
    return f"too many different labels ({count:,})" if count > MOST_CATEGORIES else None


def why_counter(name: str, values: Floats, places: Ints, is_timed: bool) -> str | None:
    """Whether the values only count or name rows. `places` numbers their rows in the ordered table."""
    if (blank := np.isnan(values)).any():
        values, places = values[~blank], places[~blank]
    if len(values) < FEWEST_TO_JUDGE:
        return None
    sample = thinned(values)
    is_whole = bool((sample == np.round(sample)).all())
    if is_whole and _counts_rows(np.diff(values), np.diff(places)):
        return "a counter: it goes up by one a row"
    distinct = len(np.unique(sample)) / len(sample)
    # Without times, a rising column may just be the one that the table was sorted by.
    falls = np.count_nonzero(values[1:] < values[:-1])
    if is_timed and distinct > 0.5 and falls <= min(3, (len(values) - 1) // 100):
        return "a counter or totaliser: it only ever rises"
    is_dense = len(sample) >= 50 and np.ptp(sample) <= 3 * len(values)
    if is_whole and distinct == 1 and (is_dense or IDENTIFIER_NAME.search(name)):
        return "an identifier: every row has a number of its own"
    return None


def _counts_rows(steps: Floats, gaps: Ints) -> bool:
    return bool(max((steps == gaps).mean(), (steps == -gaps).mean()) >= 0.995)


def correlation(values: Floats, target: Floats) -> float:
    x, y = _pairs(values, target)
    if len(x) < FEWEST_TO_JUDGE or np.ptp(x) == 0 or np.ptp(y) == 0:
        return 0.0
    return float(np.corrcoef(x / np.ptp(x), y / np.ptp(y))[0, 1])


def is_rescaling(values: Floats, target: Floats) -> bool:
    """Whether the values are the target in other units, to within the rounding of the two columns."""
    r = correlation(values, target)
    if abs(r) < 0.999:
        return False
    rounding = sum(np.diff(np.unique(column)).min() / column.std() for column in _pairs(values, target))
    return bool(np.sqrt(max(1 - r**2, 0)) <= max(rounding / 2, 1e-5))


def is_relabelling(values: Floats, class_codes: Floats) -> bool:
    """Whether the values are the classes under other names."""
    x, y = _pairs(values, class_codes)
    return 1 < len(np.unique(y)) == len(np.unique(x)) == len(np.unique(x + 1j * y))


def _pairs(values: Floats, target: Floats) -> tuple[Floats, Floats]:
    blank = np.isnan(values) | np.isnan(target)
    if not blank.any():
        return thinned(values), thinned(target)
    both = thinned(np.flatnonzero(~blank))
    return values[both], target[both]

"""Numbers that a logger writes in place of a reading."""

from __future__ import annotations

import numpy as np

from woakelm.arrays import Floats
from woakelm.data.cleaning.sequences import present, thinned

_NINES = [999, 999.9, 999.99, 9999, 9999.9, 9999.99, 99999, 99999.9, 999999, 9999999, 99999999]
_OVERFLOWS = [32767, -32767, -32768, 65535, 2147483647, -2147483648, 4294967295]
_LOGGERS = [-99, -99.9, -99.99, -200, -999.25, 6999, -6999, 7999, -7999]
CODES = np.array([*_LOGGERS, *_NINES, *np.negative(_NINES), *_OVERFLOWS])
HUGE = 1e19  # 1e20, 1e31 and 3.4e38 all mean "no value"
FEW_LEVELS = 10
MOST_DROPOUTS = 0.1


def size_ceiling(values: Floats) -> float:
    """The size from which a value is an overflow code. Columns of truly huge numbers get room."""
    sizes = np.abs(present(values))
    sizes = sizes[sizes > 0]
    is_huge_throughout = len(np.unique(sizes[sizes >= HUGE / 1e6])) >= FEW_LEVELS
    return min(1e9 * float(np.median(sizes)), 1e150) if is_huge_throughout else HUGE


def sentinel_codes(sample: Floats) -> tuple[float, ...]:
    """The usual codes that could not be readings of this column, whether or not they have occurred yet."""
    sample = np.sort(sample)
    counts = np.searchsorted(sample, CODES, "right") - np.searchsorted(sample, CODES)
    readings = sample[~np.isin(sample, CODES[counts > 0])]
    if len(readings) == 0:
        return tuple(CODES.tolist())
    low, high = np.quantile(readings, [0.001, 0.999])
    span, gap = high - low, np.maximum(low - CODES, CODES - high)
    is_far = gap > np.abs(CODES) / 2
    if np.count_nonzero(np.diff(readings)) + 1 < FEW_LEVELS:
        # Settings such as -200, 0 and 200 are levels of a design, not codes.
        unmistakable = is_far & (gap > 10 * span) & ((span > 0) | (np.abs(CODES) > 900))
    else:
        has_wrong_sign = (CODES < 0) & (low > CODES / 4)
        unmistakable = has_wrong_sign | (is_far & (gap > span)) | ((counts >= 3) & (gap > span / 2))
    return tuple(CODES[unmistakable].tolist())


def zero_is_dropout(values: Floats, target: Floats | None) -> bool:
    """Whether zeros are lost readings, like 0 among temperatures near 1,650.

    They must be few and far from all other values. Zeros that the target answers to are real: a pump was off.
    """
    is_zero = values == 0
    readings = present(thinned(values[~is_zero]))
    if not 0 < is_zero.sum() <= MOST_DROPOUTS * len(present(values)):
        return False
    low, high = np.quantile(readings, [0.01, 0.99])
    if max(low, -high) <= 3 * (high - low) or len(np.unique(readings)) < FEW_LEVELS:
        return False
    if target is None:
        return True
    at_zero, elsewhere = present(target[is_zero]), present(target[~is_zero])
    if len(at_zero) == 0 or len(elsewhere) == 0:
        return True
    chance = 3 / np.sqrt(len(at_zero))
    return bool(abs(at_zero.mean() - elsewhere.mean()) <= max(0.5, chance) * elsewhere.std())

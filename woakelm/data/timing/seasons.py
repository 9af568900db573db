"""Which of the target's earlier values are worth offering to a model."""

from __future__ import annotations

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.data.timing.clock import DAY
from woakelm.data.timing.taps import Tap

RECENT = ((1, 1), (2, 1), (3, 1), (4, 2), (6, 4), (10, 8))  # steps before the last known value, and count
CALENDAR_DAYS = (1, 7, 365.25)
FEWEST_SEASONS = 4  # in the training rows
MOST_AVERAGED = 7
PEAKS = 2
LEAST_PROMINENCE = 0.1  # of a peak in the autocorrelation
MOST_STEPS = 200_000


def recent_taps(wait: int) -> list[Tap]:
    return [Tap(wait + older, count) for older, count in RECENT]


def seasonal_taps(periods: list[int], wait: int, longest: int) -> list[tuple[Tap, ...]]:
    """The same time a season ago and, for the shortest season, its mean over several.

    Each comes with the value that was known before it, so that the model can see how the two differed.
    """
    groups: list[tuple[Tap, ...]] = []
    for period in periods:
        delay = period * -(-wait // period)
        groups.append((Tap(delay), Tap(delay + wait)))
        count = min(MOST_AVERAGED, (longest - wait - delay) // period + 1)
        if period == min(periods) and count > 1:
            groups.append((Tap(delay, count, stride=period), Tap(delay + wait, count, stride=period)))
    return groups


def periods(steps: Ints, y: Floats, step: int | None) -> list[int]:
    """In steps: the calendar's, and any other after which the target repeats itself."""
    recent = steps > steps[-1] - MOST_STEPS
    steps, y = steps[recent] - steps[recent][0], y[recent]
    longest = int(steps[-1]) // FEWEST_SEASONS
    found = [] if step is None else [round(days * DAY / step) for days in CALENDAR_DAYS]
    found = [period for period in dict.fromkeys(found) if 1 < period <= longest]
    for peak in _peaks(steps, y, longest):
        if all(abs(peak - period * round(peak / period)) > max(1, 0.02 * peak) for period in found):
            found.append(peak)
    return found


def _peaks(steps: Ints, y: Floats, longest: int) -> list[int]:
    from scipy import fft  # slow to import
    from scipy.signal import find_peaks

    series = np.zeros((2, steps[-1] + 1))
    series[0, steps], series[1, steps] = y - np.polyval(np.polyfit(steps, y, 1), steps), 1
    size = fft.next_fast_len(2 * series.shape[1])
    sums, pairs = fft.irfft(np.abs(fft.rfft(series, size)) ** 2, size)[:, : longest + 2]
    # A few more pairs than there are make a season's first peak a little higher than its multiples.
    correlation = sums / (pairs + pairs[0]) / max(sums[0] / (2 * pairs[0]), 1e-300)
    peaks, found = find_peaks(correlation, prominence=LEAST_PROMINENCE)
    highest = np.argsort(-found["prominences"], kind="stable")[:PEAKS]
    return sorted(peaks[highest].tolist())

"""Telling a shutdown in new rows as it happens, without the hindsight that cleaning has."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from woakelm.arrays import Floats, Ints, Mask
from woakelm.data.cleaning.sequences import as_index, present, runs
from woakelm.data.cleaning.shutdowns import SHORTEST, idle_rows, is_live, zero_band


@dataclass(frozen=True)
class Watch:
    bands: dict[str, float]  # for each tag that normally moves, how near zero it counts as stopped
    shortest: int  # idle rows on end that make a shutdown

    @classmethod
    def learn(cls, tags: Mapping[str, Floats], working: Ints) -> Watch:
        """No pause among the `working` rows, given in time order, is long enough to count."""
        index = as_index(working)
        readings = ((name, present(values[index])) for name, values in tags.items())
        bands = {name: zero_band(values) for name, values in readings if is_live(values)}
        pauses = runs(cls(bands, SHORTEST).idle(tags, working))[1]
        return cls(bands, max(SHORTEST, 2 * int(pauses.max(initial=0))))

    def idle(self, tags: Mapping[str, Floats], rows: Ints) -> Mask:
        """For each of these rows, given in time order."""
        bands, index = {name: band for name, band in self.bands.items() if name in tags}, as_index(rows)
        return idle_rows((tags[name][index] for name in bands), bands.values(), len(rows))

    def stopped(self, tags: Mapping[str, Floats], rows: Ints) -> Mask:
        """Which of them end a long enough idle run."""
        places = np.arange(len(rows))
        last_busy = np.maximum.accumulate(np.where(self.idle(tags, rows), -1, places))
        stopped: Mask = places - last_busy >= self.shortest
        return stopped

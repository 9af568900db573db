"""Share rows among training, validation and test, so that no part can see into another."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from woakelm.arrays import Floats, Ints, Mask
from woakelm.data.dataset import Part
from woakelm.data.series import SplitKind
from woakelm.errors import DataError, SettingsError

LEFT_OUT = -1  # in time order: a later copy of an earlier part's row, or a straggler of its group
MOST_HELD_OUT = 0.9
NATURAL_REPEATS = 3  # rows for each different set of inputs
NATURAL_MIXING = 0.01  # share of rows whose inputs also occur with another class
FEWEST_OF_A_CLASS = 2


@dataclass(frozen=True)
class SplitSettings:
    kind: SplitKind | None = None  # None follows the file
    validation_size: float = 0.15
    test_size: float = 0.15
    group: str | None = None  # a column, such as batch, whose rows stay together

    def __post_init__(self) -> None:
        if self.kind not in (None, "random", "time"):
            raise SettingsError(f"The split must be 'random' or 'time', not '{self.kind}'.")
        for name, size in (("validation", self.validation_size), ("test", self.test_size)):
            if not 0 <= size < 1:
                raise SettingsError(
                    f"The {name} size is a share of the rows from 0 to below 1, such as 0.15, not {size:g}."
                )
        if self.validation_size + self.test_size > MOST_HELD_OUT + 1e-9:
            raise SettingsError(
                f"A validation size of {self.validation_size:g} and a test size of {self.test_size:g} leave "
                f"too few rows for training. Keep their sum to {MOST_HELD_OUT:g} or less."
            )

    @property
    def validation_share_of_fitted(self) -> float:
        return self.validation_size / (1 - self.test_size)


def assign_parts(
    X: Floats,
    y: NDArray[Any],
    kind: SplitKind,
    validation_size: float,
    test_size: float,
    seed: int,
    groups: NDArray[Any] | None = None,
) -> Ints:
    """A `Part` for each row, or `LEFT_OUT`. The test rows do not depend on `validation_size`."""
    sizes = SplitSettings(kind, validation_size, test_size)
    splitter = Splitter(kind, seed, row_codes([*X.T, y]), None if groups is None else row_codes([groups]))
    parts = np.full(len(y), Part.TRAIN, dtype=np.int64)
    for part, share in ((Part.TEST, test_size), (Part.VALIDATION, sizes.validation_share_of_fitted)):
        splitter.hold_out(parts, part, share)
        if share > 0 and not (parts == part).any():
            raise DataError(splitter.why_inseparable(part))
    return parts


def row_codes(columns: Iterable[NDArray[Any]]) -> Ints:
    """A number for each row, shared by the rows that are equal in every column."""
    hashes: Any = np.uint64(0)
    for column in columns:
        if column.dtype.kind == "f":
            column = column + 0.0  # one zero
            column[np.isnan(column)] = np.nan  # and one NaN
        elif column.dtype.kind in "USO":
            column = pd.factorize(column)[0]
        hashes = pd.util.hash_array(pd.util.hash_array(column) + hashes * np.uint64(3))
    codes: Ints = pd.factorize(hashes)[0].astype(np.int64)
    return codes


def repeats_by_nature(inputs: Ints, classes: NDArray[Any]) -> bool:
    """Whether equal rows are separate readings of a few settings, which now and then end in another class.

    Kept together as copies, the exceptions would be tested apart from the rule, and the score be far too low.
    """
    _, first, setting = np.unique(inputs, return_index=True, return_inverse=True)
    is_mixed = np.bincount(setting, classes != classes[first][setting]) > 0
    return len(inputs) >= NATURAL_REPEATS * len(first) > 0 and is_mixed[setting].mean() >= NATURAL_MIXING


@dataclass(frozen=True, eq=False)
class Splitter:
    """Each array has a code for each row; rows with equal codes stay on one side."""

    kind: SplitKind
    seed: int
    copies: Ints
    groups: Ints | None = None
    moments: Ints | None = None
    classes: Ints | None = None  # unlike the others: a random split takes the same share of each

    def hold_out(self, parts: Ints, part: Part, share: float) -> None:
        """Move a share of the training rows in `parts` to `part`."""
        rows = np.flatnonzero(parts == Part.TRAIN)
        if share == 0:
            return
        count = max(1, _rounded(len(rows) * share))
        if len(rows) < 2:
            raise DataError(
                f"There are too few rows to set some aside for {part.name.lower()}: {len(rows)} sample."
            )
        count = min(count, len(rows) - 1)
        if self.kind == "random" and self.classes is not None and self.groups is None:
            for code in np.unique(self.classes[rows]):
                parts[self._drawn_from_class(rows[self.classes[rows] == code], share, part)] = part
        elif self.kind == "random":
            parts[rows[self._drawn(rows, count, part)]] = part
        else:
            border = self._border(rows, count)
            earlier, later = rows[:border], rows[border:]
            parts[later] = np.where(self._seen_before(later, earlier), LEFT_OUT, part)
        if (parts[rows] == Part.TRAIN).sum() in (0, len(rows)):
            raise DataError(self.why_inseparable(part))

    def _drawn(self, rows: Ints, count: int, part: Part) -> Mask:
        """Rows queue in a random order, and a row is drawn once all that are tied to it have had their turn.

        So new values in the drawn rows, which may tie or untie them, change nothing for the others.
        """
        generator = np.random.default_rng([self.seed, part])
        copies = pd.factorize(self.copies[rows])[0]
        if self.groups is None:
            turns, bundles = generator.permutation(len(rows)), copies
        else:
            groups = pd.factorize(self.groups[rows])[0]
            turns, bundles = generator.permutation(groups.max() + 1)[groups], _linked(groups, copies)
        last_turn = np.zeros(bundles.max() + 1, dtype=np.int64)
        np.maximum.at(last_turn, bundles, turns)
        turns = last_turn[bundles]
        drawn: Mask = turns < max(np.partition(turns, count)[count], turns.min() + 1)
        return drawn

    def _drawn_from_class(self, rows: Ints, share: float, part: Part) -> Ints:
        """A rare class stays in training."""
        count = min(_rounded(len(rows) * share), len(rows) - FEWEST_OF_A_CLASS)
        drawn = rows[self._drawn(rows, count, part)] if count > 0 else rows[:0]
        return drawn if len(drawn) < len(rows) else rows[:0]

    def _border(self, rows: Ints, count: int) -> int:
        """The place nearest to `count` rows from the end that parts no moment and, if it can, no group."""
        wanted = len(rows) - count
        places = np.arange(1, len(rows))
        if self.moments is not None:
            places = places[np.diff(self.moments[rows]) != 0]
        if self.groups is not None:
            whole = places[_ends_all_groups(self.groups[rows])[places - 1]]
            near = whole[np.abs(whole - wanted) <= count]
            places = near if len(near) else places
        return int(places[np.argmin(np.abs(places - wanted))]) if len(places) else len(rows)

    def _seen_before(self, later: Ints, earlier: Ints) -> Mask:
        # Where rows have times, equal values at another time are another reading.
        ties = (self.copies if self.moments is None else None, self.groups)
        seen = np.zeros(len(later), dtype=bool)
        for codes in ties:
            if codes is not None:
                seen |= np.isin(codes[later], codes[earlier])
        return seen

    def why_inseparable(self, part: Part) -> str:
        start = f"No rows can be set aside for {part.name.lower()}"
        if self.groups is not None:
            return f"{start} while each group stays together. Pick a group column with more, shorter groups."
        if self.kind == "time":
            return f"{start} in time order: the last rows repeat earlier rows or times. Use a random split."
        return f"{start}: there are too few different rows. Use a file with more."


def _rounded(count: float) -> int:
    """Halves go up, even those that floating point has left just short."""
    return int(count + 0.5 + 1e-9)


def _linked(groups: Ints, copies: Ints) -> Ints:
    """A code for each row, shared by groups that hold copies of one row."""
    from scipy.sparse import coo_array, csgraph  # slow to import, and rarely needed

    size = int(groups.max() + copies.max()) + 2
    links = coo_array((np.ones(len(groups)), (groups, copies + groups.max() + 1)), shape=(size, size))
    bundles: Ints = csgraph.connected_components(links, directed=False)[1][groups]
    return bundles


def _ends_all_groups(groups: Ints) -> Mask:
    """Where every group that has begun has also ended."""
    places = np.arange(len(groups))
    last = np.zeros(groups.max() + 1, dtype=np.int64)
    np.maximum.at(last, groups, places)
    ends: Mask = np.maximum.accumulate(last[groups]) == places
    return ends

"""How a table's columns become a model's inputs. Learnt from training rows and saved with the model."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from woakelm.arrays import Floats, Ints, Mask
from woakelm.capacity import check_memory
from woakelm.data.categories import encode
from woakelm.data.cleaning.holds import repeats_last
from woakelm.data.cleaning.sequences import carried_forward
from woakelm.data.cleaning.values import LARGEST, ValueRule
from woakelm.data.columns import find_column, held, match_column, quoted, time_order
from woakelm.data.prepared import Prepared
from woakelm.data.table import Conventions, Table
from woakelm.data.timing.lags import Lags
from woakelm.errors import DataError

BYTES_A_CELL = 18  # a prepared value, its two marks, and the copy that whoever asked will take


@dataclass(frozen=True)
class Input:
    """One input as the user knows it."""

    name: str
    kind: Literal["number", "text", "ratio", "difference"]
    sources: tuple[str, ...]  # the table's columns that it is made from
    fill: float = 0.0  # the training median
    categories: tuple[str, ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        if self.kind == "text":
            return tuple(f"{self.name} = {category}" for category in self.categories)
        return (self.name,)

    def values(
        self, table: Table, rules: Mapping[str, ValueRule], found: Mapping[str, str] | None = None
    ) -> Floats:
        """A numeric input for each row, NaN where missing. `found` gives the table's spelling of a source."""
        first, *others = (rules[name].read(table, found[name] if found else name) for name in self.sources)
        if not others:
            return first
        with np.errstate(all="ignore"):
            values = first / others[0] if self.kind == "ratio" else first - others[0]
        return np.where(np.abs(values) < LARGEST, values, np.nan)


@dataclass(frozen=True)
class Preparation:
    target: str
    features: tuple[str, ...]  # the table's columns that the inputs need, in the file's order
    inputs: tuple[Input, ...]
    rules: dict[str, ValueRule]  # for a numeric target and each numeric feature
    carry_forward: bool  # fill a blank with the last value before it, where there is one
    classes: tuple[str, ...] = ()  # the labels of the training rows, if the target is a class
    target_is_held: bool = False  # it repeats its last result until the next
    lags: Lags | None = None
    conventions: Conventions = field(default_factory=Conventions)  # of the file that it was learnt from
    lab_conventions: Conventions = field(default_factory=Conventions)

    @property
    def plain(self) -> Preparation:
        """Without the lags: each row's own values."""
        return replace(self, lags=None)

    @property
    def columns(self) -> tuple[str, ...]:
        if self.lags:
            return tuple(column for _, column in self.lags.layout)
        return tuple(column for item in self.inputs for column in item.columns)

    @property
    def owners(self) -> tuple[str, ...]:
        """For each prepared column, the name of its input."""
        if self.lags:
            return tuple(owner for owner, _ in self.lags.layout)
        return tuple(item.name for item in self.inputs for _ in item.columns)

    def transform(self, table: Table) -> Prepared:
        found = self._find_features(table)
        unseen = {
            item.name: _is_new(item, table, found[item.name]) for item in self.inputs if item.kind == "text"
        }
        if self.lags:
            return self.lags.apply(table, self.readings(table), unseen, self._past(table))
        self._check_room(table)
        order = time_order(table) if self.carry_forward else None
        prepared = Prepared.blank(len(table.frame), len(self.columns))
        columns = ((item, values) for item in self.inputs for values in self._columns_of(item, table, found))
        for at, (item, values) in enumerate(columns):
            prepared.X[:, at] = values
            if (blank := np.isnan(values)).any():  # a blank label belongs to no category
                prepared.X[:, at] = _filled(values, item.fill, None if item.kind == "text" else order)
                prepared.missing[:, at] = blank
            if item.name in unseen:
                prepared.unseen[:, at] = unseen[item.name]
        return prepared

    def readings(self, table: Table) -> dict[str, Floats]:
        """Each row's own values under the names of the plain columns, NaN where missing."""
        found = self._find_features(table)
        self._check_room(table)
        columns = (values for item in self.inputs for values in self._columns_of(item, table, found))
        return dict(zip(self.plain.columns, columns, strict=True))

    def working_rows(self, table: Table) -> Mask:
        """Those whose errors say something of a model with lags, unlike the errors of a shutdown."""
        assert self.lags
        return self.lags.working(table, self.readings(table))

    def target_values(self, table: Table) -> Floats | None:
        """The cleaned target (or class code) of each row, NaN where missing. None without the column."""
        name = find_column(table.frame.columns, self.target)
        if name is None:
            return None
        if self.classes:
            codes = self.target_labels(table, name)[0]
            return np.where(codes < 0, np.nan, codes)
        values = np.where(held(table, name), np.nan, self.rules[self.target].read(table, name))
        if self.target_is_held and table.lab is None:
            order = time_order(table)
            values[order[repeats_last(values[order])]] = np.nan
        return values

    def target_labels(self, table: Table, name: str) -> tuple[Ints, tuple[str, ...]]:
        """A column's class codes (-1 where blank), and their labels: `classes`, then any new ones."""
        codes, labels = encode(table, name, self.classes)
        return np.where(held(table, name), -1, codes), labels

    def keep(self, inputs: Iterable[str]) -> tuple[Preparation, Ints]:
        """A preparation that needs only the named inputs, and the prepared columns that remain."""
        names = set(inputs)
        kept = tuple(item for item in self.inputs if item.name in names)
        sources = {source for item in kept for source in item.sources}
        smaller = replace(
            self,
            features=tuple(name for name in self.features if name in sources),
            inputs=kept,
            rules={name: rule for name, rule in self.rules.items() if name in sources or name == self.target},
            lags=self.lags and self.lags.keep(names),
        )
        return smaller, np.flatnonzero([owner in names for owner in self.owners])

    def _columns_of(self, item: Input, table: Table, found: Mapping[str, str]) -> Iterator[Floats]:
        if item.kind != "text":
            yield item.values(table, self.rules, found)
            return
        codes = encode(table, found[item.name], item.categories)[0]
        for code in range(len(item.categories)):
            yield np.where(codes < 0, np.nan, codes == code)

    def _check_room(self, table: Table) -> None:
        """A label becomes a column and so does each lag, which can make far more than the table holds."""
        rows, columns = len(table.frame), len(self.columns)
        held = sum(len(item.categories) for item in self.inputs) if self.lags else 0
        check_memory(
            rows * (BYTES_A_CELL * columns + 8 * held),
            f"Preparing {rows:,} rows of {columns:,} columns, with one for each label and each lag,",
            "Use fewer rows or inputs, above all text inputs with many labels.",
        )

    def _past(self, table: Table) -> Floats | None:
        values = self.target_values(table)
        if values is None and self.lags and self.lags.past and not self.lags.is_sparse:
            raise DataError(
                f"The model uses earlier values of '{self.target}', which is missing from the file. "
                "Add it, blank where it is not yet known."
            )
        return values

    def _find_features(self, table: Table) -> dict[str, str]:
        names = list(table.frame.columns)
        absent = [feature for feature in self.features if find_column(names, feature) is None]
        if len(absent) > 1:
            raise DataError(
                f"The inputs {quoted(absent)} are missing from the file. Its columns are {quoted(names)}."
            )
        return {feature: match_column(names, feature, "input") for feature in self.features}


def _filled(values: Floats, fill: float, order: Ints | None) -> Floats:
    if order is not None:
        values = values.copy()
        values[order] = carried_forward(values[order])
    return np.where(np.isnan(values), fill, values)


def _is_new(item: Input, table: Table, name: str) -> Mask:
    return encode(table, name, item.categories)[0] >= len(item.categories)

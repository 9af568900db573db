"""Which values of a numeric column count as readings."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from woakelm.arrays import Floats, Ints, Mask
from woakelm.data.cleaning.sentinels import sentinel_codes, size_ceiling, zero_is_dropout
from woakelm.data.cleaning.sequences import as_index, thinned
from woakelm.data.cleaning.settings import CensoredAs, CleaningSettings
from woakelm.data.columns import find_column, match_column, numbers
from woakelm.data.table import Table

LARGEST = 1e150  # its square is still a number


@dataclass(frozen=True)
class ValueRule:
    low: float | None = None
    high: float | None = None
    sentinels: tuple[float, ...] = ()
    ceiling: float = LARGEST  # sizes from here up are sentinels too
    censored: CensoredAs = "missing"

    def is_sentinel(self, values: Floats) -> Mask:
        low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
        found: Mask = np.isin(values, [code for code in self.sentinels if low <= code <= high])
        return found | (np.abs(values) >= self.ceiling) if max(-low, high) >= self.ceiling else found

    def is_outside(self, values: Floats) -> Mask:
        outside = np.zeros(len(values), dtype=bool) if self.low is None else values < self.low
        return outside if self.high is None else outside | (values > self.high)

    def recorded(self, table: Table, name: str) -> Floats:
        """The column with cells like <0.01 given a value. An upper limit such as >500 is never halved."""
        values = numbers(table, name)
        cells = table.censored.get(name)
        if cells is None or self.censored == "missing":
            return values
        values = values.copy()
        halved = cells.below & (cells.limits > 0) & (self.censored == "half")
        values[cells.rows] = np.where(halved, cells.limits / 2, cells.limits)
        return values

    def cleaned(self, values: Floats) -> Floats:
        unsound = self.is_sentinel(values) | self.is_outside(values)
        return np.where(unsound, np.nan, values) if unsound.any() else values

    def read(self, table: Table, name: str) -> Floats:
        """The column's readings, NaN elsewhere. Do not write to the result."""
        return self.cleaned(self.recorded(table, name))


def stated_rules(table: Table, settings: CleaningSettings) -> dict[str, ValueRule]:
    """For each numeric column, what the user has said about its values."""
    names = table.number_columns
    rules = dict.fromkeys(names, ValueRule(censored=settings.censored))
    for limit in settings.limits:
        name = match_column(names, limit.column, "numeric column with limits")
        rules[name] = replace(rules[name], low=limit.low, high=limit.high)
    for wanted in settings.no_negatives:
        name = match_column(names, wanted, "numeric column without negatives")
        rules[name] = replace(rules[name], low=max(rules[name].low or 0.0, 0.0))
    return rules


def learn_rules(
    table: Table, target: str, rows: Ints, settings: CleaningSettings, class_codes: Floats | None = None
) -> dict[str, ValueRule]:
    """The stated rules, with the sentinels that `rows` show each column to have. A class target gets none."""
    rules = stated_rules(table, settings)
    undone = {find_column(rules, name) for name in settings.keep_sentinels}
    index = as_index(rows)

    def learn(name: str, y: Floats | None) -> None:
        if name not in undone:
            values = rules[name].recorded(table, name)[index]
            # Whoever keeps the shutdowns wants their zeros too.
            rules[name] = _with_sentinels(rules[name], values, y, keep_zeros=settings.keep_shutdowns)

    if class_codes is None:
        learn(target, None)
    else:
        rules.pop(target, None)
    y = rules[target].read(table, target)[index] if class_codes is None else class_codes
    for name in rules.keys() - {target}:
        learn(name, y)
    return rules


def _with_sentinels(rule: ValueRule, values: Floats, target: Floats | None, keep_zeros: bool) -> ValueRule:
    sample = thinned(values)
    ceiling = size_ceiling(sample)
    rule = replace(rule, ceiling=ceiling, sentinels=sentinel_codes(sample[np.abs(sample) < ceiling]))
    if not keep_zeros and (values == 0).any() and zero_is_dropout(rule.cleaned(values), target):
        return replace(rule, sentinels=(*rule.sentinels, 0.0))
    return rule

"""The rows that the user has asked to leave out."""

from __future__ import annotations

import operator

import numpy as np

from woakelm.arrays import Mask
from woakelm.data.categories import encode
from woakelm.data.cleaning.settings import CleaningSettings, Rule
from woakelm.data.cleaning.values import ValueRule
from woakelm.data.columns import is_numbered, match_column
from woakelm.data.table import Table
from woakelm.errors import DataError

COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}


def excluded_stretches(table: Table, settings: CleaningSettings) -> dict[str, Mask]:
    """The rows of each excluded period or range, under its description."""
    stretches: dict[str, Mask] = {}
    times = table.local_times()
    for period in settings.periods:
        if times is None:
            raise DataError(
                f"The settings exclude {period}, but the file has no time column. "
                "Name the time column, or remove the period."
            )
        start, end = (np.datetime64(moment) for moment in period.moments())
        stretches[str(period)] = (times >= start) & (times <= end)
    for rows in settings.row_ranges:
        if rows.fingerprint == table.fingerprint:
            row_numbers = np.arange(1, len(table.frame) + 1)
            stretches[str(rows)] = (row_numbers >= rows.first) & (row_numbers <= rows.last)
    return stretches


def rule_holds(table: Table, rule: Rule, settings: CleaningSettings) -> Mask:
    """The rows that a rule leaves out. It never holds for a blank."""
    name = match_column(table.frame.columns, rule.column, "rule's column")
    if not isinstance(rule.value, str) and is_numbered(table, name):
        values = ValueRule(censored=settings.censored).recorded(table, name)
        holds: Mask = COMPARE[rule.comparison](values, rule.value) & ~np.isnan(values)
        return holds
    if rule.comparison not in ("=", "!="):
        raise DataError(f"The rule '{rule}' needs numbers, but '{name}' holds none. Use = or !=.")
    codes = encode(table, name, (rule.value if isinstance(rule.value, str) else f"{rule.value:.15g}",))[0]
    return np.equal(codes, 0) if rule.comparison == "=" else np.greater(codes, 0)


def excluded_rows(table: Table, settings: CleaningSettings) -> Mask:
    """Every row that a period, a range or a rule leaves out."""
    excluded = np.zeros(len(table.frame), dtype=bool)
    for mask in excluded_stretches(table, settings).values():
        excluded |= mask
    for rule in settings.rules:
        excluded |= rule_holds(table, rule, settings)
    return excluded

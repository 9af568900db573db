"""The account of the values that cleaning changed."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from woakelm.arrays import Floats, Ints, Mask
from woakelm.data.columns import numbers
from woakelm.data.dataset import LogEntry
from woakelm.data.preparation import Preparation
from woakelm.data.table import Table

CENSORED_AS = {"limit": "their limit", "half": "half their limit, or the limit itself if it is an upper one"}


def value_entries(table: Table, preparation: Preparation, rows: Ints) -> Iterator[LogEntry]:
    """Sentinels, impossible values and censored results among `rows` of the columns in use."""
    counted = np.zeros(len(table.frame), dtype=bool)
    counted[rows] = True
    for name, rule in preparation.rules.items():
        values = rule.recorded(table, name)
        sentinels = rule.is_sentinel(values) & counted
        if sentinels.any():
            reason = _sentinel_reason(values[sentinels])
            yield LogEntry("set to missing", reason, name, int(sentinels.sum()), "keep_sentinels")
        if outside := int((rule.is_outside(values) & counted & ~sentinels).sum()):
            yield LogEntry("set to missing", "outside its limits", name, outside)
        if name in table.censored and (count := int(counted[table.censored[name].rows].sum())):
            if rule.censored == "missing":
                yield LogEntry("set to missing", "censored results, such as <0.01", name, count)
            else:
                yield LogEntry(
                    "replaced", f"censored results taken as {CENSORED_AS[rule.censored]}", name, count
                )


def _sentinel_reason(found: Floats) -> str:
    listed = ", ".join(f"{value:.10g}" for value in np.unique(found)[:4])
    return f"the sentinel value {listed}, far from its other readings"


def fill_entries(preparation: Preparation, missing: Mask, rows: Ints) -> Iterator[LogEntry]:
    owners = preparation.owners
    for item in preparation.inputs:
        if item.kind == "text":
            reason = "blanks belong to no category"
        elif preparation.lags:
            reason = "blanks take the nearest value that the model may know"
        elif preparation.carry_forward:
            reason = "blanks take the last value before them"
        else:
            reason = f"blanks take the training median, {item.fill:.6g}"
        blank = missing[:, owners.index(item.name)]
        if blank.any() and (count := int(np.count_nonzero(blank[rows]))):
            yield LogEntry("filled", reason, item.name, count)


def lab_entries(table: Table) -> Iterator[LogEntry]:
    if lab := table.lab:
        for reason, count in lab.unmatched.items():
            yield LogEntry("set aside", f"lab results {reason}", lab.column, count)


def censored_share(table: Table, target: str) -> float:
    """The share of the target's results that were written like <0.01."""
    if target not in table.censored:
        return 0.0
    censored = len(table.censored[target].rows)
    return censored / max(1, censored + int((~np.isnan(numbers(table, target))).sum()))

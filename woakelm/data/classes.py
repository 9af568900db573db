"""Rows for a target that is a class, from one file or from separate training and test files."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from woakelm.arrays import Floats, Ints, Mask
from woakelm.data.categories import without_absent
from woakelm.data.cleaning import CleaningSettings
from woakelm.data.cleaning.exclusions import excluded_rows
from woakelm.data.columns import match_column
from woakelm.data.dataset import Dataset, Part
from woakelm.data.inputs import assign_roles
from woakelm.data.ledger import Ledger
from woakelm.data.prepare import prepare_roles
from woakelm.data.splits import SplitSettings, repeats_by_nature, row_codes
from woakelm.data.table import Table
from woakelm.errors import DataError


def prepare_classes(
    table: Table,
    target: str,
    features: tuple[str, ...] | None,
    cleaning: CleaningSettings,
    split: SplitSettings,
    seed: int,
    test_table: Table | None = None,
) -> Dataset:
    """As `prepare`, but `y` holds codes into `Dataset.labels` and a random split is stratified.

    The rows of a `test_table` come last and are the test part; their `table_rows` refer to that table.
    """
    roles = assign_roles(table, target, features, split.group, cleaning, is_class=True)
    if test_table is None:
        return prepare_roles(table, roles, cleaning, split, seed)
    dataset = prepare_roles(table, roles, cleaning, replace(split, test_size=0.0), seed)
    try:
        return _with_test_rows(dataset, _named_like(test_table, table), cleaning)
    except DataError as error:
        raise DataError(f"In the test file {test_table.name}: {error}") from None


def _named_like(table: Table, model: Table) -> Table:
    """Where only one of the files has a header, columns match by position."""
    if table.has_header == model.has_header or table.frame.shape[1] != model.frame.shape[1]:
        return table
    names = dict(zip(table.frame.columns, model.frame.columns, strict=True))
    return replace(
        table,
        frame=table.frame.rename(columns=names),
        time_column=names.get(table.time_column),
        censored={names[name]: cells for name, cells in table.censored.items()},
        digits={names[name]: count for name, count in table.digits.items()},
    )


def _copied_from(dataset: Dataset, X: Floats, codes: Ints) -> Mask:
    if repeats_by_nature(row_codes(dataset.X.T), dataset.y.astype(np.int64)):
        return np.zeros(len(X), dtype=bool)
    copies = row_codes([*np.vstack([dataset.X, X]).T, np.concatenate([dataset.y, codes])])
    return np.isin(copies[len(dataset.y) :], copies[: len(dataset.y)])


def _with_test_rows(dataset: Dataset, table: Table, cleaning: CleaningSettings) -> Dataset:
    preparation = replace(dataset.preparation, classes=dataset.labels)
    codes, labels = preparation.target_labels(
        table, match_column(table.frame.columns, preparation.target, "target")
    )
    X = preparation.transform(table).X
    ledger = Ledger(table)
    ledger.leave_out(codes < 0, "the target is blank in the test file", preparation.target)
    ledger.leave_out(excluded_rows(table, cleaning.suited_to(table)), "excluded from the test file")
    ledger.leave_out(_copied_from(dataset, X, codes), "in the test file, repeats a training row")
    rows = ledger.rows()
    if len(rows) == 0:
        raise DataError(f"No row is left to test on.{ledger.losses} Use a file of other, labelled rows.")
    codes, labels = without_absent(codes[rows], labels, len(dataset.labels))
    groups, times = dataset.groups, table.local_times()
    return replace(
        dataset,
        X=np.vstack([dataset.X, X[rows]]),
        y=np.concatenate([dataset.y, codes]),
        parts=np.concatenate([dataset.parts, np.full(len(rows), Part.TEST)]),
        table_rows=np.concatenate([dataset.table_rows, rows]),
        times=None
        if dataset.times is None or times is None
        else np.concatenate([dataset.times, times[rows]]),
        groups=None if groups is None else np.concatenate([groups, np.full(len(rows), groups.max() + 1)]),
        split_reason="The test rows come from a file of their own.",
        log=(*dataset.log, *ledger.log),
        labels=labels,
    )

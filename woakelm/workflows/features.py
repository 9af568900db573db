"""The raw columns that a model needs, and the forms in which a caller may give them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from woakelm.arrays import Floats, Ints
from woakelm.data.categories import encode
from woakelm.data.preparation import Preparation
from woakelm.data.reading import table_from_frame
from woakelm.data.table import Table
from woakelm.errors import DataError

Rows: TypeAlias = Table | pd.DataFrame | ArrayLike
OperatingPoint = Mapping[str, float | str | Floats | list[str]]


@dataclass(frozen=True)
class Feature:
    """A column that the model needs, as the fitted rows had it."""

    label: str  # with its unit
    typical: float | str
    low: float = 0.0
    high: float = 0.0
    categories: tuple[str, ...] = ()


def describe_features(table: Table, preparation: Preparation, rows: Ints) -> dict[str, Feature]:
    """From the given rows of the table."""
    features = {}
    categories = {item.name: item.categories for item in preparation.inputs if item.kind == "text"}
    for name in preparation.features:
        if name in categories:
            codes = encode(table, name, categories[name])[0][rows]
            counts = np.bincount(codes[codes >= 0], minlength=len(categories[name]))
            typical = categories[name][counts[: len(categories[name])].argmax()]
            features[name] = Feature(name, typical, categories=categories[name])
        else:
            values = preparation.rules[name].read(table, name)[rows]
            low, middle, high = np.nanquantile(values, [0, 0.5, 1], method="nearest").tolist()
            features[name] = Feature(table.label(name), middle, low, high)
    return features


def as_table(rows: Rows, features: Mapping[str, Feature]) -> Table:
    """Columns are matched by name; an array takes the order of `features`."""
    if isinstance(rows, Table):
        return rows
    if not isinstance(rows, pd.DataFrame):
        if np.ndim(rows) != 2 or np.shape(rows)[1] != len(features):
            raise DataError(f"The model takes rows of {len(features)} values: {list(features)}.")
        rows = pd.DataFrame(rows, columns=list(features))
    return table_from_frame(rows).zoned_like(rows)


def point_table(point: OperatingPoint, features: Mapping[str, Feature]) -> Table:
    """Rows at given values (or arrays of them), with the other inputs at their typical ones."""
    values = {name: np.atleast_1d(point.get(name, it.typical)) for name, it in features.items()}
    columns = dict(zip(values, np.broadcast_arrays(*values.values()), strict=True))
    return Table(pd.DataFrame(columns, index=None if columns else [0]))

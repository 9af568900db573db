"""Labels as categories: of a text input, or of a target that is a class."""

from __future__ import annotations

from collections import Counter

import numpy as np
import pandas as pd

from woakelm.arrays import Ints
from woakelm.data.cleaning.sequences import present
from woakelm.data.columns import is_numbered, labels, numbers, plain
from woakelm.data.table import Table

MOST_CLASSES = 100
MOST_FRACTIONAL_CLASSES = 10
FEW_VALUES = 10


def count_labels(table: Table, name: str, rows: Ints) -> Counter[str]:
    """How often each label occurs in `rows`. Of 'Pass' and 'pass ', the commoner stands for both."""
    codes, texts = labels(table, name)
    codes = codes[rows]
    sizes = np.bincount(codes[codes >= 0]).tolist()
    spelling: dict[str, str] = {}
    counts: Counter[str] = Counter()
    seen = pd.unique(codes[codes >= 0]).tolist()
    for code in sorted(seen, key=lambda code: -sizes[code]):
        spelling.setdefault(plain(texts[code]), texts[code].strip())
    for code in seen:
        counts[spelling[plain(texts[code])]] += sizes[code]
    return counts


def encode(table: Table, name: str, known: tuple[str, ...]) -> tuple[Ints, tuple[str, ...]]:
    """A code for each row (-1 where blank) and the label of each code: the known ones, then any others."""
    codes, texts = labels(table, name)
    places = {plain(label): place for place, label in enumerate(known)}
    if known and is_numbered(table, name):  # a spreadsheet that saves grade 01 again makes it 1
        numeric = pd.to_numeric(pd.Series(known, dtype=str), errors="coerce").dropna()
        by_value = {number: place for place, number in numeric.items()}
        places = {plain(text): by_value[float(text)] for text in texts if float(text) in by_value} | places
    found, recoded = list(known), []
    for text in texts:
        recoded.append(places.setdefault(plain(text), len(found)))
        if recoded[-1] == len(found):
            found.append(text.strip())
    return np.array([*recoded, -1], dtype=np.int64)[codes], tuple(found)


def classes_in(table: Table, name: str, rows: Ints) -> tuple[str, ...]:
    """The labels of `rows` in their natural order."""
    return tuple(sorted(count_labels(table, name, rows), key=float if name in table.number_columns else str))


def without_absent(codes: Ints, names: tuple[str, ...], known: int) -> tuple[Ints, tuple[str, ...]]:
    """Codes and labels without the new labels, those after the first `known`, that no code stands for."""
    kept = np.union1d(np.arange(known), codes)
    return np.searchsorted(kept, codes), tuple(names[code] for code in kept)


def why_not_classes(table: Table, name: str) -> str | None:
    """Why a column cannot be a class target, if it cannot."""
    column = table.frame[name]
    distinct, most = int(column.nunique()), min(MOST_CLASSES, max(FEW_VALUES, column.count() / 2))
    if name not in table.number_columns:
        return f"has {distinct:,} different labels, too many to be classes" if distinct > most else None
    values = present(numbers(table, name))
    if distinct > (most if (values == np.round(values)).all() else MOST_FRACTIONAL_CLASSES):
        return f"is continuous ({distinct:,} different numbers), not a class"
    return None


def suits_classify(table: Table, name: str) -> bool:
    """Whether a column looks like a class: text with a few labels, or a number with very few values."""
    if name in table.number_columns:
        values = present(numbers(table, name))
        # A glance at the first rows spares counting the values of a long continuous column.
        return len(np.unique(values[:1000])) <= FEW_VALUES and 2 <= len(np.unique(values)) <= FEW_VALUES
    return name != table.time_column and table.frame[name].nunique() > 1 and not why_not_classes(table, name)

"""CSV that Excel opens rightly, and in which text stays text."""

import codecs
import io

import pandas as pd
import pyarrow as pa
from pyarrow import compute, csv

FORMULA_START = r"^[=+\-@\t\r]"


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """Numbers keep every digit. The byte order mark tells Excel that this is UTF-8."""
    names = _inert(frame.columns).to_pylist()
    buffer = io.BytesIO()
    buffer.write(codecs.BOM_UTF8)
    csv.write_csv(pa.table([_cells(column) for _, column in frame.items()], names=names), buffer)
    return buffer.getvalue()


def _cells(column: pd.Series) -> pa.Array:
    if pd.api.types.is_numeric_dtype(column):
        return pa.array(column)
    if pd.api.types.is_datetime64_dtype(column):
        has_fractions = (column.dt.microsecond > 0).any()
        return pa.array(column).cast(pa.timestamp("us" if has_fractions else "s"), safe=False)
    codes, labels = pd.factorize(column)
    return _inert(labels).take(pa.array(codes, mask=codes < 0))


def _inert(labels: pd.Index) -> pa.Array:
    texts = pa.array(labels.astype(str), pa.string())
    return compute.replace_substring_regex(texts, FORMULA_START, r"'\0")

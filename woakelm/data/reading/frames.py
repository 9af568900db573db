"""Tables whose columns already have names and types: data frames and Parquet files."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from woakelm.data.reading import limits
from woakelm.data.reading.cells import Cells, blanks, cells_from, trimmed
from woakelm.data.reading.grid import Body
from woakelm.errors import FileError

PARQUET = b"PAR1"


def parquet_body(content: bytes) -> Body:
    import pyarrow.parquet  # slow to import, and rarely needed

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(content))
        about = file.metadata
        limits.check_shape(about.num_rows, about.num_columns)
        limits.check_unpacked_size(
            sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
        )
        frame = file.read().to_pandas()
    except (pa.ArrowException, OSError, UnicodeError, KeyError, TypeError):
        raise FileError("The Parquet file is damaged or incomplete. Copy or export it again.") from None
    return frame_body(frame)


def frame_body(frame: pd.DataFrame) -> Body:
    series = [(_name(name), frame.iloc[:, place]) for place, name in enumerate(frame.columns)]
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    series[:0] = [
        (_name(index.name or "Time"), pd.Series(index))
        for index in levels
        if (index.name or isinstance(index, pd.DatetimeIndex)) and index.name not in frame.columns
    ]
    return Body([replace(_cells(values), name=name) for name, values in series], np.arange(len(frame)) + 1)


def _name(label: object) -> str:
    return " ".join(map(str, label if isinstance(label, tuple) else [label])).strip()


def _cells(values: pd.Series) -> Cells:
    blank = blanks(len(values))
    if isinstance(values.dtype, pd.DatetimeTZDtype):
        return Cells(pa.array(values.astype(str).where(values.notna()), from_pandas=True).cast(pa.string()))
    if values.dtype.kind == "M":
        return Cells(blank, values.to_numpy(dtype="datetime64[us]", copy=True))
    if values.dtype.kind in "iuf" or pd.api.types.infer_dtype(values) == "decimal":
        return Cells(blank, values.to_numpy(dtype=float, na_value=np.nan, copy=True))
    if isinstance(values.dtype, pd.StringDtype):
        return Cells(trimmed(pa.chunked_array(pa.array(values)).combine_chunks().cast(pa.string())))
    return cells_from(values.astype(object).where(values.notna(), None).tolist())

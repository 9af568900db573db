"""The reading in words."""

from collections import Counter

import numpy as np

from woakelm.data.reading.date_order import ORDERS
from woakelm.data.reading.draft import BLANK
from woakelm.data.reading.text import SEPARATORS
from woakelm.data.reading.words import counted, quoted
from woakelm.data.table import Table


def summarise(table: Table) -> str:
    """One line, such as: 60 rows and 6 columns; UTF-8, comma-separated, header in row 1; time in "Date"."""
    understood = table.understood
    form = []
    if understood.sheet is not None:
        form.append(
            f"sheet {quoted(understood.sheet)}" + f" of {len(table.sheets)}" * (len(table.sheets) > 1)
        )
    if understood.encoding:
        form.append(understood.encoding)
    if understood.separator:
        form.append(f"{SEPARATORS.get(understood.separator, quoted(understood.separator))}-separated")
    if understood.decimal == ",":
        form.append("decimal comma")
    if understood.header_row is not None:
        form.append(f"header in row {understood.header_row}" if understood.header_row else "no header")
    size = f"{counted(len(table.frame), 'row')} and {counted(table.frame.shape[1], 'column')}"
    return "; ".join(filter(None, [size, ", ".join(form), _period(table)])) + "."


def _period(table: Table) -> str:
    times = table.local_times()
    if times is None or table.time_column is None or np.isnat(times).all():
        return "no time column"
    first, last = (str(end)[:16].replace("T", " ") for end in (np.fmin.reduce(times), np.fmax.reduce(times)))
    order = f" ({ORDERS[table.understood.date_order]})" if table.understood.date_order else ""
    return f"time in {quoted(table.time_column)}{order}, from {first} to {last}"


def missing_notes(table: Table) -> list[str]:
    kinds = sum((Counter(counts) for counts in table.missing.values()), Counter[str]())
    del kinds[BLANK]
    if not kinds:
        return []
    common = ", ".join(f"{quoted(kind)} {count:,}" for kind, count in kinds.most_common(6))
    return [f"{counted(kinds.total(), 'cell')} read as missing: {common}{', …' * (len(kinds) > 6)}"]

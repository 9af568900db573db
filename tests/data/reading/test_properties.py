"""A table saved in any form reads back bit for bit, and any bytes give a table or a named error."""

import csv
import io
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from woakelm.data.reading import bulk, delimited, read_table
from woakelm.errors import WoaKelmError

FORMS = sorted((Path(__file__).parents[2] / "forms").glob("*.[ctx]*"))
DATE_FORMS = [
    "%Y-%m-%d %H:%M:%S",
    "%d/%m/%Y %H:%M",
    "%m/%d/%Y %I:%M:%S %p",
    "%d.%m.%Y %H:%M",
    "%d %b %Y %H:%M",
]
NAMES = ["FI101", "Feed flow", "温度", "T (°C)", "10-PI-103.PV", "Yield, %", "y", "Na"]


def random_frame(seed):
    rng = np.random.default_rng(seed)
    rows = rng.choice([1, 2, 3, 20, 500])
    frame = pd.DataFrame()
    if rng.random() < 0.7:
        frame["Time"] = pd.date_range("2024-03-13 21:00", periods=rows, freq="10min", unit="us")
    for place, name in enumerate(rng.permutation(NAMES)[: rng.integers(2, 7)].tolist()):
        values = rng.normal(size=rows) * 10.0 ** rng.integers(-2, 7)
        frame[name] = values.round(rng.choice([0, 2, 3, 12])) if place else values
        frame.loc[(rng.random(rows) < 0.1) & (place > 0), name] = np.nan
    if rng.random() < 0.4:
        frame["Grade"] = pd.Series(
            rng.choice(["Top cut", "B", "316L", 'pipe 2"', "a,b;c"], rows), dtype="str"
        )
    return frame


def saved_as_text(frame, choose):
    separator = choose(",;\t|")
    marks = str.maketrans(",.", choose([",.", " ."] if separator == "," else [",.", ".,", " ,", "'."]))
    grouping, missing, date_form = choose(["", ","]), choose(["", "Bad", "#N/A", "NaN"]), choose(DATE_FORMS)

    def written(cell):
        if isinstance(cell, float):
            return missing if np.isnan(cell) else format(cell, grouping).translate(marks)
        return cell if isinstance(cell, str) else cell.strftime(date_form)

    rows = [*choose([[], [["Unit 100 report"], ["Interval (min)", 10], []]]), list(frame)]
    rows += choose([[], [["" if name in ("Time", "Grade") else "kg/h" for name in frame]]])
    trailing = choose([[], [""]])
    rows += [[*map(written, row), *trailing] for row in frame.itertuples(index=False)]
    rows += choose([[], [[], ["End of report"]]])
    text = io.StringIO()
    quoting = choose([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(
        text, delimiter=separator, lineterminator=choose(["\n", "\r\n", "\r"]), quoting=quoting
    ).writerows(rows)
    return text.getvalue().encode(choose(["utf-8", "utf-8-sig", "utf-16"]))


@pytest.mark.parametrize("seed", range(120))
def test_text_round_trip(seed, monkeypatch):
    monkeypatch.setattr(delimited, "LARGE_BYTES", 0 if seed % 2 else 2**30)  # with and without the short cut
    frame = random_frame(seed)
    table = read_table(saved_as_text(frame, random.Random(seed).choice))
    pd.testing.assert_frame_equal(table.frame, frame, check_exact=True)


@pytest.mark.parametrize("seed", range(10))
def test_workbook_and_parquet_round_trip(seed):
    frame = random_frame(seed).map(lambda cell: float(f"{cell:.15g}") if isinstance(cell, float) else cell)
    frame = frame.astype(random_frame(seed).dtypes)
    workbook, parquet = io.BytesIO(), io.BytesIO()
    frame.to_excel(workbook, index=False, startrow=seed % 4, startcol=seed % 3, engine="xlsxwriter")
    frame.to_parquet(parquet)
    for content in (workbook, parquet):
        pd.testing.assert_frame_equal(read_table(content).frame, frame, check_exact=True)


@pytest.mark.parametrize("path", FORMS, ids=lambda path: path.name)
def test_the_short_cut_for_large_files_changes_nothing(path, monkeypatch):
    def outcome():
        try:
            table = read_table(path)
        except WoaKelmError as error:
            return str(error)
        return table.frame.to_csv(), table.summary, table.notes, table.missing

    expected = outcome()
    monkeypatch.setattr(delimited, "LARGE_BYTES", 0)
    monkeypatch.setattr(bulk, "BLOCK_BYTES", 700)
    assert outcome() == expected


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("late", ["", "NaN,x", ",", "Bad,x", '2.5,"two\nlines"', "2.5", "2.5,x,7"])
def test_the_short_cut_minds_a_late_line(monkeypatch, end, late):
    lines = [f"2024-03-13 10:{row // 60:02}:{row % 60:02},{row}.5,x" for row in range(300)]
    lines[200] = late and f"2024-03-13 10:03:20,{late}"
    content = end.join(["Time,Flow,Note", *lines]).encode()
    expected = read_table(content)
    monkeypatch.setattr(delimited, "LARGE_BYTES", 0)
    monkeypatch.setattr(bulk, "BLOCK_BYTES", 700)
    table = read_table(content)
    pd.testing.assert_frame_equal(table.frame, expected.frame)
    assert (table.notes, table.missing) == (expected.notes, expected.missing)


def mangled(seed):
    rng = random.Random(seed)
    content = bytearray(rng.choice(FORMS).read_bytes())
    if not content.startswith((b"PK", b"\xd0\xcf")):
        del content[rng.choice([60, 200, 600, 5000]) :]
    pieces = [
        b"",
        b'"',
        b",",
        b";",
        b"\n",
        b"\r",
        b" ",
        b"\x00",
        b"-",
        b":",
        b"9" * 30,
        b"e999",
        "²".encode(),
    ]
    for _ in range(rng.choice([1, 3, 20])):
        start = rng.randrange(len(content) + 1)
        content[start : start + rng.choice([0, 1, 1, 30])] = rng.choice([*pieces, rng.randbytes(1)])
    return bytes(content) if seed % 20 else rng.randbytes(rng.randrange(200))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("batch", range(4))
def test_any_bytes_give_a_sound_table_or_a_named_error(batch):
    for seed in range(100 * batch, 100 * batch + 100):
        try:
            table = read_table(mangled(seed))
        except WoaKelmError:
            continue
        assert len(table.frame) > 0
        assert table.frame.columns.is_unique
        assert not np.isinf(table.frame[table.number_columns].to_numpy(dtype=float)).any()

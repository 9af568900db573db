import io
import json
import zipfile
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.plants import plant, tuned
from woakelm.errors import StorageError
from woakelm.export import tune_files, workbook
from woakelm.export.csv_file import csv_bytes
from woakelm.export.settings_file import load_settings
from woakelm.export.tune_files import FILES, parameters_workbook

AWKWARD = {"a": "=1+1", "b": "</script><b>x</b>", "idle": "{=SUM(1)}", "y": "=流量!A1"}


@pytest.fixture(scope="module")
def result():
    frame = plant().rename(columns=AWKWARD)
    frame.iloc[:3, 0] = np.nan
    return tuned(frame, target=AWKWARD["y"])


@pytest.mark.parametrize("build", [FILES["results.xlsx"], parameters_workbook])
def test_names_stay_text_in_workbooks(result, build):
    book = openpyxl.load_workbook(io.BytesIO(build(result)))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert set(AWKWARD.values()) <= {cell.value for cell in cells}
    assert not [cell for cell in cells if cell.data_type == "f"]
    assert dict(book["Parameters"].values)["C"] == pytest.approx(result.summary()["parameters"]["C"])


def test_the_workbook_has_native_charts_with_plain_titles(result):
    archive = zipfile.ZipFile(io.BytesIO(FILES["results.xlsx"](result)))
    charts = [
        archive.read(name).decode() for name in archive.namelist() if name.startswith("xl/charts/chart")
    ]
    assert len(charts) == 3
    assert not [chart for chart in charts if "<c:f>流量" in chart]


def test_a_long_sheet_says_what_it_left_out(result, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_ROWS", 200)
    sheet = openpyxl.load_workbook(io.BytesIO(FILES["results.xlsx"](result)))["Predictions"]
    assert sheet.max_row == 201
    assert "first 97 rows are left out" in sheet[1][-1].value


def test_names_stay_text_in_the_report(result):
    report = FILES["report.html"](result).decode()
    assert "<b>x</b>" not in report
    assert "&lt;b&gt;x&lt;/b&gt;" in report


def test_csv_keeps_digits_text_and_chinese():
    frame = pd.DataFrame({"=流量": [-0.1 / 3, np.nan], "note": ["@cmd", None]})
    content = csv_bytes(frame)
    back = pd.read_csv(io.BytesIO(content), engine="pyarrow")
    assert content.startswith(b"\xef\xbb\xbf")
    assert back.iloc[0].to_dict() == {"'=流量": -0.1 / 3, "note": "'@cmd"}


def test_parameters_hold_scaling_and_versions(result):
    record = json.loads(FILES["parameters.json"](result))
    train = result.X[result.rows.of("train"), 0]
    assert record["scaling"]["=1+1"] == {"low": train.min(), "span": np.ptp(train)}
    assert record["versions"]["numpy"] == np.__version__


def test_settings_come_back_whole_and_a_misspelt_key_is_named(result):
    content = FILES["settings.json"](result)
    assert load_settings(content) == result.settings
    with pytest.raises(StorageError, match="'wales'"):
        load_settings(content.replace(b'"whales"', b'"wales"'))


def test_cells_keep_within_what_excel_can_hold():
    table = pd.DataFrame(
        {
            "text": ["x" * 40_000, "<r>a & b</r>", None],
            "time": pd.to_datetime(["1899-12-31 08:00", None, "2024-02-29 23:59"]),
            "count": pd.array([None, 2, 3], dtype="Int64"),
            "value": [np.nan, -0.25, 1e300],
        }
    )
    book = workbook.Workbook()
    book.add_table("Odd", table)
    _, first, second, third = openpyxl.load_workbook(io.BytesIO(book.finish())).active.values
    assert (len(first[0]), first[0][-5:]) == (32_767, "cell)")
    assert first[1:] == ("1899-12-31 08:00:00", None, None)
    assert second == ("<r>a & b</r>\u200b", None, 2, -0.25)
    assert third == (None, datetime(2024, 2, 29, 23, 59), 3, 1e300)


def test_parameters_too_many_for_a_sheet_lose_only_kernel_terms(monkeypatch):
    result = tuned(plant(), "auto")
    names = [
        name for name, _ in openpyxl.load_workbook(io.BytesIO(parameters_workbook(result))).active.values
    ]
    kept = next(row for row, name in enumerate(names) if name.startswith("terms"))
    monkeypatch.setattr(tune_files, "MOST_ROWS", kept)
    sheet = openpyxl.load_workbook(io.BytesIO(parameters_workbook(result))).active
    assert {"C", "sigma", "seed", "versions.numpy"} <= {cell.value for cell in sheet["A"]}
    assert f"last {len(names) - 1 - kept:,} values are left out" in sheet[1][-1].value

"""Numbers, missing values and text."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from woakelm.data.reading import delimited, read_table, table_from_frame
from woakelm.errors import AmbiguousFileError


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1 234,5", 1234.5),
        ("1\u202f234\u00a0567,5", 1234567.5),
        ("1’234.5", 1234.5),
        ("12,34,567.5", 1234567.5),
        ("−2.5", -2.5),
        ("(2.5)", -2.5),
        ("2,5-", -2.5),
        ("+.5", 0.5),
        ("-4,340278E-04", -4.340278e-04),
        ("1.5D+02", 150),
        ("１２．５", 12.5),
        ("$1,200.50", 1200.5),
        ("12,5 %", 12.5),
        ("12.5 m³/h", 12.5),
        ("-3.5°C", -3.5),
    ],
)
def test_number_as_a_locale_writes_it(read, cells, written, value):
    assert cells(read("n\tx", *(f"{n}\t{written}" for n in range(3))))["x"] == [value] * 3


def test_a_unit_in_the_cells_is_kept_and_another_unit_is_not_mixed_in(read, cells):
    table = read("n,mass", "1,1.5 kg", "2,2.5 kg", "3,500 g", "4,3.5 kg")
    assert cells(table)["mass"] == [1.5, 2.5, None, 3.5]
    assert table.label("mass") == "mass (kg)"


@pytest.mark.parametrize("lines", [("a\tb", "1,234\t5", "2,345\t6"), ("a;b", "1.234;5", "2.345;6")])
def test_a_mark_that_nothing_settles_is_asked_about(read, lines):
    with pytest.raises(AmbiguousFileError, match=r'"1.234" on line 2.*--decimal') as refusal:
        read(*lines)
    assert refusal.value.option == "decimal"
    assert {read(*lines, decimal=mark).frame["a"][0] for mark in ".,"} == {1.234, 1234}


@pytest.mark.parametrize(
    ("lines", "value"),
    [
        (("a;b", "1.234;5,5", "2.345;6"), 1234),
        (("a\tb", "1,234\t5.5", "2,345\t6"), 1234),
        (("a;b", "1,234;5", "2,345;6"), 1.234),
        (("a,b", "1.234,5", "2.345,6"), 1.234),
        (("a\tb", *["1,234\t5"] * 777, "0,234\t5", *["1,234\t5"] * 777), 1.234),
    ],
)
def test_evidence_elsewhere_settles_the_mark(read, lines, value):
    assert read(*lines).frame["a"][0] == value


def test_a_rare_comma_among_small_decimals_is_not_taken_for_thousands(read):
    table = read("a;b", *(f"1.{n}5;2" for n in range(20)), "1,234;2", "1,5;2")
    assert table.frame["a"].max() < 2
    assert table.missing["a"] == {"doubtful decimal mark": 1}


def test_missing_values_are_counted_by_kind(read):
    words = ["Bad", "Bad", "", "NaN", "inf", "-1e999", "#DIV/0!", "<0.01", "> 500", "-9999", "1.5"]
    table = read("n,x", *(f"{n},{word}" for n, word in enumerate(words)))
    assert table.frame["x"].dropna().tolist() == [-9999, 1.5]
    assert table.missing["x"] == {
        **{"Bad": 2, "blank": 1, "NaN": 1, "infinite": 2, "#DIV/0!": 1},
        **{"below a limit": 1, "above a limit": 1},
    }
    censored = table.censored["x"]
    assert [list(part) for part in (censored.rows, censored.limits, censored.below)] == [
        [7, 8],
        [0.01, 500],
        [1, 0],
    ]


@pytest.mark.parametrize(
    ("column", "is_text"),
    [
        (["Good", "Bad", "OK"] * 9, True),
        (["None", "NA", "Scratch"] * 9, True),
        (["None", "Bad"] * 9, True),
        (["304", "316L", "321", "304"] * 9, True),
        ([f"7E{n:05}" if n % 9 == 0 else f"7A{n:05}" for n in range(300)], True),
        (["Ausfall"] * 70 + [f"{n}.5" for n in range(30)], False),
        (["I/O Timeout"] * 99 + ["3"], False),
        (["Bad"] * 30, False),
        (["<0.01"] * 3, False),
        ([""] * 3, False),
    ],
)
def test_categories_stay_text_and_measurements_stay_numbers(read, column, is_text):
    table = read("n,x", *(f"{n},{cell}" for n, cell in enumerate(column)))
    assert len(table.frame) == len(column)
    assert table.text_columns == ["x"] * is_text
    assert not is_text or table.frame["x"].tolist() == column


def test_text_numbers_in_a_workbook_leave_its_true_numbers_alone(workbook, cells):
    table = read_table(workbook(Data=[["a", "b"], [1.234, True], ["1.234,5", False], ["2,5", True]]))
    assert cells(table) == {"a": [1.234, 1234.5, 2.5], "b": ["True", "False", "True"]}


def test_a_frame_is_converted_row_for_row_and_left_untouched(cells):
    frame = pd.DataFrame(
        {" a ": [1, None, np.inf], 7: ["1.5", None, "Bad"], "grade": pd.Categorical(["A", None, "B"])},
        index=pd.DatetimeIndex(["2024-01-01", None, "2024-01-03"], tz="Europe/Berlin"),
    )
    before = frame.copy()
    assert cells(table_from_frame(frame)) == {
        "Time": ["2023-12-31 23:00", None, "2024-01-02 23:00"],
        "a": [1, None, None],
        "7": [1.5, None, None],
        "grade": ["A", None, "B"],
    }
    pd.testing.assert_frame_equal(frame, before)


def test_doubtful_dates_do_not_stop_a_frame():
    assert table_from_frame(pd.DataFrame({"Date": ["01/02/2024"], "x": [1.0]})).text_columns == ["Date"]


@pytest.mark.parametrize("large", [False, True])
def test_padded_numbers_stay_numbers_and_keep_their_width(read, monkeypatch, large):
    monkeypatch.setattr(delimited, "LARGE_BYTES", 0 if large else 2**22)
    table = read("Batch No,SampleID,Wind,Flow", "007,0100,045,1.5", "010,0101,270,2.5")
    assert table.frame.to_numpy().tolist() == [[7, 100, 45, 1.5], [10, 101, 270, 2.5]]
    assert table.digits == {"Batch No": 3, "SampleID": 4, "Wind": 3}


def test_a_frame_keeps_its_named_index_and_numbers_of_any_type():
    frame = pd.DataFrame(
        {"a": [Decimal("1.234"), None], "b": pd.Series([np.float64(1.5), "Bad"], dtype=object)}
    ).set_axis(pd.Index(["x", "y"], name="Unit"))
    assert table_from_frame(frame).frame.iloc[0].to_dict() == {"Unit": "x", "a": 1.234, "b": 1.5}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("row", [0, 4_000, 19_999])
def test_a_special_character_is_found_anywhere_in_a_long_file(encoding, row):
    notes = ["fine"] * 20_000
    notes[row] = "über 90 °C"
    content = "Flow,Note\n" + "".join(f"1.5,{note}\n" for note in notes)
    assert read_table(content.encode(encoding)).frame.Note.tolist() == notes

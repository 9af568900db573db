"""Long and paired layouts, several files, and common intervals."""

import pytest

from woakelm.data.reading import NamedBytes, read_table
from woakelm.errors import FileError

A, B, C, D = (f"2024-03-13 10:{n}0" for n in range(4))


def file(name, *lines):
    return NamedBytes(name, "\n".join(lines).encode())


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("Quality", "Good", "Bad_Stale"),
        ("Quality", "Хорошо", "Плохо"),
        ("Quality", 192, 0),
        ("Quality", 0, 1),
        ("Validity", 1, 0),
        ("Status", "", "Bad"),
    ],
)
def test_long_layout_with_each_vendors_quality(read, cells, name, good, bad):
    rows = [
        f"{B},TI,21.5,{good},°C",
        f"{A},TI,0,{bad},°C",
        f"{A},Pump,Running,{good},",
        f"{C},Pump,Stopped,{good},",
    ]
    table = read(f"DateTime,TagName,Value,{name},Units", *rows)
    assert cells(table) == {
        "DateTime": [A, B, C],
        "TI": [None, 21.5, None],
        "Pump": ["Running", None, "Stopped"],
    }
    assert (table.units, table.missing["TI"]) == ({"TI": "°C"}, {"bad quality": 1, "blank": 1})


@pytest.mark.parametrize(
    "header", [[], ["Zeit,Messpunkt,Wert"], ["TS,NAME,IP_TREND_VALUE"], ["Time,Tag,Average"]]
)
def test_long_layout_under_other_names_or_none(read, cells, header):
    table = read(*header, f"{A},FI,1.5", f"{A},TI,2.5", f"{B},FI,3.5", f"{B},TI,4.5")
    assert list(cells(table).items())[1:] == [("FI", [1.5, 3.5]), ("TI", [2.5, 4.5])]


def test_a_historians_own_columns_are_left_out_by_name(read, cells):
    table = read("DateTime,TagName,Value,vValue,Internal", f"{A},FI,1.5,1.5,7", f"{B},FI,2.5,2.5,8")
    assert cells(table) == {"DateTime": [A, B], "FI": [1.5, 2.5]}
    assert '"vValue", "Internal"' in table.notes[1]


def test_a_repeated_reading_is_counted(read, cells):
    table = read("Tag,Time,Value", f"FI,{A},1.5", f"FI,{A},2.5")
    assert cells(table) == {"Time": [A], "FI": [2.5]}
    assert "1 reading left out" in table.notes[1]


@pytest.mark.parametrize(
    "lines",
    [
        ["Time,Shift,Output", f"{A},Day,1", f"{A},Night,2", f"{B},Day,3", f"{B},Night,4"],
        ["Time,Name,Result", f"{A},S1,1", f"{B},S2,2", f"{C},S3,3", f"{D},S4,4"],
        ["Time,Sensor,Temp,Value", f"{A},S1,5,1", f"{A},S2,6,2", f"{B},S1,7,3", f"{B},S2,8,4"],
        ["Time,Name,Temp,Quality", f"{A},R1,5,1.5", f"{A},R2,6,2.5", f"{B},R1,7,3.5", f"{B},R2,8,4.5"],
        ["Start,a,Mid,b,End,c", *[f"{A},1,{B},2,{C},3"] * 4],
        ["Time,Temp,Quality", f"{A},5,Good", f"{B},6,Bad", f"{C},7,Good", f"{D},8,Bad"],
    ],
)
def test_ordinary_tables_are_not_reshaped(read, lines):
    table = read(*lines)
    assert (list(table.frame), len(table.frame), table.missing) == (lines[0].split(","), 4, {})


@pytest.mark.parametrize(
    "header",
    [
        ["Time,FI,Time,TI"],
        ["FI Time,FI ValueY,TI Time,TI ValueY"],
        ["FI,,TI,"],
        ["FI,,TI,", "Time,Value,Time,Value"],
        [",FI,,TI"],
    ],
)
def test_a_time_column_for_each_tag(read, cells, header):
    table = read(*header, f"{A},1.5,{B},5.5", f"{B},2.5,{D},6.5", f"{C},3.5,,")
    assert cells(table) == {"Time": [A, B, C, D], "FI": [1.5, 2.5, 3.5, None], "TI": [None, 5.5, None, 6.5]}


def test_a_quality_column_for_each_tag(read, cells):
    table = read("Time,FI,FI Quality,TI,TI Quality", f"{A},0,Bad,2.5,Good", f"{B},3.5,Good,4.5,Good")
    assert cells(table) == {"Time": [A, B], "FI": [None, 3.5], "TI": [2.5, 4.5]}


def test_a_common_interval_uses_no_later_value(read, cells):
    readings = [("FI", "00", 1), ("TI", "01", 5), ("FI", "11", 2), ("FI", "19", "Bad"), ("TI", "29", 6)]
    table = read("Tag,Time,Value", *(f"{t},2024-03-13 10:{m},{v}" for t, m, v in readings), interval="10min")
    assert cells(table) == {"Time": [A, B, C, D], "FI": [1, 1, None, None], "TI": [None, 5, 5, 6]}
    assert table.held["TI"].tolist() == [False, False, True, False]


def test_periods_are_stacked_without_doubling_the_overlap(cells):
    earlier = file("1.csv", "Time,FI,y", f"{A},1,<0.5", f"{B},2,")
    later = file("2.csv", "Zeit;y;fi", f"{B};7,5;2", f"{C};8,5;3", f"{D};9,5;4")
    table = read_table([earlier, later, earlier])
    assert cells(table) == {"Time": [A, B, C, D], "FI": [1, 2, 3, 4], "y": [None, 7.5, 8.5, 9.5]}
    assert table.censored["y"].rows.tolist() == [0]


def test_samples_that_share_a_date_are_not_taken_for_overlap(cells):
    first = file("1.csv", "Date,y", "2024-03-01,1", "2024-03-02,2", "2024-03-02,3")
    second = file("2.csv", "Date,y", "2024-03-02,3", "2024-03-02,4", "2024-03-09,5")
    assert cells(read_table([second, first]))["y"] == [1, 2, 3, 4, 5]


def test_tags_are_joined_by_the_local_clock(cells):
    zoned = file("1.csv", "Time,FI", f"{A}+01:00,1", f"{B}+01:00,2")
    table = read_table([zoned, file("2.csv", "Time,TI", f"{B},5", f"{C},6")])
    assert list(cells(table).items())[1:] == [("FI", [1, 2, None]), ("TI", [None, 5, 6])]
    assert str(table.local_times()[0]).startswith("2024-03-13T10:00")


def test_one_file_a_tag_takes_the_files_names(cells):
    files = [file(f"{tag}.csv", "Time,Value", f"{A},{n}", f"{B},{n}") for n, tag in enumerate(["FI", "TI"])]
    assert cells(read_table(files)) == {"Time": [A, B], "FI": [0, 0], "TI": [1, 1]}


def test_one_file_settles_the_dates_of_another(cells):
    table = read_table([file("1.csv", "Date,y", "01/03/2024,1"), file("2.csv", "Date,y", "13/03/2024,2")])
    assert cells(table)["Date"] == ["2024-03-01 00:00", "2024-03-13 00:00"]


def test_files_without_times_are_stacked_only_if_alike(cells):
    first = file("1.csv", "a,b", "1,2")
    assert cells(read_table([first, file("2.csv", "b,a ", "4,3")])) == {"a": [1, 3], "b": [2, 4]}
    with pytest.raises(FileError, match=r"1\.csv has no time column"):
        read_table([first, file("2.csv", "c,d", "3,4")])


def test_a_reading_without_confidence_is_missing(read, cells):
    rows = (f"FI101,2024-03-13 10:0{at},{at}.5,{sure}" for at, sure in enumerate([100, -1, 80, 0]))
    assert cells(read("Tag Name,Timestamp,Value,Confidence", *rows))["FI101"] == [0.5, None, 2.5, None]


def test_a_labs_qualifier_censors_its_result(read, cells):
    rows = (f"2024-03-1{at + 3},Fe,{sign},{at}.5" for at, sign in enumerate(["", "<", "=", ">"]))
    table = read("Sampled,Analyte,Qualifier,Result", *rows)
    assert cells(table)["Fe"] == [0.5, None, 2.5, None]
    assert (table.censored["Fe"].limits.tolist(), table.censored["Fe"].below.tolist()) == ([1.5, 3.5], [1, 0])

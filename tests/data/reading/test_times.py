"""Dates, times of day and zones."""

from datetime import date, datetime, time

import pandas as pd
import pytest

from woakelm.data.reading import read_table
from woakelm.errors import AmbiguousFileError


@pytest.fixture
def times(read):
    def read_times(*written, name="Timestamp", **options):
        table = read(f"{name};x", *(f"{cell};{n}.5" for n, cell in enumerate(written)), **options)
        return [str(moment) for moment in table.frame[table.time_column]] if table.time_column else None

    return read_times


@pytest.mark.parametrize(
    "written",
    [
        *("2024-03-13T21:05", "2024/3/13 21:05:00.000", "13.03.24 21:05", "13.03.2024, 21:05:00,0"),
        *("13-Mar-24 21:05:00", "13-MAR-24 21:05:00.0", "13MAR2024:21:05:00", "March 13th, 2024 9:05 p.m."),
        *("Wed Mar 13 21:05:00 2024", "Wed, 13 Mar 2024 22:05:00 +0100", "3/13/2024 9:05:00\u202fPM"),
        *("13. März 2024 21:05", "13 mars 2024 21h05", "13 de marzo de 2024 21:05", "13.3.2024 21.05.00"),
        *("2024年3月13日 下午 09:05:00", "2024年03月13日21时05分", "2024-03-13 오후 9:05:00"),
        *("20240313210500", "20240313T210500Z", "202403132105", "2024-03-13_21-05-00", "21:05 13/03/2024"),
        *("2024-03-13 16:05:00 EST", "2024-03-14 02:35:00+05:30", "2024-03-13T22:05+01:00[Europe/Berlin]"),
        *("45364.87847222", "45364,87847222", "1710363900", "1710363900000", "3793208700.0"),
        *("2024-03-13 21:05:00.0000000", "2024-03-13 21:05:00:000", "2024-03-13 21:05:00 CST"),
    ],
)
def test_spelling_of_a_time(times, written):
    assert times(written, written) == ["2024-03-13 21:05:00"] * 2


@pytest.mark.parametrize("name", ["Run time", "Time (s)", "Time", "Flow", "Update count"])
def test_numbers_that_merely_could_be_dates_stay_numbers(times, name):
    assert times("45000", "45001", "45002", name=name) is None


@pytest.mark.parametrize(
    "written",
    [
        ("01/02/2024", "01/03/2024", "01/04/2024"),
        ("01/02/2024 10:00", "01/02/2024 11:00"),
        ("01/02/2024", "02/02/2024", "07/02/2024"),
    ],
)
def test_an_open_order_is_asked_about(times, written):
    with pytest.raises(AmbiguousFileError, match=r'"01/02/2024" on line 2.*--date-order') as refusal:
        times(*written)
    assert refusal.value.option == "date_order"
    assert times(*written, date_order="dmy")[0].startswith("2024-02-01")
    assert times(*written, date_order="mdy")[0].startswith("2024-01-02")


@pytest.mark.parametrize("form", ["%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p", "%y/%m/%d %H:%M", "%d-%m-%y %H:%M"])
@pytest.mark.parametrize(
    ("start", "count", "step"), [("2024-03-05 20:00", 40, "h"), ("2023-01-01", 30, "MS")]
)
def test_regular_spacing_settles_the_order(times, form, start, count, step):
    moments = pd.date_range(start, periods=count, freq=step)
    assert times(*moments.strftime(form)) == [str(moment) for moment in moments]


def test_a_date_in_the_title_settles_the_order(read, cells):
    assert cells(read("Printed 25/02/2024", "Date,x", "01/02/2024,1"))["Date"] == ["2024-02-01 00:00"]


def test_two_orders_in_one_column_or_a_wrong_one_are_refused(times):
    with pytest.raises(AmbiguousFileError, match="mixes"):
        times("13/02/2024", "02/14/2024", "15/02/2024")
    with pytest.raises(AmbiguousFileError, match="line 3"):
        times("12/02/2024", "13/02/2024", date_order="mdy")


def test_dates_that_excel_swapped_are_put_right(workbook):
    dates = [date(2024, day, 3) if day <= 12 else f"{day}/03/2024" for day in range(9, 16)]
    table = read_table(workbook(Data=[["Date", "x"], *([cell, 1.5] for cell in dates)]))
    assert table.frame["Date"].tolist() == list(pd.date_range("2024-03-09", "2024-03-15"))


@pytest.mark.parametrize("midnight", ["13/03/2024 24:00", "13/03/2024 00:00", "14/03/2024 00:00"])
@pytest.mark.parametrize("direction", [1, -1])
def test_the_midnight_that_ends_a_day(times, midnight, direction):
    written = ["13/03/2024 23:30", "13/03/2024 23:45", midnight, "14/03/2024 00:15"]
    expected = [str(moment) for moment in pd.date_range("2024-03-13 23:30", periods=4, freq="15min")]
    assert times(*written[::direction]) == expected[::direction]


def test_shuffled_rows_keep_their_times(times):
    moments = pd.Series(pd.date_range("2024-03-13", periods=200, freq="6h")).sample(frac=1, random_state=0)
    assert times(*moments) == [str(moment) for moment in moments]


def test_zoned_times_keep_their_offsets(read):
    table = read("t,x", "2024-10-27T02:30+02:00,1", "2024-10-27T02:30+01:00,2")
    assert table.frame["t"].dt.hour.tolist() == [0, 1]
    assert table.utc_offsets.tolist() == [120, 60]
    assert len(set(table.local_times())) == 1


def test_an_unzoned_repeated_hour_is_kept_and_noted(read):
    table = read(
        "t,x", *(f"2024-10-27 {clock},1" for clock in ("01:30", "02:00", "02:30", "02:00", "02:30", "03:00"))
    )
    assert len(table.frame) == 6
    assert "clock goes back an hour at line 5" in table.notes[0]


@pytest.mark.parametrize("unreadable", ["2024-02-31 10:00", "", "Bad", "garbled"])
def test_a_row_without_a_readable_time_is_kept_and_counted(read, cells, unreadable):
    table = read("Time,x", "2024-03-01 10:00,1", f"{unreadable},2", "2024-03-01 12:00,3")
    assert cells(table) == {"Time": ["2024-03-01 10:00", None, "2024-03-01 12:00"], "x": [1, 2, 3]}
    assert "1 row without a readable time (first: line 3)" in table.notes


@pytest.mark.parametrize(
    "rows",
    [
        [[date(2024, 3, 13), time(22)], [date(2024, 3, 13), time(23)]],
        [[datetime(2024, 3, 13), "10:00 PM"], [None, "11:00 PM"]],
        [[45364, 22 / 24], [45364, 23 / 24]],
        [[20240313, "22:00"], [20240313, "23:00"]],
        [[45364, "22:00"], [45364, "23:00"]],
    ],
)
def test_date_and_time_in_two_columns(workbook, cells, rows):
    table = read_table(workbook(Data=[["Date", "Time", "x"], *([*row, 1.5] for row in rows)]))
    assert cells(table) == {"Date": ["2024-03-13 22:00", "2024-03-13 23:00"], "x": [1.5, 1.5]}


def test_a_column_of_hours_is_added_to_the_dates(read, cells):
    table = read("Date,Hour,Load", "2024-03-13,23,5.5", "2024-03-13,24,6.5")
    assert cells(table) == {
        "Date": ["2024-03-13 23:00", "2024-03-14 00:00"],
        "Hour": [23, 24],
        "Load": [5.5, 6.5],
    }


def test_the_time_column_can_be_chosen_or_declined(read):
    lines = ("Sampled,x,Reported,y", "2024-03-01,1,2024-03-02,3", "2024-03-03,2,2024-03-05,4")
    assert read(*lines).text_columns == ["Reported"]
    assert read(*lines, time_column="Reported").text_columns == ["Sampled"]
    assert read(*lines, time_column="").time_column is None
    for name in ("x", "absent"):
        with pytest.raises(AmbiguousFileError, match="--time-column"):
            read(*lines, time_column=name)


@pytest.mark.parametrize(
    ("names", "first", "second", "expected"),
    [
        ("Year,Month,Day", "2024,2,28", "2024,2,29", ["2024-02-28", "2024-02-29"]),
        ("day,month,year,hour", "13,Mar,2024,23", "13,Mar,2024,24", ["2024-03-13 23:00", "2024-03-14"]),
        ("#YY,MM,DD,hh,mm", "24,03,13,09,05", "24,03,13,09,15", ["2024-03-13 09:05", "2024-03-13 09:15"]),
        (
            "Jahr,Monat,Tag,Zeit",
            "2024,3,13,21:05",
            "2024,3,13,21:35",
            ["2024-03-13 21:05", "2024-03-13 21:35"],
        ),
        (
            "年,月,日,时,分,秒",
            "2024,3,1,0,0,5",
            "2024,3,1,0,0,6",
            ["2024-03-01 00:00:05", "2024-03-01 00:00:06"],
        ),
        ("Year,DOY,Hour", "2024,366,0.5", "2024,366,1", ["2024-12-31 00:30", "2024-12-31 01:00"]),
        ("Year,Month,Day", "2567,3,13", "2567,3,14", ["2024-03-13", "2024-03-14"]),
        ("Year,Month", "2023,12", "2024,1", ["2023-12-01", "2024-01-01"]),
    ],
)
def test_parts_of_a_time_are_joined_and_stay_columns(read, names, first, second, expected):
    table = read(f"{names},Flow", f"{first},1.5", f"{second},2.5")
    assert table.frame[table.time_column].tolist() == list(map(pd.Timestamp, expected))
    assert list(table.frame) == ["Date", *names.split(","), "Flow"]


@pytest.mark.parametrize(
    "lines",
    [
        ("Year,Month,Price", "2014,3,1.5", "2009,7,2.5", "2014,3,2.0"),
        ("Year,Month,Day,y", "2024,14,3,1.5", "2024,2,30,2.5"),
        ("Month,Day,y", "3,13,1.5", "3,14,2.5"),
    ],
)
def test_columns_that_date_no_row_are_left_alone(read, lines):
    assert read(*lines).time_column is None


def test_parts_that_many_rows_share_are_joined_only_on_request(read):
    lines = "Year,Month,Day,Shift,y", "2024,3,13,1,1.5", "2024,3,13,2,2.5", "2024,3,14,1,2.0"
    assert read(*lines).time_column is None
    assert read(*lines, time_column="Date").frame.Date.dt.day.tolist() == [13, 13, 14]


@pytest.mark.parametrize("names", ["Date,Hour,Mn,Si", "Date,Hour,Min,Max"])
@pytest.mark.parametrize("values", [("0.75", ""), ("12", "14")])
def test_a_measurement_after_the_hour_is_not_taken_for_minutes(read, names, values):
    table = read(names, f"2024-03-13,8,{values[0]},20", f"2024-03-13,9,{values[1]},21")
    assert table.frame.Date.tolist() == list(map(pd.Timestamp, ["2024-03-13 08:00", "2024-03-13 09:00"]))


def test_parts_are_not_joined_unasked(read):
    assert list(read("Year,Month,Day", "2024,3,13", "2024,3,14", time_column="").frame) == [
        "Year",
        "Month",
        "Day",
    ]


@pytest.mark.parametrize(
    ("names", "first", "second"),
    [
        ("Date;Time;Half", "3/13/2024;11:30:00;AM", "3/13/2024;09:05:00;PM"),
        ("Time;Half", "3/13/2024 11:30;am", "3/13/2024 9:05;pm"),
        ("Time;Shift", "3/13/2024 11:30;PM", "3/13/2024 21:05;AM"),
        ("Date;Hour;Minute", "2024-03-13;11;30", "2024-03-13;21;5"),
        ("Jahr;Monat;Tag;Stunde;Minute", "2024;3;13;11;30", "2024;3;13;21;5"),
        ("Aika", "13.3.2024 klo 11.30", "13.3.2024 klo 21.05"),
        ("Date", "2024-03-13 11 h 30", "2024-03-13 21 h 05"),
        ("Time", "13/3/2024 11:30:00 πμ", "13/3/2024 9:05:00 μμ"),
        ("Time", "13/3/2567 11:30", "13/3/2567 21:05"),
        ("Timestamp", "638459262000000000", "638459607000000000"),
    ],
)
def test_other_ways_to_write_a_morning_and_an_evening(read, names, first, second):
    table = read(f"{names};Wert", f"{first};1,5", f"{second};2,5")
    times = table.frame[table.time_column].tolist()
    assert times == [pd.Timestamp("2024-03-13 11:30"), pd.Timestamp("2024-03-13 21:05")]
    assert table.frame.Wert.tolist() == [1.5, 2.5]

"""A small new file, read as the file that a model learnt from was."""

import pandas as pd
import pytest

from tests.timed_plants import late_plant, timed
from woakelm.data.reading import read_table
from woakelm.data.table import Conventions, ReadOptions
from woakelm.data.timing.lab import with_lab
from woakelm.data.timing.settings import LabClock
from woakelm.errors import AmbiguousFileError
from woakelm.workflows.sequels import lab_reading_for, reading_for


def after(*conventions):
    return ReadOptions().following(Conventions(*conventions))


@pytest.mark.parametrize(
    ("written", "order", "day"),
    [
        ("01/02/2024", "dmy", "2024-02-01"),
        ("01/02/2024", "mdy", "2024-01-02"),
        ("01.02.2024", "mdy", "2024-01-02"),
        ("24/03/12", "ymd", "2024-03-12"),
        ("13/02/2024", "mdy", "2024-02-13"),
    ],
)
def test_the_earlier_order_holds_where_the_file_shows_none(read, written, order, day):
    table = read("Time,a", f"{written} 00:00,1.5", options=after(",", ".", order))
    assert table.frame.Time[0] == pd.Timestamp(day)


@pytest.mark.parametrize(
    ("written", "mark", "value"), [("1,234", ".", 1234), ("1,234", ",", 1.234), ("1,5", ".", 1.5)]
)
@pytest.mark.parametrize("separator", "\t;")
def test_the_earlier_mark_holds_where_the_file_shows_none(read, separator, written, mark, value):
    assert (
        read(f"a{separator}b", f"{written}{separator}7", options=after(separator, mark)).frame.a[0] == value
    )


def test_a_file_saved_by_another_program_is_still_asked_about(read):
    with pytest.raises(AmbiguousFileError, match="--date-order"):
        read("Time;a", "01/02/2024;1,5", options=after(",", ".", "mdy"))


def test_the_time_column_is_the_same(read):
    lines = "Sampled,Reported,a", "2024-03-13,2024-03-14,1.5", "2024-03-15,2024-03-17,2.5"
    assert read(*lines, options=after(",", ".", None, "Reported")).time_column == "Reported"


def test_a_model_remembers_how_each_of_its_files_was_written(read):
    frame = late_plant(400, every="h")
    process = frame.drop(columns="y").to_csv(index=False, sep="\t", decimal=",", date_format="%d/%m/%Y %H:%M")
    lab = frame[["time", "y"]][::4].to_csv(index=False, date_format="%m/%d/%Y %H:%M")
    model = timed(with_lab(read_table(process.encode()), read_table(lab.encode()), "y", LabClock())).predictor
    new = read("time\ta", "04/05/2025 08:00\t1,234", options=reading_for(model, ReadOptions()))
    result = read("time,y", "05/04/2025 08:00,20.5", options=lab_reading_for(model))
    assert new.frame.time[0] == result.frame.time[0] == pd.Timestamp("2025-05-04 08:00")
    assert new.frame.a[0] == 1.234


def test_dates_that_look_unlike_the_earlier_files_are_asked_about():
    content = b"Date,y\n01/03/2024,1.5\n02/03/2024,2.5\n03/04/2024,2.0\n"
    with pytest.raises(AmbiguousFileError, match="--date-order"):
        read_table(content, after(",", ".", "dmy", "Date"))


def test_a_model_without_times_takes_its_rows_in_the_order_of_the_file():
    content = b"Year,Month,Day,y\n2024,3,14,1.5\n2024,3,13,2.5\n"
    assert read_table(content).time_column == "Date"
    assert read_table(content, after()).time_column is None


def test_a_time_column_that_had_to_be_named_is_found_again():
    content = b"t,y\n1710316800,1.5\n1710316860,2.5\n"
    assert read_table(content, after(",", ".", None, "t")).time_column == "t"

import numpy as np
import pandas as pd
import pytest

from woakelm.data.categories import suits_classify
from woakelm.data.classes import prepare_classes
from woakelm.data.cleaning import CleaningSettings, Rule
from woakelm.data.dataset import Part
from woakelm.data.reading import read_table
from woakelm.data.splits import SplitSettings
from woakelm.data.survey import survey
from woakelm.data.table import Table
from woakelm.errors import DataError


def table_of(labels, seed=0, **fields):
    inputs = np.random.default_rng(seed).normal(size=(len(labels), 2))
    return Table(pd.DataFrame(inputs, columns=["a", "b"]).assign(fault=labels), **fields)


def prepared(table, test_table=None, kind=None, target="fault", **cleaning):
    split = SplitSettings(kind, validation_size=0, test_size=0.2)
    return prepare_classes(table, target, None, CleaningSettings(**cleaning), split, 0, test_table)


def counts(dataset, part):
    return np.bincount(dataset.y[dataset.parts == part].astype(int), minlength=len(dataset.labels)).tolist()


def test_a_file_sorted_by_class_is_stratified_and_a_rare_class_stays_in_training():
    dataset = prepared(table_of(["ok"] * 99 + ["OK "] + ["leak"] * 20 + ["fire"] * 2 + [None]))
    assert dataset.labels == dataset.preparation.classes == ("fire", "leak", "ok")
    assert (counts(dataset, Part.TRAIN), counts(dataset, Part.TEST)) == ([2, 16, 80], [0, 4, 20])


def test_numbers_are_labels_in_their_own_order_and_never_sentinels():
    assert prepared(table_of([10.0, 2.0, 9999.0, 0.0] * 20)).labels == ("0", "2", "10", "9999")


def test_a_label_seen_only_in_the_test_rows_comes_last():
    dataset = prepared(table_of(["x", "y"] * 45 + ["a"] * 10), kind="time")
    assert (dataset.preparation.classes, dataset.labels) == (("x", "y"), ("x", "y", "a"))
    assert counts(dataset, Part.TEST) == [5, 5, 10]


def test_a_test_file_is_the_test_part():
    table = table_of(["x", "y"] * 30)
    test = table_of(["Y", "new", None, "x"], seed=1).frame
    test = Table(pd.concat([test, table.frame[:1]], ignore_index=True)[["fault", "b", "a"]])
    dataset = prepared(table, test)
    assert dataset.labels == ("x", "y", "new")
    assert dataset.y[dataset.parts == Part.TEST].tolist() == [1, 2, 0]
    assert (dataset.X[60:] == test.frame.loc[[0, 1, 3], ["a", "b"]].to_numpy()).all()
    assert [entry.count for entry in dataset.log] == [1, 1]


def test_a_test_file_without_a_header_matches_by_position():
    frame = table_of(["x", "y"], seed=1).frame.set_axis(["Column 1", "Column 2", "Column 3"], axis=1)
    assert counts(prepared(table_of(["x", "y"] * 30), Table(frame, has_header=False)), Part.TEST) == [1, 1]


def test_rules_may_speak_of_the_class():
    assert prepared(table_of(["x", "y", "z"] * 30), rules=(Rule("fault", "=", "z"),)).labels == ("x", "y")


def test_the_target_under_other_labels_starts_unselected():
    table = Table(table_of(["x", "y", "z"] * 30).frame.assign(code=[7.0, 1.0, 3.0] * 30))
    dataset = prepared(table)
    assert dataset.preparation.features == ("a", "b")
    assert "other labels" in survey(table, CleaningSettings(), dataset)[-1].remark


@pytest.mark.parametrize(
    ("table", "test_table", "words"),
    [
        (table_of(["ok"] * 50), None, "only one class"),
        (table_of(np.linspace(0, 1, 50)), None, "continuous"),
        (table_of([f"heat {row}" for row in range(50)]), None, "too many"),
        (table_of(["x", "y"] * 25), table_of(["x", "y"] * 25), "repeats a training row"),
        (
            table_of(["x", "y"] * 25),
            Table(pd.DataFrame({"a": [1.0], "b": 2.0})),
            "test file.*'fault' is missing",
        ),
    ],
)
def test_the_cause_is_named(table, test_table, words):
    with pytest.raises(DataError, match=words):
        prepared(table, test_table)


@pytest.mark.parametrize(("name", "target"), [("steel_faults", "fault"), ("ai4i", "failure")])
def test_public_sets_lose_nothing(shared_data, name, target):
    table = read_table(shared_data / "tables" / f"{name}.csv")
    dataset = prepared(table, target=target)
    assert (dataset.split, dataset.log) == ("random", ())
    assert suits_classify(table, target)
    assert not suits_classify(table, table.number_columns[1])


@pytest.mark.parametrize("name", ["fault", "Fault code"])
def test_labels_keep_their_zeros_and_match_those_that_lost_them(name):
    def file(labels):
        return read_table(table_of(labels).frame.rename(columns={"fault": name}).to_csv(index=False).encode())

    preparation = prepared(file(["01", "02", "10"] * 20), target=name).preparation
    assert preparation.classes == ("01", "02", "10")
    assert preparation.target_values(file(["2", "10", "1"])).tolist() == [1, 2, 0]
    bare = prepared(file(["1", "2", "10"] * 20), target=name).preparation
    assert bare.target_values(file(["02", "10", "01"])).tolist() == [1, 2, 0]


def test_the_parts_of_a_date_start_unselected():
    days = pd.date_range("2023-12-01", periods=90)
    frame = table_of(["x", "y"] * 45).frame.assign(Year=days.year, Month=days.month, Day=days.day)
    table = read_table(frame.to_csv(index=False).encode())
    assert prepared(table).preparation.features == ("a", "b")
    assert "Month" in prepared(table, keep_columns=("Month",)).preparation.features

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from woakelm.data.dataset import Part
from woakelm.data.reading import read_table
from woakelm.data.series import suggest_split
from woakelm.data.splits import LEFT_OUT, SplitSettings, assign_parts
from woakelm.data.table import Table
from woakelm.errors import DataError, SettingsError

KINDS = pytest.mark.parametrize("kind", ["random", "time"])


def rows(count, seed=0):
    generator = np.random.default_rng(seed)
    return generator.normal(size=(count, 3)), generator.normal(size=count)


@KINDS
def test_sizes(kind):
    assert np.bincount(assign_parts(*rows(1030), kind, 0.15, 0.15, 0)).tolist() == [721, 154, 155]
    assert np.bincount(assign_parts(*rows(100), kind, 0.2, 0, 0)).tolist() == [80, 20]
    assert np.bincount(assign_parts(*rows(100), kind, 0, 0, 0)).tolist() == [100]


@KINDS
def test_test_rows_do_not_depend_on_the_validation_size(kind):
    first, second = (assign_parts(*rows(500), kind, size, 0.15, 3) == Part.TEST for size in (0, 0.3))
    assert (first == second).all()


def test_the_seed_decides_a_random_split():
    first, again, other = (assign_parts(*rows(200), "random", 0.15, 0.15, seed) for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


@given(st.integers(0, 1000), st.sampled_from([40, 150, 3000]), st.booleans())
def test_copies_stay_together_and_new_test_values_move_nothing(seed, distinct, all_alike):
    X, y = rows(distinct, seed)
    picks = np.random.default_rng(seed).integers(distinct, size=300)
    X, y = X[picks], y[picks]
    parts = assign_parts(X, y, "random", 0.15, 0.15, seed)
    assert (pd.Series(parts).groupby(picks).nunique() == 1).all()
    test = parts == Part.TEST
    assert 30 <= test.sum() <= 45
    X[test], y[test] = (7.0, 7.0) if all_alike else rows(test.sum(), seed + 1)
    assert (assign_parts(X, y, "random", 0.15, 0.15, seed) == parts).all()


def test_the_sign_of_zero_makes_no_difference():
    X = np.column_stack([np.tile(np.arange(50.0), 2), np.repeat([0.0, -0.0], 50)])
    parts = assign_parts(X, X[:, 0], "random", 0.2, 0.2, 0)
    assert (parts[:50] == parts[50:]).all()


def test_a_later_copy_of_a_fitted_row_is_left_out():
    X, y = rows(100)
    X[95], y[95] = X[3], y[3]
    parts = assign_parts(X, y, "time", 0.15, 0.15, 0)
    assert np.flatnonzero(parts == LEFT_OUT).tolist() == [95]
    assert (np.diff(np.delete(parts, 95)) >= 0).all()


@KINDS
def test_groups_stay_together(kind):
    groups = np.repeat([f"heat {number}" for number in range(30)], 7)
    parts = assign_parts(*rows(210), kind, 0.15, 0.15, 0, groups)
    assert (pd.Series(parts).groupby(groups).nunique() == 1).all()
    assert set(parts) == set(Part)


def test_groups_that_share_a_row_stay_together():
    X, y = rows(200)
    X[100::10], y[100::10] = X[:100:10], y[:100:10]
    parts = assign_parts(X, y, "random", 0.2, 0.2, 0, np.arange(200) // 10)
    assert (parts[:100] == parts[100:]).all()


def test_overlapping_groups_in_time_order_lose_their_stragglers():
    groups = np.arange(300) // 10 + np.arange(300) % 2
    parts = assign_parts(*rows(300), "time", 0.15, 0.15, 0, groups)
    kept = parts != LEFT_OUT
    assert (pd.Series(parts[kept]).groupby(groups[kept]).nunique() == 1).all()
    assert (np.diff(parts[kept]) >= 0).all()
    assert kept.sum() >= 280


@KINDS
def test_one_group_cannot_be_split(kind):
    with pytest.raises(DataError, match="group"):
        assign_parts(*rows(50), kind, 0.15, 0.15, 0, np.zeros(50))


@pytest.mark.parametrize(
    "fields",
    [
        {"test_size": -0.1},
        {"test_size": 15},
        {"validation_size": np.nan},
        {"test_size": 0.8},
        {"kind": "other"},
    ],
)
def test_bad_settings_are_refused(fields):
    with pytest.raises(SettingsError):
        SplitSettings(**fields)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("debutanizer", "time"),
        ("nox2015", "time"),
        ("noxall", "time"),
        ("ccpp", "random"),
        ("concrete", "random"),
        ("energy", "random"),
    ],
)
def test_suggested_split(shared_data, name, kind):
    table = read_table(shared_data / "tables" / f"{name}.csv")
    assert suggest_split(table, table.frame.columns[-1])[0] == kind


@pytest.mark.parametrize("name", ["ccpp", "concrete", "energy", "nox2015", "debutanizer", "tower"])
def test_a_sorted_table_is_no_series(shared_data, name):
    frame = read_table(shared_data / "tables" / f"{name}.csv").frame.sample(frac=1, random_state=0)
    for column in frame:
        table = Table(frame.sort_values(column, ignore_index=True))
        assert suggest_split(table, frame.columns[-1])[0] == "random", column


def test_a_series_is_recognised_beside_a_counter_and_a_sampled_curve_is_not():
    walks = np.random.default_rng(0).normal(size=(600, 3)).cumsum(axis=0)
    series = pd.DataFrame(walks, columns=["a", "b", "y"]).assign(record=np.arange(600.0))
    assert suggest_split(Table(series), "y")[0] == "time"
    x = np.linspace(0, 9, 600)
    assert suggest_split(Table(pd.DataFrame({"x": x, "y": np.sin(x)})), "y")[0] == "random"

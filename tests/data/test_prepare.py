from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from woakelm import capacity
from woakelm.data.cleaning import CleaningSettings, Derived, Limit, Period, RowRange, Rule
from woakelm.data.dataset import Part
from woakelm.data.prepare import prepare
from woakelm.data.reading import read_table
from woakelm.data.splits import SplitSettings
from woakelm.data.survey import suggest_target, survey
from woakelm.data.table import Censored, Table
from woakelm.errors import DataError, LimitError, SettingsError

TAGS = ["flow", "temp", "level", "y"]


def plant(rows=400, seed=0, timed=False):
    generator = np.random.default_rng(seed)
    frame = pd.DataFrame(generator.normal([100, 60, 5], [15, 4, 1], (rows, 3)), columns=TAGS[:3])
    frame["y"] = frame.flow / 10 + frame.temp / 3 + generator.normal(size=rows)
    if timed:
        frame.insert(0, "time", pd.date_range("2024-01-01", periods=rows, freq="h"))
    return frame


def table_of(frame, **fields):
    return Table(frame.reset_index(drop=True), time_column="time" if "time" in frame else None, **fields)


def prepared(data, features=None, split=None, target="y", **cleaning):
    table = data if isinstance(data, Table) else table_of(data)
    return prepare(table, target, features, CleaningSettings(**cleaning), split or SplitSettings(), 0)


def lost(dataset, rows=400):
    return sorted(set(range(rows)) - set(dataset.table_rows.tolist()))


def reasons(dataset, action):
    return {entry.column: entry.reason for entry in dataset.log if entry.action == action}


class TestRefusals:
    @pytest.mark.parametrize(
        ("change", "options", "words"),
        [
            ({"y": "high"}, {}, "holds text"),
            ({"y": 3.0}, {}, "constant"),
            ({"y": np.nan}, {}, "too few rows.*target is blank"),
            ({"flow": 1.0, "temp": np.nan, "level": 2.0}, {}, "no usable input"),
            ({}, {"target": "tenp"}, "Did you mean 'temp'"),
            ({}, {"features": ("flow", "Y")}, "cannot be an input"),
            ({}, {"features": ("pressure",)}, "'pressure' is missing"),
            ({}, {"features": ()}, "no usable input"),
            ({}, {"derived": (Derived("y", "ratio", "flow"),)}, "made from the target"),
            ({}, {"rules": (Rule("flow", ">", 0),)}, "too few rows.*flow > 0"),
            ({}, {"limits": (Limit("y", high=-5),)}, "too few rows.*limits"),
            ({}, {"limits": (Limit("flw", 0),)}, "Did you mean 'flow'"),
            ({}, {"periods": (Period("2024-01-01", "2024-01-02"),)}, "no time column"),
        ],
    )
    def test_the_cause_is_named(self, change, options, words):
        with pytest.raises(DataError, match=words):
            prepared(plant().assign(**change), **options)

    @pytest.mark.parametrize("rows", [0, 1, 9])
    def test_too_few_rows(self, rows):
        with pytest.raises(DataError, match="too few rows"):
            prepared(plant(rows))

    @pytest.mark.parametrize(
        "make",
        [
            lambda: Limit("a", 2, 1),
            lambda: Limit("a", np.nan),
            lambda: Rule("a", "<", "low"),
            lambda: Period("2024-02-01", "2024-01-01"),
            lambda: Period("Monday", "Friday"),
            lambda: RowRange(5, 2, ""),
            lambda: Derived("a", "ratio", "a"),
        ],
    )
    def test_senseless_settings(self, make):
        with pytest.raises(SettingsError):
            make()

    def test_names_match_forgivingly(self):
        frame = plant().rename(columns={"flow": "Feed  flow "})
        assert prepared(frame, ("LEVEL", "feed flow"), target=" Y").preparation.features == (
            "Feed  flow ",
            "level",
        )


class TestSentinels:
    @pytest.mark.parametrize("code", [-200, -999, -9999, 9999, 6999, -7999, 32767, 1e31, -3.4e38, 1e308])
    def test_they_count_as_missing(self, code):
        frame = plant()
        frame.loc[10:390:20, "temp"] = code
        frame.loc[[5, 77], "y"] = code
        assert lost(prepared(frame)) == sorted([5, 77, *range(10, 391, 20)])

    def test_one_that_training_never_saw_is_caught_in_new_rows(self):
        new = plant(3).assign(flow=[-9999, 100, 1e31])
        assert prepared(plant()).preparation.transform(table_of(new)).missing[:, 0].tolist() == [1, 0, 1]

    def test_the_default_can_be_undone(self):
        frame = plant()
        frame.loc[::20, "temp"] = -200
        assert prepared(frame, keep_sentinels=("temp",)).X.min() == -200

    @pytest.mark.parametrize(
        "values",
        [
            lambda random: random.normal(-200, 30, 400).round(),
            lambda random: random.choice([-200.0, 0, 200], 400),
            lambda random: random.choice([-200.0, -150, -100], 400),
            lambda random: np.maximum(random.normal(0, 5, 400), 0),
            lambda random: random.normal(100, 1, 400) * (random.random(400) < 0.6),
            lambda random: random.integers(900, 1100, 400).astype(float),
            lambda random: random.lognormal(52, 1, 400),
        ],
    )
    def test_real_values_are_kept(self, values):
        random = np.random.default_rng(1)
        assert prepared(plant().assign(y=values(random), level=values(random))).log == ()

    def test_zeros_are_dropouts_only_if_the_target_ignores_them(self):
        frame = plant().assign(furnace=np.random.default_rng(1).normal(1650, 20, 400))
        frame.loc[::25, "furnace"] = 0
        assert lost(prepared(frame)) == list(range(0, 400, 25))
        frame.loc[::25, "y"] -= 15
        assert lost(prepared(frame)) == []


@pytest.mark.parametrize("timed", [False, True])
class TestShutdowns:
    @pytest.mark.parametrize("state", ["zero", "noise", "frozen"])
    def test_they_are_left_out(self, timed, state):
        frame, stopped = plant(timed=timed), ["flow", "temp", "y"]
        noise = np.random.default_rng(0).normal(0, 0.05, (60, 3))
        frame.loc[100:159, stopped] = {"zero": 0, "noise": noise, "frozen": frame.loc[99, stopped].tolist()}[
            state
        ]
        assert set(range(101, 160)) <= set(lost(prepared(frame))) <= set(range(100, 160))
        assert lost(prepared(frame, keep_shutdowns=True)) == []

    def test_an_export_that_ends_in_one_still_has_test_rows(self, timed):
        frame = plant(timed=timed)
        frame.loc[300:, TAGS] = 0
        dataset = prepared(frame, split=SplitSettings("time"))
        assert lost(dataset) == list(range(300, 400))
        assert np.bincount(dataset.parts).tolist() == [210, 45, 45]

    def test_a_slow_pass_through_zero_is_no_shutdown(self, timed):
        frame, wave = plant(5000, timed=timed), np.sin(np.arange(5000) / 700)
        assert lost(prepared(frame.assign(flow=wave, temp=wave**3, y=wave + wave**3)), 5000) == []

    def test_held_values_are_no_shutdown(self, timed):
        frame = plant(2000, timed=timed)
        frame[TAGS[:3]] = frame.loc[frame.index // 20 * 20, TAGS[:3]].to_numpy()
        assert lost(prepared(frame), 2000) == []

    def test_a_dead_band_is_no_shutdown(self, timed):
        frame = plant(5000, timed=timed)
        moved = np.random.default_rng(0).random((5000, 2)) < 0.35
        frame[["flow", "temp"]] = frame[["flow", "temp"]].where(moved).ffill().bfill()
        assert lost(prepared(frame.drop(columns="level")), 5000) == []


class TestDefaultInputs:
    @pytest.fixture
    def frame(self):
        frame, random = plant(timed=True), np.random.default_rng(1)
        return frame.assign(
            record=np.arange(400.0) + 1000,
            total=frame.flow.cumsum(),
            ticket=random.permutation(400).astype(float),
            heat=[f"H{row}" for row in range(400)],
            fahrenheit=(frame.y * 1.8 + 32).round(1),
            near=frame.y + random.normal(0, 0.2, 400),
            fixed=1.0,
            empty=np.nan,
            sparse=frame.level.where(frame.index % 5 == 0),
            shift=random.choice(["Day", "Night"], 400),
        )

    def test_doubtful_columns_start_unselected(self, frame):
        dataset = prepared(frame)
        assert dataset.preparation.features == ("flow", "temp", "level", "near", "shift")
        assert dataset.near_copies == ("near",)
        words = {"record": "counter", "total": "totaliser", "ticket": "identifier", "heat": "identifier"}
        words |= {"fahrenheit": "rescaling", "fixed": "constant", "empty": "empty", "sparse": "80% blank"}
        assert all(word in reasons(dataset, "column left out")[name] for name, word in words.items())

    def test_the_user_can_insist(self, frame):
        assert "record" in prepared(frame, keep_columns=("record",)).preparation.features
        dataset = prepared(frame, ("fahrenheit", "fixed"))
        assert dataset.preparation.features == dataset.near_copies == ("fahrenheit",)

    def test_the_column_that_a_table_is_sorted_by_stays(self):
        assert prepared(plant().sort_values("flow")).log == ()

    def test_a_counter_that_is_the_only_input_stays(self):
        frame = pd.DataFrame({"x": np.arange(99.0), "y": np.sin(np.arange(99) / 9)})
        assert prepared(frame).preparation.features == ("x",)

    def test_the_group_column_is_no_input(self):
        dataset = prepared(
            plant().assign(batch=np.arange(400) // 20 * 1.0), split=SplitSettings(group="Batch")
        )
        assert "batch" not in dataset.preparation.features
        assert (pd.Series(dataset.parts).groupby(dataset.groups).nunique() == 1).all()

    def test_the_survey_describes_each_column(self, frame):
        frame.loc[50:79, "level"] = 5.5
        frame.loc[[9, 200], "temp"] = 500
        frame.loc[[3, 4, 5], "flow"] = -9999
        table = table_of(frame)
        columns = {
            column.name: column for column in survey(table, CleaningSettings(), prepared(table, ("flow",)))
        }
        assert (columns["level"].frozen_rows, columns["temp"].spikes, columns["flow"].sentinels) == (30, 2, 3)
        assert columns["flow"].lowest > 0
        assert columns["sparse"].blanks == 320
        assert "nearly copies" in columns["near"].remark
        assert "counter" in columns["record"].remark
        assert len(survey(table, CleaningSettings())) == frame.shape[1]

    def test_the_suggested_target(self):
        frame = plant().rename(columns={"y": "purity"}).assign(record=np.arange(400.0), fixed=1.0)
        assert suggest_target(table_of(frame)) == "purity"
        assert suggest_target(table_of(frame.rename(columns={"temp": "Y-Kappa"}))) == "Y-Kappa"


class TestBlanks:
    def test_few_are_dropped_and_many_are_filled(self):
        frame = plant()
        frame.loc[::40, "flow"] = np.nan
        assert len(prepared(frame).y) == 390
        assert len(prepared(frame, blanks="fill").y) == 400
        frame.loc[::3, "temp"] = np.nan
        assert len(prepared(frame).y) == 400
        assert len(prepared(frame, ("temp", "level"), blanks="drop").y) == 266

    def test_a_random_split_fills_with_the_training_median(self):
        frame = plant()
        frame.loc[::4, "flow"] = np.nan
        dataset = prepared(frame, blanks="fill")
        assert (dataset.X[::4, 0] == frame.flow[dataset.parts == Part.TRAIN].median()).all()

    def test_time_order_fills_from_the_past_whatever_the_order_of_the_file(self):
        frame = plant(timed=True)
        frame.loc[[20, 21, 390], "flow"] = np.nan
        dataset = prepared(frame[::-1], blanks="fill")
        assert (dataset.X[:, 0] == frame.flow.ffill()).all()
        assert (dataset.preparation.transform(table_of(frame[::-1])).X[::-1] == dataset.X).all()

    def test_a_tag_that_dies_does_not_empty_the_test_rows(self):
        frame = plant(timed=True)
        frame.loc[330:, "level"] = np.nan
        assert (prepared(frame).parts == Part.TEST).sum() == 60

    def test_a_sparse_target_is_never_filled_and_is_split_by_its_own_rows(self):
        frame = plant(timed=True)
        frame.loc[100:, "y"] = np.nan
        assert np.bincount(prepared(frame, blanks="fill").parts).tolist() == [70, 15, 15]

    def test_a_target_repeated_by_a_common_interval_counts_once(self):
        table = table_of(plant(timed=True), held={"y": np.arange(400) % 4 > 0})
        assert prepared(table).table_rows.tolist() == list(range(0, 400, 4))

    @pytest.mark.parametrize(("choice", "values"), [("limit", [26, 40]), ("half", [13, 40])])
    def test_censored_results(self, choice, values):
        frame = plant()
        frame.loc[:1, "y"] = np.nan
        cells = Censored(np.array([0, 1]), np.array([26.0, 40]), np.array([True, False]))
        table = table_of(frame, censored={"y": cells})
        assert lost(prepared(table)) == [0, 1]
        dataset = prepared(table, censored=choice)
        assert dataset.y[:2].tolist() == values
        assert dataset.censored_share == 2 / 400


class TestOwnRules:
    def test_limits_and_negatives(self):
        frame = plant()
        frame.loc[7, "level"], frame.loc[9, "y"] = -0.1, 70
        dataset = prepared(frame, limits=(Limit("Y", high=50),), no_negatives=("level",))
        assert lost(dataset) == [7, 9]
        assert np.isnan(dataset.preparation.target_values(table_of(frame))).nonzero()[0].tolist() == [9]

    def test_rules(self):
        frame = plant().assign(mode=np.where(np.arange(400) % 10, "Auto", "Manual"))
        dataset = prepared(frame, rules=(Rule("flow", "<", 80), Rule("mode", "=", "manual")))
        assert lost(dataset) == frame.index[(frame.flow < 80) | (frame["mode"] == "Manual")].tolist()

    def test_a_rule_that_takes_all_the_early_rows_leaves_a_whole_split(self):
        frame = plant(timed=True).assign(campaign=np.where(np.arange(400) < 360, "old", "new"))
        assert np.bincount(prepared(frame, rules=(Rule("campaign", "=", "old"),)).parts).tolist() == [
            28,
            6,
            6,
        ]

    def test_periods_follow_the_plant_clock(self):
        table = table_of(plant(timed=True), utc_offsets=np.full(400, 120))
        assert lost(prepared(table, periods=(Period("2024-01-01 05:00", "2024-01-01 07:00"),))) == [3, 4, 5]

    def test_row_numbers_do_not_carry_over_to_another_file(self):
        ranges = (RowRange(1, 3, "march"),)
        assert lost(prepared(table_of(plant(), fingerprint="march"), row_ranges=ranges)) == [0, 1, 2]
        assert lost(prepared(table_of(plant(), fingerprint="april"), row_ranges=ranges)) == []

    def test_ratio_and_difference(self):
        frame = plant()
        frame.loc[4, "level"] = 0
        added = (Derived("flow", "ratio", "level"), Derived("flow", "difference", "temp"))
        dataset = prepared(frame, ("temp",), derived=added)
        assert dataset.preparation.columns == ("temp", "flow / level", "flow - temp")
        assert dataset.preparation.features == ("flow", "temp", "level")
        kept = frame.drop(index=4)
        assert (
            np.column_stack([kept.temp, kept.flow / kept.level, kept.flow - kept.temp]) == dataset.X
        ).all()

    def test_settings_shed_what_a_table_lacks(self):
        settings = CleaningSettings(
            limits=(Limit("FLOW", 0), Limit("gone", 0)), rules=(Rule("gone", "<", 1),)
        )
        assert settings.suited_to(table_of(plant())) == CleaningSettings(limits=(Limit("FLOW", 0),))


class TestNewRows:
    @pytest.fixture
    def preparation(self):
        return prepared(plant().assign(grade=np.resize(["1", "2", "2A", " 2a"], 400))).preparation

    def test_columns_match_by_name_and_labels_forgivingly(self, preparation):
        new = pd.DataFrame({"Grade ": ["2A ", "3", None], "LEVEL": 5.0, "temp": 60.0, "flow": [1, 2, np.nan]})
        result = preparation.transform(table_of(new))
        assert preparation.owners == ("flow", "temp", "level", "grade", "grade", "grade")
        assert result.X[:2].tolist() == [[1, 60, 5, 0, 0, 1], [2, 60, 5, 0, 0, 0]]
        assert result.unseen.any(axis=1).tolist() == [False, True, False]
        assert result.missing[2].tolist() == [True, False, False, True, True, True]
        assert preparation.target_values(table_of(new)) is None

    def test_labels_may_arrive_as_numbers_and_numbers_as_text(self, preparation):
        result = preparation.transform(table_of(plant(2).assign(grade=[2.0, 1.0], flow=["90", "off"])))
        assert result.X[:, 3:].tolist() == [[0, 1, 0], [1, 0, 0]]
        assert (result.X[0, 0], result.missing[1, 0]) == (90, True)

    def test_missing_columns_are_named(self, preparation):
        with pytest.raises(DataError, match="'grade' is missing"):
            preparation.transform(table_of(plant()))
        with pytest.raises(DataError, match="'temp', 'grade' are missing"):
            preparation.transform(table_of(plant().drop(columns="temp")))

    def test_columns_that_would_not_fit_in_memory_are_refused(self, preparation, monkeypatch):
        monkeypatch.setattr(capacity, "free_memory", lambda: 30_000)
        with pytest.raises(LimitError, match="400 rows of 6 columns"):
            preparation.transform(table_of(plant().assign(grade="1")))

    def test_dropped_inputs_are_no_longer_needed(self, preparation):
        smaller, columns = preparation.keep(["grade", "temp"])
        assert columns.tolist() == [1, 3, 4, 5]
        assert smaller.transform(table_of(pd.DataFrame({"temp": [61.0], "grade": "1"}))).X.tolist() == [
            [61, 1, 0, 0]
        ]


class TestHonesty:
    @given(st.integers(0, 1000), st.booleans(), st.sampled_from(["auto", "fill", "drop"]))
    def test_test_rows_influence_nothing(self, seed, timed, blanks):
        random = np.random.default_rng(seed)
        frame = plant(seed=seed, timed=timed).assign(fixed=1.0, grade=random.choice(["A", "B"], 400))
        frame.loc[random.choice(400, 20), "flow"] = np.nan
        frame.loc[random.choice(400, 8), "temp"] = -200
        frame.loc[100:139, TAGS] = 0
        frame.loc[200:209, [*TAGS, "grade"]] = frame.loc[10:19, [*TAGS, "grade"]].set_axis(range(200, 210))
        frame = frame.assign(record=np.arange(400.0), copy=2 * frame.y)
        options = {"blanks": blanks, "rules": (Rule("level", ">", 7),)}
        before = prepared(frame, **options)
        test = before.table_rows[before.parts == Part.TEST]
        for name in [*TAGS, "fixed", "record", "copy"]:
            frame.loc[test, name] = random.normal(-1e6, 1e5, len(test))
        frame.loc[test, "grade"] = "C"
        frame.loc[test[:9], ["flow", "y"]] = -9999
        frame.loc[test[9:15], "level"] = 8
        after = prepared(frame, **options)
        assert after.preparation == before.preparation
        for field in ("X", "y", "parts", "table_rows"):
            old, new = (getattr(each, field)[each.parts != Part.TEST] for each in (before, after))
            assert np.array_equal(old, new)

    @pytest.mark.parametrize("timed", [False, True])
    @pytest.mark.parametrize(
        "spoilt", [{"y": np.nan}, {"y": -9999.0}, dict.fromkeys(TAGS, 0.0), {"flow": np.nan}]
    )
    @pytest.mark.parametrize("which", [slice(38), slice(-38, None), slice(None, None, 2)])
    def test_unusable_test_rows_move_no_border(self, timed, spoilt, which):
        frame = plant(timed=timed)
        frame.loc[::9, "y"] = np.nan
        before = prepared(frame)
        frame.loc[before.table_rows[before.parts == Part.TEST][which], list(spoilt)] = list(spoilt.values())
        after = prepared(frame)
        assert after.preparation == before.preparation
        for part in (Part.TRAIN, Part.VALIDATION):
            assert np.array_equal(*(each.table_rows[each.parts == part] for each in (before, after)))

    def test_a_target_that_begins_late_has_its_share_of_test_rows(self):
        frame = plant(timed=True)
        frame.loc[:299, "y"] = np.nan
        assert np.bincount(prepared(frame).parts).tolist() == [70, 15, 15]

    def test_a_split_made_afresh_says_so(self):
        frame = plant(timed=True)
        assert "afresh" not in prepared(frame).split_reason
        frame.loc[335:, "y"] = np.nan
        assert "afresh" in prepared(frame).split_reason

    def test_readings_of_a_few_settings_are_no_copies(self):
        random = np.random.default_rng(0)
        frame = pd.DataFrame(random.integers(0, 2, (2000, 4)).astype(float), columns=TAGS)
        frame["y"] = np.where(random.random(2000) < 0.1, 1 - frame.flow, frame.flow)
        dataset = prepared(frame)
        assert (dataset.y != dataset.X[:, 0])[dataset.parts == Part.TEST].mean() == pytest.approx(
            0.1, abs=0.04
        )

    def test_rows_that_differ_only_in_a_counter_stay_together(self):
        dataset = prepared(pd.concat([plant(200)] * 2).assign(record=np.arange(400.0)))
        assert (dataset.parts[:200] == dataset.parts[200:]).all()

    def test_test_rows_are_later_and_equal_times_stay_together(self):
        frame = plant(timed=True)
        frame["time"] = frame.time.dt.floor("7h").mask(frame.index == 5)
        dataset = prepared(frame.sample(frac=1, random_state=0))
        times = [dataset.times[dataset.parts == part] for part in Part]
        assert times[0].max() < times[1].min() <= times[1].max() < times[2].min()
        assert reasons(dataset, "rows left out") == {"time": "no time"}

    @given(st.integers(0, 10_000))
    def test_any_table_gives_a_full_account_or_a_named_error(self, seed):
        random = np.random.default_rng(seed)
        rows = int(random.choice([10, 12, 30, 120]))
        frame = plant(rows, seed, timed=bool(seed % 2))
        for name in TAGS:
            spoilt = random.random(rows) < random.choice([0, 0.1, 0.6, 1], p=[0.4, 0.3, 0.2, 0.1])
            frame.loc[spoilt, name] = random.choice([np.nan, 0, -9999, 1e300, 1e-300])
        try:
            dataset = prepared(frame)
        except DataError:
            return
        left_out = sum(entry.count for entry in dataset.log if entry.action == "rows left out")
        assert left_out + len(dataset.y) == rows
        assert np.isfinite(dataset.X).all()
        assert set(dataset.parts) == set(Part)
        assert len(survey(table_of(frame), CleaningSettings(), dataset)) == frame.shape[1]


class TestPublicData:
    def test_clean_tables_lose_nothing(self, shared_data):
        for path in sorted((shared_data / "tables").glob("*.csv")):
            table = read_table(path)
            for kind in (None, "random"):
                dataset = prepared(table, target=table.number_columns[-1], split=SplitSettings(kind))
                assert dataset.log == (), path.name

    def test_the_presets_share_their_test_rows(self, shared_data):
        table, split = read_table(shared_data / "tables" / "concrete.csv"), SplitSettings()
        first, second = (
            prepared(table, target="strength", split=each)
            for each in (split, replace(split, validation_size=0))
        )
        assert np.bincount(first.parts).tolist() == [721, 154, 155]
        assert ((first.parts == Part.TEST) == (second.parts == Part.TEST)).all()

    @pytest.mark.parametrize(
        ("name", "target", "fewest_rows", "fewest_inputs"),
        [
            ("kamyr-digester.csv", "Y-Kappa", 301, 21),
            ("cn_converter_steel.xlsx", "连铸正样C", 750, 25),
            ("Steel_industry_data.csv", "Usage_kWh", 35_040, 9),
            ("SkiSF_MetData.dat", "RH", 7_000, 12),
            ("ETTh1.csv", "OT", 17_000, 6),
        ],
    )
    def test_exports_stay_usable(self, shared_data, name, target, fewest_rows, fewest_inputs):
        dataset = prepared(read_table(shared_data / "exports" / name), target=target)
        assert len(dataset.y) >= fewest_rows
        assert len(dataset.preparation.inputs) >= fewest_inputs
        assert "RECORD" not in dataset.preparation.features
        assert ("CO2(tCO2)" in dataset.near_copies) == name.startswith("Steel")

import numpy as np
import pandas as pd
import pytest

from tests.faults import faults, voted
from woakelm import capacity
from woakelm.data.reading import table_from_frame
from woakelm.errors import DataError, LimitError, WoaKelmError
from woakelm.progress import Monitor
from woakelm.workflows import blockwise


def test_scores_are_those_of_the_model_on_the_test_rows():
    frame = faults().sort_values("state", ignore_index=True)
    result = voted(frame)
    rows = result.predictions().query("part == 'test'")
    test = frame.iloc[rows.row - 1]
    assert test.state.value_counts().tolist() == [12, 12, 12]
    assert result.predictor.predict(test).tolist() == rows.prediction.tolist()
    assert result.summary()["vote"]["accuracy"] == np.mean(rows.prediction == rows.actual) > 0.75
    assert result.summary()["baseline"]["accuracy"] == pytest.approx(1 / 3)
    assert result.diagnosis.verdict == "good"


def test_test_rows_influence_nothing():
    frame = faults()
    spoilt = frame.copy()
    spoilt.iloc[-36:, :2] *= -50
    first, second = voted(frame, split="time"), voted(spoilt, split="time")
    assert first.weights == second.weights
    np.testing.assert_array_equal(first.predictor.predict_proba(frame), second.predictor.predict_proba(frame))
    assert (first.diagnosis.verdict, second.diagnosis.verdict) == ("good", "drift")


@pytest.mark.parametrize("seed", range(4))
def test_noise_is_no_signal(seed):
    assert voted(faults(seed=seed, noise=1e6)).diagnosis.verdict == "no_signal"


def test_a_label_that_only_the_test_file_has_counts_as_wrong():
    test = faults(60, seed=1)
    test.loc[:9, "state"] = "fire"
    result = voted(faults(), test)
    assert result.summary()["rows"] == {"train": 240, "validation": 0, "test": 60}
    assert result.summary()["classes"]["fire"] == {"precision": 0, "recall": 0, "f1": 0, "rows": 10}
    assert "No training row has the label 'fire'" in " ".join(result.diagnosis.caveats)
    assert result.predictor.classes.tolist() == ["fine", "hot", "leak"]


def test_a_class_with_fewer_rows_than_folds_is_named():
    frame = faults()
    frame.loc[:1, "state"] = "fire"
    assert "fewer training rows of 'fire'" in " ".join(voted(frame).diagnosis.caveats)


def test_without_test_rows_the_cross_validation_is_shown():
    result = voted(faults(), test_size=0)
    assert result.summary()["vote"] is None
    assert "240 cross-validated rows" in result.diagnosis.headline


@pytest.mark.parametrize(("state", "cause"), [("fine", "one class"), (np.linspace(0, 1, 240), "continuous")])
def test_a_target_that_is_no_class_is_refused(state, cause):
    with pytest.raises(DataError, match=cause):
        voted(faults().assign(state=state))


def test_new_rows_get_a_class_and_a_status():
    model = voted(faults(labels=(5, 10, 200))).predictor
    rows = pd.DataFrame({"b": [-1, 30, 1, None], "a": [-1, 30, None, None], "idle": [0, 0, 0, None]})
    answers = model.assess(rows)
    assert answers.status.tolist() == ["ok", "extrapolating", "missing input", "missing input"]
    assert model.predict(rows).tolist() == [5, 200, 200, None]
    assert model.predict(rows[:2]).dtype == np.int64
    assert answers[["probability_5", "probability_10", "probability_200"]].sum(axis=1)[
        :3
    ].tolist() == pytest.approx([1] * 3)


def switches(rows, seed):
    """Five switches, of which two decide the class. One label in ten is wrong."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.integers(0, 2, (rows, 5)).astype(float), columns=list("abcde"))
    is_hot = (frame.a + frame.b == 2) ^ (rng.random(rows) < 0.1)
    return frame.assign(state=np.where(is_hot, "hot", "fine"))


def test_a_test_file_of_a_few_settings_is_scored_whole():
    summary = voted(switches(300, 0), switches(300, 1)).summary()
    assert summary["rows"]["test"] == 300
    assert summary["vote"]["accuracy"] == pytest.approx(0.9, abs=0.04)


@pytest.mark.parametrize("split", [None, "time"])
def test_a_few_settings_are_learnt_and_tested(split):
    assert voted(switches(390, 0), split=split).summary()["vote"]["accuracy"] == pytest.approx(0.9, abs=0.08)


def test_a_vote_that_cannot_fit_is_refused_at_once(monkeypatch):
    monkeypatch.setattr(capacity, "free_memory", lambda: 10**7)
    with pytest.raises(LimitError, match=r"A vote on 240 rows and 3 columns needs about .* 10 MB is free"):
        voted(faults())


def test_many_rows_are_classified_in_blocks_and_can_be_stopped(monkeypatch):
    model, table, shares = voted(faults()).predictor, table_from_frame(faults(100, seed=1)), []
    whole = model.assess(table)
    monkeypatch.setattr(blockwise, "BLOCK_ROWS", 40)
    monitor = Monitor(lambda progress: shares.append(progress.fraction))
    pd.testing.assert_frame_equal(model.assess(table, monitor), whole)
    assert shares == [0, 0.4, 0.8]
    monitor.stop()
    with pytest.raises(WoaKelmError, match="stopped"):
        model.assess(table, monitor)


def test_the_copies_in_a_file_saved_thrice_stay_on_one_side():
    rows = voted(pd.concat([faults(100)] * 3, ignore_index=True)).predictions()
    assert (rows.groupby(rows.row % 100).part.nunique() == 1).all()

from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from tests.faults import QUICK, arrays, faults
from woakelm import WOAVotingClassifier
from woakelm.errors import DataError, SettingsError
from woakelm.progress import Monitor
from woakelm.voting.election import elect
from woakelm.voting.members import MEMBERS
from woakelm.voting.settings import VotingSettings


def test_scikit_learns_checks():
    check_estimator(WOAVotingClassifier(("lda", "decision_tree"), whales=6, iterations=3), on_skip=None)


@pytest.mark.parametrize("labels", [(7, -1, 30), ("01", "1", "x"), (True, False)])
def test_a_frame_gets_its_own_labels_back(labels):
    frame, new = faults(labels=labels), faults(seed=1, labels=labels)
    model = WOAVotingClassifier(QUICK).fit(frame.iloc[:, :-1], frame.state)
    predicted = model.predict(new.iloc[:, :-1])
    assert {type(label) for label in predicted.tolist()} == {type(labels[0])}
    assert np.mean(predicted == new.state) > 0.8


def test_all_members_vote_and_the_number_of_cores_changes_nothing():
    X, y = arrays(95)
    one, two = (WOAVotingClassifier(n_jobs=jobs).fit(X, y) for jobs in (1, 2))
    assert list(one.weights_) == list(MEMBERS)
    assert one.weights_ == two.weights_
    np.testing.assert_array_equal(one.predict_proba(X), two.predict_proba(X))


@pytest.mark.parametrize("copies", [1, 2])
def test_members_that_memorise_gain_nothing_on_noise(copies):
    X, y = arrays(100, 2, noise=1e6)
    X, y = np.repeat(X, copies, axis=0), np.repeat(y, copies)
    election = elect(X, y, VotingSettings(("knn", "random_forest", "kelm")))
    for probabilities in election.held_out.values():
        assert np.mean(probabilities.argmax(axis=1) == y[election.scored]) < 0.68


def test_rows_beyond_the_forests_subsample_are_scored_too(monkeypatch):
    monkeypatch.setitem(MEMBERS, "random_forest", replace(MEMBERS["random_forest"], most_rows=90))
    X, y = arrays()
    election = elect(X, y, VotingSettings(("random_forest",)))
    assert 0.7 < np.mean(election.held_out["random_forest"].argmax(axis=1) == y[election.scored]) < 0.92


def test_a_member_that_fails_is_reported_and_left_out(monkeypatch):
    monkeypatch.setitem(MEMBERS, "svm", replace(MEMBERS["svm"], build=lambda *_: SVC(kernel="precomputed")))
    model = WOAVotingClassifier(QUICK).fit(*arrays())
    assert "square matrix" in model.failures_["svm"]
    assert list(model.weights_) == ["lda", "naive_bayes", "decision_tree"]
    with pytest.raises(DataError, match=r"No member could be trained \(SVM: .*square"):
        WOAVotingClassifier(["svm"]).fit(*arrays())


def test_a_stop_keeps_the_finished_members():
    monitor = Monitor()

    def stop_after_two(name, _):
        if name == "naive_bayes":
            monitor.stop()

    election = elect(*arrays(), VotingSettings(), monitor=monitor, on_member=stop_after_two)
    assert list(election.ensemble.voters) == ["lda", "naive_bayes"]
    assert election.trace.iterations == 50


@pytest.mark.parametrize("split", ["random", "time"])
@pytest.mark.parametrize("rows", [1, 2, 3])
def test_a_class_with_fewer_rows_than_folds_costs_no_member(rows, split):
    X, y = arrays(60, 2)
    X[-rows:], y[-rows:] = X[-rows:] + 9, 2
    model = WOAVotingClassifier(split=split).fit(X, y)
    assert model.failures_ == {}
    assert model.score(X[:-rows], y[:-rows]) > 0.8


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"members": ["svn"]}, "no member named 'svn'"),
        ({"members": []}, "at least one"),
        ({"fitness": "luck"}, "'luck'"),
        ({"whales": 1}, "whales"),
        ({"split": "later"}, "'later'"),
    ],
)
def test_bad_settings_are_named(settings, cause):
    with pytest.raises(SettingsError, match=cause):
        WOAVotingClassifier(**settings).fit(*arrays())


def test_units_do_not_matter_to_any_member():
    X, y = arrays(90)
    plain, odd = (
        elect(rows, y, VotingSettings()).held_out for rows in (X, X * [1e-10, 1, 1e40] + [0, 1e8, 0])
    )
    for name in MEMBERS:
        assert np.mean(plain[name].argmax(axis=1) == odd[name].argmax(axis=1)) > 0.9, name

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge, RidgeCV
from threadpoolctl import threadpool_info

from woakelm.models import fitting, parallel
from woakelm.models.drift import Drift
from woakelm.models.kelm import Design
from woakelm.models.ridge import PENALTIES, trend_penalty
from woakelm.models.scaling import Scaling
from woakelm.models.terms import Term, Warp
from woakelm.progress import Monitor

TERMS = (Term("matern", 2.0, mixing=np.array([[1.0, 0.3], [0.0, 0.8]])), Term("l1", 0.05))
DESIGN = Design(Scaling.identity(2), 300.0, 1.5, TERMS, np.array([0.1, 0.2, 1.0]), cell_rows=200)


def plant(rows, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 2))
    return X, np.sin(2 * X[:, 0]) + X[:, 1] + 0.05 * rng.normal(size=rows)


def rmse(a, b):
    return np.sqrt(np.mean((a - b) ** 2))


def test_a_warp_goes_through_its_knots_and_runs_on_beyond_them():
    warp = Warp(np.array([1]), np.array([[0.0, 1.0, 3.0]]), np.array([[0.0, 2.0, 3.0]]))
    rows = np.column_stack([np.zeros(5), [-1, 0.5, 1, 3, 7]])
    assert warp.apply(rows).ravel().tolist() == [-2, 1, 2, 3, 5]


def test_leave_one_out_equals_refitting_without_the_row_and_its_copies():
    X, y = plant(60)
    X[[5, 9]], y[[5, 9]] = X[0], y[0]
    copies = np.arange(60)
    copies[[5, 9]] = 0
    held_out = DESIGN.fit_leaving_out(X, y, copies, Monitor())[1]
    for row in (0, 5, 30):
        others = copies != copies[row]
        assert held_out[row] == pytest.approx(DESIGN.fit(X[others], y[others]).predict(X[[row]])[0], abs=1e-3)


def test_cells_use_every_row_and_match_one_exact_solve():
    (X, y), (new, truth) = plant(1500), plant(500, seed=1)
    model, held_out = DESIGN.fit_leaving_out(X, y, np.arange(len(y)), Monitor())
    exact = replace(DESIGN, cell_rows=1500).fit(X, y)
    assert len(np.unique(np.concatenate([expert.centres for expert in model.local]))) == len(y)
    assert rmse(model.predict(new), truth) < 1.05 * rmse(exact.predict(new), truth)
    assert np.abs(held_out - y).mean() == pytest.approx(np.abs(model.predict(new) - truth).mean(), rel=0.1)
    assert "overlapping local KELMs" in model.describe()
    assert "solved exactly on 1,500 rows" in exact.describe()


def test_predictions_do_not_jump_at_cell_borders():
    X = plant(1200)[0]
    model = DESIGN.fit(X, np.random.default_rng(0).normal(size=1200))  # noise makes the cells disagree
    line = np.linspace([-3, -2], [3, 2.5], 2001)
    steepest = np.argmax(np.abs(np.diff(model.predict(line))))
    steps = np.abs(np.diff(model.predict(np.linspace(line[steepest], line[steepest + 1], 101))))
    assert steps.max() < 0.05 * steps.sum()


def test_a_prediction_depends_on_neither_the_batch_nor_the_cores(monkeypatch):
    (X, y), new = plant(900), 3 * plant(50, seed=1)[0]
    together = DESIGN.fit(X, y).predict(new)
    monkeypatch.setattr(parallel, "MOST_THREADS", 1)
    model = DESIGN.fit(X, y)
    assert np.array_equal(model.predict(new), together)
    assert [model.predict(row[None])[0] for row in new] == pytest.approx(together, abs=1e-9)
    assert model.predict(new[:0]).shape == (0,)


def test_masses_of_equal_rows_are_shared_among_small_cells():
    rng = np.random.default_rng(0)
    X = rng.integers(2, size=(4000, 2)).astype(float)
    model = DESIGN.fit(X, X[:, 0] * X[:, 1] + 0.1 * rng.normal(size=4000))
    assert max(len(expert.centres) for expert in model.local) <= 400
    assert model.predict(np.array([[1.0, 1.0], [0.0, 1.0]])) == pytest.approx([1, 0], abs=0.02)


def test_far_from_the_data_the_trend_takes_over():
    (X, y), far = plant(100), np.array([[60.0, -40.0]])
    model = replace(DESIGN, linear=None, trend_penalty=2.0).fit(X, y)
    assert model.predict(far) == pytest.approx(Ridge(2.0).fit(X, y).predict(far))


def test_the_trend_penalty_is_near_that_of_leave_one_out():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 30))
    y = 0.1 * X.sum(axis=1) + rng.normal(size=300)
    assert trend_penalty(X, y) == pytest.approx(RidgeCV(PENALTIES).fit(X, y).alpha_, rel=0.5)


def test_drift_carries_the_latest_level_forward():
    (X, y), (new, truth) = plant(300), plant(100, seed=1)
    y += np.arange(300) >= 200  # an instrument was recalibrated
    steady = replace(DESIGN, C=10.0)
    drifting = replace(steady, drift=Drift((0.2,), (2000.0,), 20.0))
    assert np.mean(steady.fit(X, y).predict(new) - truth) == pytest.approx(1 / 3, abs=0.1)
    assert np.mean(drifting.fit(X, y).predict(new) - truth) > 0.65


def test_too_many_rows_without_cells_are_fitted_on_centres(monkeypatch):
    monkeypatch.setattr(fitting, "MOST_EXACT_ROWS", 500)
    monkeypatch.setattr(fitting, "CENTRES", 300)
    (X, y), (new, truth) = plant(2500), plant(300, seed=1)
    model = Design(Scaling.min_max(X), 1000.0, 0.2).fit(X, y)
    assert rmse(model.predict(new), truth) < 0.06
    assert "fitted to all 2,500 rows" in model.describe()


def test_blas_gets_its_threads_back_after_overlapping_runs():
    def threads():
        return [library["num_threads"] for library in threadpool_info()]

    before, first, second = threads(), parallel.single_threaded_blas(), parallel.single_threaded_blas()
    first.__enter__()
    second.__enter__()
    limited = threads()
    first.__exit__(None, None, None)
    assert threads() == limited
    second.__exit__(None, None, None)
    assert threads() == before

from dataclasses import replace

import numpy as np
import pytest

from woakelm.models.kelm import Design
from woakelm.models.reduced import ReducedSolver
from woakelm.models.scaling import Scaling
from woakelm.models.terms import Term
from woakelm.progress import Monitor

DESIGN = Design(Scaling.identity(2), 20.0, 1.5, (Term("matern", 2.0),), np.array([0.1, 0.2, 1.0]))


def plant(rows, seed=0, noise=0.3):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 2))
    return X, np.sin(2 * X[:, 0]) + X[:, 1] + noise * rng.normal(size=rows)


def test_with_every_row_as_a_centre_it_is_the_exact_kelm():
    X, y = plant(250)
    features = DESIGN.features(X)
    solver, gram = ReducedSolver(DESIGN.gram, features, 250, DESIGN.C), DESIGN.gram(features, features)
    exact = gram @ np.linalg.solve(gram + np.eye(250) / DESIGN.C, y)
    assert gram[:, solver.chosen] @ solver.fit(features, y) == pytest.approx(exact, abs=1e-6)


def test_fewer_centres_miss_more():
    features = DESIGN.features(plant(300)[0])
    few, many = (ReducedSolver(DESIGN.gram, features, most, DESIGN.C).missed for most in (5, 100))
    assert few > 1 > 0.05 > many > 0


def test_leave_one_out_equals_refitting_without_the_row_and_its_copies():
    X, y = plant(1200)
    X[[5, 1100]], y[[5, 1100]] = X[0], y[0]
    is_copy, features = np.isin(np.arange(1200), [0, 5, 1100]), DESIGN.features(X)
    solver = ReducedSolver(DESIGN.gram, features[40:200], 40, DESIGN.C)
    solver.fit(features, y)
    errors, values = (
        solver.left_out_errors(features, y, 1 + 2 * is_copy),
        DESIGN.gram(features, features[40:200]),
    )
    for row, left_out in ((1100, is_copy), (30, np.arange(1200) == 30)):
        weights = solver.fit(features[~left_out], y[~left_out])
        assert errors[row] == pytest.approx(y[row] - values[row, solver.chosen] @ weights, abs=1e-8)


def test_wide_cells_average_out_more_noise_and_keep_only_their_centres():
    (X, y), (new, truth) = plant(12_000), plant(1000, seed=1, noise=0)
    narrow = replace(DESIGN, cell_rows=80).fit(X, y)
    design = replace(DESIGN, cell_rows=4000, cell_centres=100)
    wide, held_out = design.fit_leaving_out(X, y, np.arange(len(y)), Monitor())
    assert np.mean((wide.predict(new) - truth) ** 2) < 0.6 * np.mean((narrow.predict(new) - truth) ** 2)
    assert np.std(held_out - y) == pytest.approx(0.3, rel=0.03)
    assert len(wide.centres) <= 100 * len(wide.local) < 1000
    assert "about 4,000 neighbouring rows with 100 centres" in wide.describe()
    assert np.array_equal(
        Design.from_parameters(design.parameters()).fit(X, y).predict(new), wide.predict(new)
    )


def test_parameters_from_before_wide_cells_still_rebuild_a_model():
    saved = replace(DESIGN, cell_rows=80).parameters()
    del saved["cell_centres"]
    assert Design.from_parameters(saved).cell_centres is None


def wide_error(X, truth, judged):
    design = Design(Scaling.identity(X.shape[1]), 50.0, 1.0, DESIGN.terms, np.full(X.shape[1] + 1, 0.1))
    y = truth + 0.1 * np.random.default_rng(0).normal(size=len(X))
    model = replace(design, cell_rows=len(X), cell_centres=100).fit(X, y)
    return np.sqrt(np.mean((model.predict(X[judged]) - truth[judged]) ** 2))


@pytest.mark.parametrize("first", [1, 1003, 7777])
@pytest.mark.parametrize("state", [(0, 6), (3, -3)], ids=["one input", "a combination"])
def test_a_rare_state_gets_centres(state, first):
    along = np.random.default_rng(0).uniform(-4, 4, 20_000)
    X, truth, rare = np.column_stack([along, along]), np.sin(along), slice(first, first + 5)
    X[rare], truth[rare] = state, 5
    assert wide_error(X, truth, rare) < 0.2


@pytest.mark.parametrize("rows", [24 * 99 + 1, 24 * 199 + 1, 24 * 599 + 1, 24 * 600])
def test_the_centres_do_not_keep_time_with_a_cycle(rows):
    hours = np.arange(rows)[:, None] % 24 / 4
    assert wide_error(hours, np.sin(2 * hours[:, 0]), slice(24)) < 0.03


def test_a_spike_does_not_cost_the_other_rows_their_centres():
    X, truth = plant(5000, noise=0)
    X[-1, 0] = 3e7
    assert wide_error(X, truth, slice(500)) < 0.05


def test_a_kernel_of_zeros_gives_zero_weights():
    X = np.zeros((2000, 1))
    assert not ReducedSolver(lambda A, B: A @ B.T, X, 50, 1.0).fit(X, np.ones(2000)).any()

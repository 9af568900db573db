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
    solver = ReducedSolver(DESIGN.gram, features[10:200], 40, DESIGN.C)
    solver.fit(features, y)
    errors, values = (
        solver.left_out_errors(features, y, 1 + 2 * is_copy),
        DESIGN.gram(features, features[10:200]),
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

import numpy as np
import pytest

from woakelm import WOAKELMRegressor
from woakelm.tuning import wide_cells
from woakelm.tuning.learning import learner


@pytest.fixture(autouse=True)
def everything_smaller(monkeypatch):
    for name, value in {
        "FEWEST_ROWS": 2000,
        "WIDE_ROWS": 2500,
        "WIDE_CENTRES": 80,
        "TRIAL_CELLS": 90,
    }.items():
        monkeypatch.setattr(wide_cells, name, value)
    for name, value in {"CELL_ROWS": 100, "STEPS": (20, 40), "BATCH_ROWS": 150}.items():
        monkeypatch.setattr(learner, name, value)


def fitted(response, noise, split="random"):
    """The model, and its RMSE against the truth."""
    rng = np.random.default_rng(0)
    X, new = rng.uniform(-1, 1, (2, 6000, 3))
    y = response(X) + noise * rng.normal(size=len(X))
    model = WOAKELMRegressor(whales=4, iterations=2, split=split).fit(X, y)
    return model, np.std(model.predict(new) - response(new))


def smooth(X):
    return np.sin(2 * X[:, 0]) + X[:, 1] * X[:, 2]


def rippled(X):
    return np.sin(25 * X[:, 0]) * np.sin(25 * X[:, 1])


@pytest.mark.parametrize("split", ["random", "time"])
def test_a_smooth_noisy_plant_gets_wide_cells(split):
    model, error = fitted(smooth, 0.3, split)
    assert model.best_params_["cell_centres"] == 80
    assert error < 0.05


@pytest.mark.parametrize("most_missed", [wide_cells.MOST_MISSED, np.inf], ids=["at once", "after a trial"])
def test_a_plant_with_fine_detail_keeps_narrow_cells(most_missed, monkeypatch):
    monkeypatch.setattr(wide_cells, "MOST_MISSED", most_missed)
    model, error = fitted(rippled, 0.01)
    assert model.best_params_["cell_centres"] is None
    assert error < 0.15

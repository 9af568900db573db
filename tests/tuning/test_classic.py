import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge

from tests.plants import plant, tuned
from woakelm import WOAKELMRegressor
from woakelm.progress import Monitor
from woakelm.tuning import holdout
from woakelm.tuning.holdout import HoldoutObjective

VALUES = plant(400).to_numpy()
X, Y, X_VAL, Y_VAL = VALUES[:300, :3], VALUES[:300, 3], VALUES[300:, :3], VALUES[300:, 3]


def kernel_ridge(X, y, C, sigma):
    model = KernelRidge(alpha=1 / C, kernel="rbf", gamma=0.5 / sigma**2).fit(X, y - y.mean())
    return lambda rows: model.predict(rows) + y.mean()


@pytest.mark.parametrize("most_steps", [700, 5], ids=["lanczos", "cholesky"])
@pytest.mark.parametrize("log_sigma", [-2.0, -1.0, -0.4, 1.0])
def test_errors_are_those_of_kernel_ridge(log_sigma, most_steps, monkeypatch):
    monkeypatch.setattr(holdout, "MOST_STEPS", most_steps)
    log_cs = np.array([-2.0, 1.0, 3.0, 6.0])
    train, validation = HoldoutObjective(X, Y, X_VAL, Y_VAL).errors(log_cs, log_sigma)
    models = [kernel_ridge(X, Y, 10**log_c, 10**log_sigma) for log_c in log_cs]
    assert validation == pytest.approx([np.mean((f(X_VAL) - Y_VAL) ** 2) for f in models], rel=2e-3)
    assert train == pytest.approx([np.mean((f(X) - Y) ** 2) for f in models], rel=2e-2, abs=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_the_search_finds_the_best_of_a_fine_grid(seed):
    search = WOAKELMRegressor("classic", random_state=seed).fit(X, Y, X_val=X_VAL, y_val=Y_VAL)
    low, span = X.min(axis=0), np.ptp(X, axis=0)
    objective = HoldoutObjective((X - low) / span, Y, (X_VAL - low) / span, Y_VAL)
    grid = [objective.errors(np.linspace(-2, 3, 26), sigma)[1] for sigma in np.linspace(-2, 1, 31)]
    assert search.convergence_[-1] <= 1.005 * np.min(grid)
    assert len(search.convergence_) == 40
    assert (np.diff(search.convergence_) <= 0).all()


def test_exported_parameters_reproduce_the_model_in_another_tool():
    search = WOAKELMRegressor("classic").fit(X, Y, X_val=X_VAL, y_val=Y_VAL)
    scaled = (VALUES[:, :3] - X.min(axis=0)) / np.ptp(X, axis=0)
    rebuilt = kernel_ridge(scaled, VALUES[:, 3], search.best_params_["C"], search.best_params_["sigma"])
    np.testing.assert_allclose(search.predict(VALUES[:, :3]), rebuilt(scaled), atol=1e-8)


@pytest.mark.parametrize("bounds", [(0.3, 0.3), (-0.7, -0.6), (-3.3, 0.1)])
def test_bounds_are_obeyed(bounds):
    found = WOAKELMRegressor("classic", log_c=bounds, log_sigma=bounds).fit(X, Y).best_params_
    assert all(10 ** bounds[0] <= found[name] <= 10 ** bounds[1] for name in ("C", "sigma"))


def test_a_stop_does_not_wait_for_the_final_fit_of_a_large_table():
    monitor = Monitor(lambda progress: progress.trace and progress.trace.iterations == 3 and monitor.stop())
    result = tuned(plant(8000), monitor=monitor)
    assert result.predictor.kelm.fitted_rows == 2000
    assert "on 2,000 of the 6,800 rows" in result.notes[0]
    assert result.scores.metrics["test"].rmse < 0.12

import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.linear_model import LinearRegression

from woakelm.evaluation.baselines import baseline_predictions, pls_stages

RNG = np.random.default_rng(0)
X, NEW = RNG.normal(size=(2, 400, 8)) @ RNG.normal(size=(8, 8)) + 50
Y = X[:, 0] - 2 * X[:, 3] + RNG.normal(size=400)


def test_pls_is_that_of_scikit_learn():
    expected = [PLSRegression(count, scale=False).fit(X, Y).predict(NEW) for count in range(1, 9)]
    assert pls_stages(X, Y, NEW, 20) == pytest.approx(np.transpose(expected), abs=1e-6)


def test_copied_and_constant_columns_do_no_harm():
    def padded(rows):
        return np.column_stack([rows, rows[:, 0], np.ones(len(rows))])

    predictions = baseline_predictions(padded(X), Y, padded(NEW), ordered=False, seed=0)
    plain = LinearRegression().fit(X, Y).predict(NEW)
    assert np.std(predictions["linear"] - plain) < 0.1
    assert np.std(predictions["pls"] - plain) < 0.3
    assert np.std(predictions["elm"] - plain) < 0.7

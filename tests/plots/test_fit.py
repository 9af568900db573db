import numpy as np
import pytest

from woakelm.evaluation.scores import ScoredRows
from woakelm.plots import fit
from woakelm.plots.style import MOST_POINTS

ROWS, PEAK, MISS = 1_000_000, 912_345, 954_321


@pytest.fixture(scope="module")
def rows():
    """The measured value peaks at one test row, and the model misses another."""
    rng, order = np.random.default_rng(0), np.arange(ROWS)
    actual = rng.normal(size=ROWS)
    actual[PEAK] = 50
    predicted = actual + rng.normal(0, 0.1, ROWS)
    predicted[MISS] = actual[MISS] + 20
    is_test = order >= 0.85 * ROWS
    held_out, half_widths = np.full(ROWS, np.nan), np.where(is_test, 0.2, np.nan)
    return ScoredRows(order, None, 2 * is_test, actual, predicted, held_out, half_widths, is_test & False)


def drawn(figure):
    return {trace.name: trace for trace in figure.data}


@pytest.mark.parametrize("part", ["test", None])
@pytest.mark.parametrize("ordered", [True, False])
def test_thinned_curves_keep_the_peak_and_the_miss(rows, part, ordered):
    traces = drawn(fit.curves(rows, part, "y", ordered))
    assert traces["Measured"].y.max() == 50
    assert rows.predicted[MISS] in traces["Predicted"].y
    assert len(traces["Measured"].y) <= MOST_POINTS + 2


def test_rows_of_a_random_split_are_drawn_in_order_of_value(rows):
    assert (np.diff(drawn(fit.curves(rows, "test", "y", ordered=False))["Measured"].y) >= 0).all()


def test_thinned_clouds_keep_the_largest_error(rows):
    for figure in (fit.residuals(rows, "test"), fit.residuals_in_order(rows, "test")):
        assert figure.data[0].y.min() == pytest.approx(-20)
        assert len(figure.data[0].y) < MOST_POINTS
    assert {rows.predicted[MISS], rows.predicted[PEAK]} <= set(drawn(fit.parity(rows, "y"))["Test"].y)


def test_the_histogram_counts_every_row(rows):
    assert fit.residual_histogram(rows, "test").data[0].y.sum() == 150_000

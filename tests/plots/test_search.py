from dataclasses import replace

import numpy as np
import pytest

from tests.plants import plant, tuned
from woakelm.plots import search


@pytest.fixture(scope="module")
def trace():
    return tuned(plant()).trace


def first(figure, name):
    return next(each for each in figure.data if each.name == name)


def test_the_best_so_far_falls_from_the_first_whale_to_the_lowest_try(trace):
    chart = search.live_search(trace)
    best, tried = first(chart, "Best so far").y, first(chart, "Tried").y
    assert (np.diff(best) <= 0).all()
    assert best[0] == pytest.approx(trace.scores[0, 0] ** 0.5)
    assert best[-1] == tried.min() == pytest.approx(trace.best[-1] ** 0.5)


def test_a_replay_moves_the_whales_through_every_iteration(trace):
    chart = search.replay(trace)
    assert len(chart.frames) == trace.iterations + 1
    frame = chart.frames[3]
    assert [chart.data[place].name for place in frame.traces] == [each.name for each in frame.data]
    on_plane = next(each for each in frame.data if each.name == "Whales" and each.xaxis == "x2")
    assert np.column_stack([on_plane.x, on_plane.y]) == pytest.approx(trace.tried[3])


def test_a_run_stored_without_its_scores_is_still_drawn(trace):
    chart = search.replay(replace(trace, scores=None))
    assert first(chart, "Best so far").y == pytest.approx(np.sqrt(trace.best))

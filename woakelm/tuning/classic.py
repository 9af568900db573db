"""The classic preset: min-max scaling, an RBF kernel, and WOA on the validation error."""

import numpy as np

from woakelm.arrays import Floats, Ints
from woakelm.errors import DataError
from woakelm.models.kelm import KELM, Design, Expert
from woakelm.models.parallel import single_threaded_blas
from woakelm.models.scaling import Scaling
from woakelm.optimizers.driver import minimise
from woakelm.progress import Monitor, StoppedError
from woakelm.tuning.holdout import HoldoutObjective
from woakelm.tuning.mesh import Mesh
from woakelm.tuning.records import Problem, Tuned, stopped_note
from woakelm.tuning.settings import SearchSettings
from woakelm.tuning.whales import best_of, optimizer_for

LOG_C = (-2.0, 3.0)
LOG_SIGMA = (-2.0, 1.0)
MOST_SEARCH_ROWS = 2_000
QUICK_ROWS = 5_000  # so few are fitted in full even after a stop


class SearchRows:
    """The rows that a classic search fits and scores, and its objective on them."""

    def __init__(self, problem: Problem, seed: int) -> None:
        X, y = problem.X, problem.y
        self.train = np.flatnonzero(~problem.is_validation)
        self.validation = np.flatnonzero(problem.is_validation)
        if not len(self.validation):
            raise DataError("The classic preset needs validation rows. Set the validation size above 0.")
        self.scaling = Scaling.min_max(X[self.train])
        rng = np.random.default_rng(seed)
        self.fitted, scored = _representative(self.train, rng), _representative(self.validation, rng)
        self.centres = self.scaling.apply(X[self.fitted])
        self.objective = HoldoutObjective(
            self.centres, y[self.fitted], self.scaling.apply(X[scored]), y[scored]
        )


def classic_bounds(settings: SearchSettings) -> Floats:
    return np.array([settings.log_c or LOG_C, settings.log_sigma or LOG_SIGMA], dtype=float)


def tune_classic(problem: Problem, settings: SearchSettings, monitor: Monitor) -> Tuned:
    X, y = problem.X, problem.y
    rows, bounds = SearchRows(problem, settings.seed), classic_bounds(settings)
    mesh = Mesh(rows.objective, bounds)
    # Thousands of small products: threads gain little, and crawl when a browser holds a core.
    with single_threaded_blas():
        trace = minimise(mesh.score, optimizer_for(settings, bounds), monitor, mesh.snap)

    log_c, log_sigma = best_of(trace)
    design, count = Design(rows.scaling, 10**log_c, 10**log_sigma), len(rows.fitted)
    weights = rows.objective.weights(log_c, log_sigma)
    expert = Expert(np.arange(count), weights, np.zeros(X.shape[1]), y[rows.fitted].mean())
    searched = KELM(design, rows.centres, expert, count)
    held_out = np.full(len(y), np.nan)
    held_out[rows.validation] = searched.predict(X[rows.validation])
    notes: tuple[str, ...] = ()
    if count < len(rows.train):
        notes = (f"The search saw {count:,} of the {len(rows.train):,} training rows, spread evenly.",)
    try:
        model = design.fit(X, y, monitor.abandoning() if len(y) > QUICK_ROWS else monitor)
    except StoppedError:
        model, notes = searched, (stopped_note(count, len(y)),)
    return Tuned(model, trace, held_out, "holdout", rows.objective, notes=notes)


def _representative(rows: Ints, rng: np.random.Generator) -> Ints:
    """One random row from each of many equal stretches, so that every period is seen and no cycle aliases."""
    if len(rows) <= MOST_SEARCH_ROWS:
        return rows
    edges = np.linspace(0, len(rows), MOST_SEARCH_ROWS + 1).astype(int)
    return rows[rng.integers(edges[:-1], edges[1:])]

"""From a table and settings to a tuned, scored and judged model."""

from __future__ import annotations

import time
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from woakelm.arrays import Floats
from woakelm.data.columns import quoted
from woakelm.data.dataset import Dataset
from woakelm.data.table import Table
from woakelm.evaluation.baselines import baseline_predictions
from woakelm.evaluation.caveats import caveats
from woakelm.evaluation.convergence import bound_advice
from woakelm.evaluation.diagnosis import Case, diagnose
from woakelm.evaluation.drivers import importances
from woakelm.evaluation.metrics import rmse
from woakelm.evaluation.persistence import persistence_baselines
from woakelm.evaluation.scores import Scores
from woakelm.evaluation.surroundings import survey
from woakelm.models.parallel import single_threaded_blas
from woakelm.progress import Monitor
from woakelm.tuning.settings import SearchSettings
from woakelm.workflows.estimate import estimate
from woakelm.workflows.forecast import forecast
from woakelm.workflows.overview import Overview, warm_starts
from woakelm.workflows.result import Source, TuneResult
from woakelm.workflows.scoring import ageing, finished
from woakelm.workflows.searching import Found, dataset_for, keeping, refitted, search_on, seen_rows
from woakelm.workflows.settings import TuneSettings
from woakelm.workflows.time_advice import with_time_advice

JUDGING = "Judging the fit"
RESTS_ON = 0.5  # share of all importance


def tune(
    table: Table, settings: TuneSettings, monitor: Monitor | None = None, earlier: Iterable[Overview] = ()
) -> TuneResult:
    """A warm start draws on the `earlier` runs, newest first."""
    monitor, started = monitor or Monitor(), time.perf_counter()
    monitor.report("Preparing the rows")
    data = offered = dataset_for(table, settings)
    estimate(data, settings).announce(monitor)
    plan, notes = _warmed(settings, data, earlier) if settings.warm_start else (settings.search, ())
    found = search_on(data, plan, monitor)
    data, tuned = found.data, found.tuned

    with single_threaded_blas():  # the matrices are small, and idle threads would spin on the browser's core
        monitor.report(JUDGING, 0.0)
        predictor, rows = finished(table, data, tuned)
        monitor.report(JUDGING, 0.3)
        scores = Scores.of(rows, _baselines(table, data, settings.search.seed), predictor.percentages)
        drivers = _importances(found, settings.search.seed)
        monitor.report(JUDGING, 0.6)
        surroundings = survey(tuned.landscape, *tuned.trace.leaders[-1, :2].tolist())
    unit = table.units.get(predictor.target, "")
    case = Case(rows, scores, surroundings, data.split == "time", predictor.target, unit)
    diagnosis = diagnose(case)
    copies = _near_copies(data, drivers, settings.search, monitor)
    diagnosis = replace(
        diagnosis,
        advice=diagnosis.advice or bound_advice(tuned.trace, surroundings),
        caveats=tuple(caveats(case, data.censored_share, copies)),
    )
    diagnosis, suggested_lag = with_time_advice(diagnosis, case, table, offered, settings)

    result = TuneResult(
        settings=replace(settings, refit_all=False),
        source=Source.of(table),
        predictor=predictor,
        X=data.X,
        rows=rows,
        scores=scores,
        diagnosis=diagnosis,
        split=data.split,
        split_reason=data.split_reason,
        fitness=tuned.fitness,
        trace=tuned.trace,
        surroundings=surroundings,
        importances=drivers,
        dropped=found.dropped,
        warm_starts=plan.starts,
        log=data.log,
        notes=(*notes, *tuned.notes),
        seconds=0.0,
        profiles=data.profiles,
        ageing=ageing(table, data, tuned, rows),
        suggested_lag=suggested_lag,
        hedge=found.hedge,
    )
    return replace(_for_use(result, table, settings, monitor), seconds=time.perf_counter() - started)


def refit_all(result: TuneResult, monitor: Monitor | None = None) -> TuneResult:
    """Fit the frozen parameters to every row. The scores stay those of the test."""
    model = result.predictor
    kelm = refitted(model.kelm.design, result.hedge, model.preparation, result.X, result.rows.actual, monitor)
    predictor = replace(model, kelm=kelm, domain=model.domain.extended_to(result.X))
    return replace(result, predictor=predictor, settings=replace(result.settings, refit_all=True))


def _for_use(result: TuneResult, table: Table, settings: TuneSettings, monitor: Monitor) -> TuneResult:
    """A forecast past the end of the file comes from a model that knows every row."""
    if not settings.timing.horizon:
        return refit_all(result, monitor) if settings.refit_all else result
    latest = refit_all(result, monitor.within("Forecasting past the end"))
    return replace(latest if settings.refit_all else result, forecast=forecast(latest.predictor, table))


def _warmed(
    settings: TuneSettings, data: Dataset, earlier: Iterable[Overview]
) -> tuple[SearchSettings, tuple[str, ...]]:
    starts = warm_starts(earlier, data.preparation.target, data.preparation.features, settings.search.preset)
    note = (
        f"Warm start: some whales began around the best parameters of {len(starts)} earlier run(s)."
        if starts
        else "No earlier run on similar data was found, so the search started cold."
    )
    return replace(settings.search, starts=starts), (note,)


def _baselines(table: Table, data: Dataset, seed: int) -> dict[str, Floats]:
    seen = seen_rows(data)
    if seen.all():
        return {}
    fitted = baseline_predictions(data.X[seen], data.y[seen], data.X[~seen], data.split == "time", seed)
    return fitted | persistence_baselines(table, data)


def _importances(found: Found, seed: int) -> dict[str, float]:
    data, model, held = found.data, found.tuned.model, ~seen_rows(found.data)
    if not held.any():  # the final model has seen every row, so a smaller one stands in for it
        count = len(data.y)
        order = np.arange(count) if data.split == "time" else np.random.default_rng(seed).permutation(count)
        fitted, others = np.split(order, [int(0.8 * count)])
        fitted = np.sort(fitted[:: -(-len(fitted) // 2000)])
        model, held[others] = (
            refitted(model.design, found.hedge, data.preparation, data.X[fitted], data.y[fitted]),
            True,
        )
    return importances(model.predict, data.X[held], data.y[held], data.preparation.owners, data.X, seed)


def _near_copies(
    data: Dataset, drivers: dict[str, float], settings: SearchSettings, monitor: Monitor
) -> tuple[str, float | None] | None:
    """The names of near copies of the target and, if the model rests on them, its RMSE without them."""
    copies = [name for name in drivers if name in data.near_copies]
    shares = np.maximum(list(drivers.values()), 0)
    if not copies:
        return None
    if shares[np.isin(list(drivers), copies)].sum() < RESTS_ON * shares.sum():
        return quoted(copies), None
    seen = seen_rows(data)
    if len(copies) == len(drivers):
        actual = data.y if seen.all() else data.y[~seen]
        return quoted(copies), rmse(actual, np.full(len(actual), data.y[seen].mean()))
    data = keeping(data, set(drivers) - set(copies))
    step = monitor.within(f"Tuning again without {quoted(copies)}")
    tuned = search_on(data, replace(settings, select_features=False), step).tuned
    if seen.all():
        return quoted(copies), float(np.sqrt(np.nanmean((data.y - tuned.held_out) ** 2)))
    return quoted(copies), rmse(data.y[~seen], tuned.model.predict(data.X[~seen]))

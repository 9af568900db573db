"""From a table and settings to a race between optimisers, and its verdict."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from woakelm.comparison.race import Race, run_race
from woakelm.comparison.settings import RaceSettings
from woakelm.comparison.statistics import arrivals, duels
from woakelm.comparison.surface import map_surface
from woakelm.comparison.verdict import judge
from woakelm.data.table import Table
from woakelm.errors import WoaKelmError
from woakelm.evaluation.diagnosis import Diagnosis
from woakelm.evaluation.scores import part_counts
from woakelm.progress import Monitor
from woakelm.tuning.classic import SearchRows, classic_bounds
from woakelm.tuning.settings import SearchSettings
from woakelm.workers.base import Workers
from woakelm.workflows.result import Source
from woakelm.workflows.searching import dataset_for, problem_of
from woakelm.workflows.settings import TuneSettings


@dataclass(frozen=True, eq=False)
class Comparison:
    settings: TuneSettings  # as `for_comparison` leaves them
    source: Source
    target_label: str
    features: tuple[str, ...]
    split: str
    rows: dict[str, int]
    race: Race
    verdict: Diagnosis
    seconds: float

    def summary(self) -> dict[str, Any]:
        """The lists hold one value a run. `best` is a validation MSE."""
        race, results = self.race, duels(self.race)
        optimizers: dict[str, dict[str, Any]] = {
            name: {
                "best": [float(run.errors.min()) for run in runs],
                "evaluations": [len(run.errors) for run in runs],
                "seeds": [run.seed for run in runs],
                "C": [10 ** run.best_point.item(0) for run in runs],
                "sigma": [10 ** run.best_point.item(1) for run in runs],
                "evaluations_to_within_1_percent": [
                    None if math.isinf(count) else int(count) for count in arrivals(race, name)
                ],
            }
            for name, runs in race.runs.items()
        }
        for name, duel in results.items():
            optimizers[name] |= {"gap": duel.gap, "p_value": duel.p_value, "finding": duel.finding}
        (log_c, log_sigma), bounds = race.surface.optimum, race.surface.bounds.tolist()
        return {
            "optimizers": optimizers,
            "verdict": self.verdict.headline,
            "evidence": [*self.verdict.evidence, *self.verdict.caveats],
            "optimum": {"C": 10**log_c, "sigma": 10**log_sigma, "mse": float(race.surface.errors.min())},
            "bounds": dict(zip(("log_c", "log_sigma"), bounds, strict=True)),
            "split": self.split,
            "features": list(self.features),
            "rows": self.rows,
        }


def for_comparison(settings: TuneSettings) -> TuneSettings:
    """Only what bears on a race: the rows, the bounds and the seed, under the classic preset."""
    kept = settings.search
    search = SearchSettings("classic", seed=kept.seed, log_c=kept.log_c, log_sigma=kept.log_sigma)
    return replace(settings, search=search, warm_start=False, refit_all=False)


def compare(
    table: Table,
    settings: TuneSettings,
    plan: RaceSettings,
    monitor: Monitor | None = None,
    on_run: Callable[[Race], None] | None = None,
    workers: Workers | None = None,
) -> Comparison:
    """`on_run` sees the race after each run. A stopped comparison keeps the runs that had finished."""
    monitor, started, settings = monitor or Monitor(), time.perf_counter(), for_comparison(settings)
    monitor.report("Preparing the rows")
    data, seed, race = dataset_for(table, settings), settings.search.seed, None
    objective = SearchRows(problem_of(data), seed).objective
    surface = map_surface(objective, classic_bounds(settings.search), monitor, workers)
    for race in run_race(surface, plan, seed, monitor, workers) if surface else ():
        if on_run:
            on_run(race)
    if race is None:
        raise WoaKelmError("The comparison was stopped before any run had finished.")
    return Comparison(
        settings=settings,
        source=Source.of(table),
        target_label=table.label(data.preparation.target),
        features=tuple(data.preparation.features),
        split=data.split,
        rows=part_counts(data.parts),
        race=race,
        verdict=judge(race),
        seconds=time.perf_counter() - started,
    )

"""What a tuning run leaves behind. Pages, files and the history are all drawn from this one record."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

import pandas as pd

from woakelm.arrays import Floats
from woakelm.data.dataset import DelayProfile, LogEntry
from woakelm.data.table import Table
from woakelm.data.timing.clock import SECOND
from woakelm.evaluation.ageing import Ageing
from woakelm.evaluation.diagnosis import Diagnosis
from woakelm.evaluation.scores import PARTS, ScoredRows, Scores
from woakelm.evaluation.surroundings import Surroundings
from woakelm.progress import Trace
from woakelm.workflows.forecast import Forecast
from woakelm.workflows.hedging import Hedge
from woakelm.workflows.predictor import Predictor
from woakelm.workflows.settings import TuneSettings

FITNESS_NAMES = {
    "holdout": "hold-out",
    "loo": "leave-one-out",
    "kfold": "k-fold cross-validation",
    "walk": "walking forward in time",
}


@dataclass(frozen=True)
class Source:
    name: str
    fingerprint: str
    rows: int
    reading: str

    @classmethod
    def of(cls, table: Table) -> Source:
        return cls(table.name, table.fingerprint, len(table.frame), table.summary)


@dataclass(frozen=True)
class DroppedInputs:
    names: tuple[str, ...]
    rmse_before: float  # in validation
    rmse_after: float


@dataclass(frozen=True, eq=False)
class TuneResult:
    settings: TuneSettings
    source: Source
    predictor: Predictor
    X: Floats  # prepared inputs of `rows`
    rows: ScoredRows
    scores: Scores
    diagnosis: Diagnosis
    split: Literal["random", "time"]
    split_reason: str
    fitness: str
    trace: Trace
    surroundings: Surroundings
    importances: dict[str, float]  # rise in RMSE on held-out rows
    dropped: DroppedInputs | None
    warm_starts: tuple[tuple[float, float], ...]
    log: tuple[LogEntry, ...]
    notes: tuple[str, ...]
    seconds: float
    profiles: dict[str, DelayProfile] = field(default_factory=dict)
    ageing: Ageing | None = None
    forecast: Forecast | None = None
    suggested_lag: int | None = None  # a longest delay that would help a poor result
    hedge: Hedge | None = None

    def summary(self) -> dict[str, Any]:
        """The run as plain JSON values."""
        scores, diagnosis = self.scores, self.diagnosis
        return {
            "parameters": self.predictor.kelm.design.parameters(),
            "model": self.predictor.kelm.describe(),
            "target": self.predictor.target,
            "features": list(self.predictor.features),
            "split": self.split,
            "split_reason": self.split_reason,
            "fitness": self.fitness,
            "rows": self.rows.counts(),
            "metrics": {part: metrics and asdict(metrics) for part, metrics in scores.metrics.items()},
            "percentages_of": "span" if scores.percentages.of_span else "value",
            "baselines": {name: asdict(metrics) for name, metrics in scores.baselines.items()} or None,
            "coverage": scores.coverage,
            "convergence": self.trace.convergence.tolist(),
            "diagnosis": {**asdict(diagnosis), "advice": [*diagnosis.caveats, *diagnosis.advice]},
            "importances": self.importances,
            "dropped_inputs": self.dropped and asdict(self.dropped),
            "warm_starts": [list(start) for start in self.warm_starts],
            "refitted_on_all_rows": self.settings.refit_all,
            "cleaning": [asdict(entry) for entry in self.log],
            "notes": list(self.notes),
            **self._time_summary(),
        }

    def _time_summary(self) -> dict[str, Any]:
        preparation, correction = self.predictor.preparation, self.predictor.correction
        always: dict[str, Any] = {"delays": {}, "suggested_max_lag": self.suggested_lag}
        if (lags := preparation.lags) is None:
            return always
        uncorrected = self.scores.uncorrected
        return always | {
            "delays": lags.delays,
            "step_seconds": lags.step and lags.step / SECOND,
            "columns": list(preparation.columns),
            "models_change_from": None if lags.anchor is None else preparation.columns[lags.anchor],
            "kelm_share": self.hedge.share if self.hedge else 1.0,
            "bias_correction": correction
            and {**asdict(correction.filter), "without": uncorrected and asdict(uncorrected)},
        }

    def features_by_importance(self) -> list[str]:
        return sorted(self.predictor.features, key=lambda name: -self.importances.get(name, 0.0))

    def predictions(self) -> pd.DataFrame:
        rows = self.rows
        lower, upper = self.predictor.limits_of(rows.predicted, rows.half_widths)
        columns = {
            "row": rows.table_rows + 1,
            "time": rows.times,
            "part": pd.Categorical.from_codes(rows.parts, PARTS),
            "actual": rows.actual,
            "prediction": rows.predicted,
            "lower": lower,
            "upper": upper,
            "cross_validated": None if self.fitness == "holdout" else rows.held_out,
            "uncorrected": rows.uncorrected,
        }
        return pd.DataFrame({name: values for name, values in columns.items() if values is not None})

"""A finished model: everything between a table's raw columns and a prediction that says how sure it is."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from woakelm.arrays import Floats, Mask
from woakelm.data.preparation import Preparation
from woakelm.data.prepared import Prepared
from woakelm.data.table import Table
from woakelm.evaluation.bias import BiasFilter, Feedback
from woakelm.evaluation.domain import Domain, Location
from woakelm.evaluation.intervals import Intervals
from woakelm.evaluation.metrics import Percentages
from woakelm.models.kelm import KELM
from woakelm.progress import Monitor
from woakelm.workflows.blockwise import blockwise
from woakelm.workflows.features import Feature, OperatingPoint, Rows, as_table, point_table

TOO_EARLY = "too little history: the file begins here, or after a gap or a shutdown"
ROWS_AN_EXPERT = 70  # in a block, since each local expert sets up its kernels anew for every block
HALVINGS = 16  # in the search for a steady state


@dataclass(frozen=True)
class Correction:
    filter: BiasFilter
    intervals: Intervals  # of corrected predictions
    fresh_for: float  # steps after a true value for which they hold


@dataclass(frozen=True, eq=False)
class Predictor:
    preparation: Preparation
    kelm: KELM
    domain: Domain
    intervals: Intervals
    percentages: Percentages
    features: dict[str, Feature]
    target_label: str
    interval: str | None = None  # the common interval that the tags were put on
    correction: Correction | None = None

    @property
    def target(self) -> str:
        return self.preparation.target

    @property
    def takes_true_values(self) -> bool:
        """Whether measured values of the target improve later predictions."""
        lags = self.preparation.lags
        return bool(self.correction or (lags and lags.past))

    def predict(self, rows: Rows) -> Floats:
        """One for each row. Columns are matched by name; an array takes the order of `features`."""
        table = as_table(rows, self.features)
        prepared = self.preparation.transform(table)
        raw = self._predictions(prepared)
        return self.within_limits(raw + self.offsets(table, prepared, raw)[0])

    def assess(self, rows: Rows, wanted: Mask | None = None, monitor: Monitor | None = None) -> pd.DataFrame:
        """For each row: `prediction`, its 90% `lower` and `upper`, `status`, and the `reason` for that.

        With bias correction also `uncorrected`. Given `wanted` rows, the others serve only as history.
        """
        table = as_table(rows, self.features)
        prepared = self.preparation.transform(table)
        if wanted is None:
            raw = self._predictions(prepared, monitor)
            return self._assessment(prepared, raw, *self.offsets(table, prepared, raw))
        (offsets, is_fresh), prepared = self.offsets(table, prepared), prepared.of(wanted)
        return self._assessment(prepared, self._predictions(prepared), offsets[wanted], is_fresh[wanted])

    def what_if(self, point: OperatingPoint) -> pd.DataFrame:
        """Like `assess`, in a steady state at given values, with the other inputs at their typical ones."""
        prepared = self._steady(self.preparation.plain.transform(point_table(point, self.features)))
        nothing = np.zeros(len(prepared.X))
        return self._assessment(prepared, self._predictions(prepared), nothing, nothing > 0)

    def predict_prepared(self, X: Floats) -> Floats:
        return self.within_limits(self.kelm.predict(X))

    def offsets(self, table: Table, prepared: Prepared, raw: Floats | None = None) -> tuple[Floats, Mask]:
        """For each row, what bias correction adds, and whether that rests on a recent true value."""
        lags, count = self.preparation.lags, len(table.frame)
        if not (self.correction and lags) or (actual := self.preparation.target_values(table)) is None:
            return np.zeros(count), np.zeros(count, dtype=bool)
        is_sound = ~(prepared.early | prepared.missing.all(axis=1) | np.isnan(actual))
        rows, errors = is_sound & self.preparation.working_rows(table), np.full(count, np.nan)
        errors[rows] = actual[rows] - (self.predict_prepared(prepared.X[rows]) if raw is None else raw[rows])
        feedback = Feedback.of(table, lags, errors)
        return self.correction.filter.offsets(feedback), feedback.ages <= self.correction.fresh_for

    def half_widths(self, distances: Floats, is_fresh: Mask) -> Floats:
        plain = self.intervals.half_widths(distances)
        return (
            np.where(is_fresh, self.correction.intervals.half_widths(distances), plain)
            if self.correction
            else plain
        )

    def limits_of(self, predictions: Floats, half_widths: Floats) -> tuple[Floats, Floats]:
        return self.within_limits(predictions - half_widths), self.within_limits(predictions + half_widths)

    def within_limits(self, values: Floats) -> Floats:
        rule = self.preparation.rules[self.target]
        return values if rule.low is None and rule.high is None else np.clip(values, rule.low, rule.high)

    def _predictions(self, prepared: Prepared, monitor: Monitor | None = None) -> Floats:
        values = blockwise(self.predict_prepared, prepared.X, monitor, ROWS_AN_EXPERT * len(self.kelm.local))
        return np.where(prepared.early | prepared.missing.all(axis=1), np.nan, values)

    def _assessment(self, prepared: Prepared, raw: Floats, offsets: Floats, is_fresh: Mask) -> pd.DataFrame:
        predictions, location = self.within_limits(raw + offsets), self.domain.locate(prepared.X)
        lower, upper = self.limits_of(predictions, self.half_widths(location.distances, is_fresh))
        status, reason = statuses(prepared, location, self.preparation.owners)
        frame = pd.DataFrame(
            {"prediction": predictions, "lower": lower, "upper": upper, "status": status, "reason": reason}
        )
        return frame.assign(uncorrected=raw) if self.correction else frame

    def _steady(self, plain: Prepared) -> Prepared:
        """A model that uses the target's past settles where it predicts the level that it is given."""
        lags, names, count = self.preparation.lags, self.preparation.plain.columns, len(plain.X)
        if lags is None or lags.past is None:
            return lags.steady(plain, names, np.zeros(count)) if lags else plain
        if lags.cycles:  # with the clock stopped at a busy hour, the level would climb for ever
            return lags.steady(plain, names, np.full(count, lags.past.typical))
        column = self.preparation.owners.index(lags.past.name)
        low, high = self.domain.low[column], self.domain.high[column]
        level, stride = np.full(count, (low + high) / 2), (high - low) / 2
        for _ in range(HALVINGS):
            level = level + stride * np.sign(
                self.predict_prepared(lags.steady(plain, names, level).X) - level
            )
            stride /= 2
        return lags.steady(plain, names, level)


def statuses(
    prepared: Prepared, location: Location, owners: tuple[str, ...]
) -> tuple[np.ndarray, np.ndarray]:
    def first(flags: Mask) -> np.ndarray:
        return np.where(flags.any(axis=1), flags.argmax(axis=1), -1)

    status = np.full(len(prepared.X), "ok", dtype=object)
    reason = np.full(len(prepared.X), "", dtype=object)
    for name, words, columns in (  # the gravest last
        ("extrapolating", "is unusual for the other inputs", location.strange),
        ("extrapolating", "is outside its training range", location.outside),
        ("extrapolating", "has a category that is new", first(prepared.unseen)),
        ("missing input", "is missing", first(prepared.missing)),
    ):
        rows = columns >= 0
        status[rows] = name
        reason[rows] = np.array([f"{owner} {words}" for owner in owners], dtype=object)[columns[rows]]
    status[prepared.early], reason[prepared.early] = "missing input", TOO_EARLY
    return status, reason

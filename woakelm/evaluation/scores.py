"""Every usable row beside its prediction, and the scores that follow from them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from woakelm.arrays import Floats, Ints, Mask, Times
from woakelm.data.dataset import Part
from woakelm.evaluation.metrics import Metrics, Percentages, score

PART_NAMES = {"train": "Training", "validation": "Validation", "test": "Test"}
PARTS = tuple(PART_NAMES)
BASELINE_NAMES = {
    "mean": "The mean",
    "linear": "Ridge regression",
    "pls": "PLS",
    "elm": "A plain ELM",
    "last_known": "The last known value",
    "yesterday": "The same time yesterday",
    "last_fitted": "The last value before the test",
}


def part_counts(parts: Ints) -> dict[str, int]:
    return dict(zip(PARTS, np.bincount(parts, minlength=len(PARTS)).tolist(), strict=True))


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """In time order, or the file's. Validation and test rows are predicted without their own help."""

    table_rows: Ints
    times: Times | None
    parts: Ints
    actual: Floats
    predicted: Floats
    held_out: Floats  # from validation or cross-validation; NaN elsewhere
    half_widths: Floats  # of the 90% intervals; NaN for training rows
    extrapolating: Mask  # judged for test rows only
    uncorrected: Floats | None = None  # with bias correction: held-out and test predictions without it

    def of(self, part: str) -> Mask:
        mask: Mask = self.parts == Part[part.upper()]
        return mask

    def counts(self) -> dict[str, int]:
        return part_counts(self.parts)

    @property
    def judged_part(self) -> str:
        """The most honest part that there is."""
        return "test" if self.of("test").any() else "validation"

    def pairs(self, part: str) -> tuple[Ints, Floats]:
        """The rows on which a part is scored, and their predictions."""
        values = self.held_out if part == "validation" else np.where(self.of(part), self.predicted, np.nan)
        rows = np.flatnonzero(~np.isnan(values))
        return rows, values[rows]


@dataclass(frozen=True)
class Scores:
    metrics: dict[str, Metrics | None]  # by part
    baselines: dict[str, Metrics]  # on the test rows; empty without them
    coverage: float | None  # share of test rows inside their interval
    percentages: Percentages
    uncorrected: Metrics | None = None  # on the judged part, without the bias correction that was used

    @classmethod
    def of(cls, rows: ScoredRows, baselines: dict[str, Floats], percentages: Percentages) -> Scores:
        test = rows.of("test")
        pairs = {part: rows.pairs(part) for part in PARTS}
        rivals = {name: score(rows.actual[test], values, percentages) for name, values in baselines.items()}
        inside = np.abs(rows.actual - rows.predicted)[test] <= rows.half_widths[test]
        judged = pairs[rows.judged_part][0]
        return cls(
            {part: score(rows.actual[at], values, percentages) for part, (at, values) in pairs.items()},
            {name: metrics for name, metrics in rivals.items() if metrics},
            float(inside.mean()) if test.any() else None,
            percentages,
            None
            if rows.uncorrected is None
            else score(rows.actual[judged], rows.uncorrected[judged], percentages),
        )

"""How long a tuning run will take and how much memory it needs, from its shape alone."""

from __future__ import annotations

from dataclasses import dataclass

from woakelm.capacity import about, check_memory, size
from woakelm.data.dataset import Dataset
from woakelm.workflows.settings import TuneSettings

LONG_SECONDS = 15


@dataclass(frozen=True)
class Estimate:
    rows: int
    columns: int
    seconds: float
    bytes: float  # beyond the table and the dataset, which are in memory already
    work: str = "Tuning"
    remedy: str = "Use fewer inputs or a shorter period, or close other programs."

    @property
    def is_long(self) -> bool:
        return self.seconds >= LONG_SECONDS

    def __str__(self) -> str:
        return (
            f"{self.work} on {self.rows:,} rows takes {about(self.seconds)} and {size(self.bytes)} of memory."
        )

    def check(self) -> None:
        check_memory(
            self.bytes, f"{self.work} on {self.rows:,} rows and {self.columns:,} columns", self.remedy
        )


def estimate(data: Dataset, settings: TuneSettings) -> Estimate:
    rows, columns = data.X.shape
    return Estimate(rows, columns, 5 + 2e-4 * rows, 2e8 + 100 * rows * columns)

"""How long a tuning run will take and how much memory it needs, from its shape alone."""

from __future__ import annotations

from dataclasses import dataclass

from woakelm.capacity import about, check_memory, size
from woakelm.data.dataset import Dataset
from woakelm.models.cells import OVERLAP
from woakelm.models.fitting import CENTRES, MOST_EXACT_ROWS
from woakelm.models.parallel import thread_count
from woakelm.progress import Monitor
from woakelm.tuning.classic import MOST_SEARCH_ROWS
from woakelm.tuning.folds import K_FOLDS, WALK_BORDERS
from woakelm.tuning.learning.learner import CELL_ROWS
from woakelm.tuning.wide_cells import WIDE_ROWS
from woakelm.workflows.settings import TuneSettings

LONG_SECONDS = 15

# Seconds of one laptop core. Where there are two figures, the second is for each column.
LEARNING = (3.0, 0.035)  # one design
SEARCH = (4.0, 0.01)
FITTED_ROW = (9e-5, 3e-7)  # fitting one row in cells
SCORED_ROW = (3e-5, 1e-6)  # predicting and judging it
WHALE_MOVE = 1e-4
MASK_MOVE = 1e-2
OPERATION = 1e-11  # in a matrix product
CORE_SHARE = 0.7  # what each further core adds

# Bytes.
BASE = 5e7
SMALL_ROW = (5e4, 100)  # each of the first few thousand, for the matrices of the search
ROW = (300, 64)
NARROW_CELL = 6e7
WIDE_VALUE = 50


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

    def announce(self, monitor: Monitor) -> None:
        """Before the work: refuse it if it cannot fit, and tell of it if it is long."""
        self.check()
        if self.is_long:
            monitor.tell(str(self))


def estimate(data: Dataset, settings: TuneSettings) -> Estimate:
    rows, columns = data.X.shape
    return estimate_for(rows, columns, settings, in_time_order=data.split == "time")


def estimate_for(rows: int, columns: int, settings: TuneSettings, in_time_order: bool = True) -> Estimate:
    def cost(figures: tuple[float, float]) -> float:
        return figures[0] + figures[1] * columns

    search, seen = settings.search, rows * (1 - settings.split.test_size)
    refits = rows / seen if settings.refit_all or settings.timing.horizon else 0.0
    if search.is_textbook:
        whole = seen**3 / 3 if seen <= MOST_EXACT_ROWS else seen * CENTRES * (2 * CENTRES + 500)
        tuning = min(seen / MOST_SEARCH_ROWS, 1) ** 2 + OPERATION * whole * (1 + refits)
        matrices = 4 * min(seen, MOST_EXACT_ROWS) ** 2
    else:
        designs, fits = _passes(search.fitness_for(in_time_order, grouped=settings.split.group is not None))
        learning = designs * cost(LEARNING) * (search.preset == "auto")
        tuning = (learning + cost(SEARCH)) * min(seen / 1_000, 1) + seen * cost(FITTED_ROW) * (fits + refits)
        wide_rows = min(OVERLAP * seen if seen > 2 * WIDE_ROWS else seen, thread_count() * WIDE_ROWS)
        matrices = min(seen / CELL_ROWS, thread_count()) * NARROW_CELL + wide_rows * columns * WIDE_VALUE
    shared = tuning * (1 + search.select_features) + rows * cost(SCORED_ROW)
    moves = search.whales * search.iterations * (WHALE_MOVE + MASK_MOVE * search.select_features)
    seconds = moves + shared / (1 + CORE_SHARE * (thread_count() - 1))
    return Estimate(
        rows, columns, seconds, BASE + min(seen, 4_000) * cost(SMALL_ROW) + matrices + rows * cost(ROW)
    )


def _passes(fitness: str) -> tuple[int, float]:
    """How many designs are learnt, and how many times over the rows are fitted."""
    return {
        "loo": (1, 1.7),
        "holdout": (2, 1.8),
        "kfold": (1, K_FOLDS),
        "walk": (len(WALK_BORDERS), sum(WALK_BORDERS)),
    }[fitness]

"""What goes into a search and what comes out, whatever the preset."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from woakelm.arrays import Floats, Ints, Mask
from woakelm.models.kelm import KELM
from woakelm.progress import Trace
from woakelm.tuning.settings import Fitness


@dataclass(frozen=True, eq=False)
class Problem:
    """All the rows that tuning may see: training and validation rows, never test rows."""

    X: Floats  # unscaled
    y: Floats
    is_validation: Mask  # all False unless the fitness is a hold-out
    ordered: bool = False  # the rows are in time order, and the model will serve later ones
    groups: Ints | None = None
    owners: Ints | None = None  # the input behind each column; its columns are kept or dropped together
    gap: int = 0  # in time order, so many rows follow one before its target is known
    is_change: bool = False  # the target is a change from its last known value, so no offset lasts in it


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    """Mean squared errors along one quantity."""

    at: Floats
    train: Floats
    validation: Floats


class Landscape(Protocol):
    """The search's own rows and fitness, open to questions about other settings. Errors are mean squares."""

    def errors(self, log_c: Floats, log_sigma: float) -> tuple[Floats, Floats]:
        """Training and validation error for each C, at one σ; NaN where the solve fails."""

    def learning_curve(self, log_c: float, log_sigma: float) -> ErrorCurve:
        """Errors against the number of rows fitted."""

    def reference_errors(self) -> tuple[float, float]:
        """Validation errors of the mean and of ridge regression."""


@dataclass(frozen=True, eq=False)
class Selection:
    """What input selection did."""

    kept: Mask  # for each column of the problem
    error_before: float  # validation MSE with all inputs
    error_after: float


@dataclass(frozen=True, eq=False)
class Tuned:
    model: KELM  # fitted on all rows of the problem; after selection it takes the kept columns alone
    trace: Trace  # its first two dimensions are log10 C and log10 σ; its fitness is validation MSE
    held_out: Floats  # for each row a prediction that did not use it; NaN where there is none
    fitness: Fitness
    landscape: Landscape
    selection: Selection | None = None
    notes: tuple[str, ...] = ()  # what an engineer should know of how the search went


def stopped_note(fitted: int, rows: int) -> str:
    return (
        f"The run was stopped, so the model was fitted quickly, on {fitted:,} of the {rows:,} rows. "
        "Let a run finish for a better one."
    )

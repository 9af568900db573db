"""How long work tells of its progress, and how it is asked to stop."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass

from woakelm.arrays import Floats


@dataclass(frozen=True, eq=False)
class Trace:
    """The course of a search. Step 0 is the first population; step i follows iteration i."""

    positions: Floats  # (steps, population, dimensions)
    tried: Floats  # likewise: where each member looked, whether or not it stayed there
    leaders: Floats  # (steps, dimensions), the best point so far
    best: Floats  # (steps,), its fitness
    typical: Floats  # (steps,), the median fitness of the population
    bounds: Floats  # (dimensions, 2)
    evaluations: int
    planned_iterations: int
    scores: Floats | None = None  # (steps, population), the fitness of `tried`; NaN where no turn came

    @property
    def iterations(self) -> int:
        return len(self.best) - 1

    @property
    def convergence(self) -> Floats:
        """The best fitness after each iteration."""
        return self.best[1:] if self.iterations else self.best


@dataclass(frozen=True)
class Progress:
    stage: str
    fraction: float  # of this stage
    trace: Trace | None = None  # while a search runs


class StoppedError(Exception):
    """Abandons work of which half is of no use."""


class Monitor:
    """Carries progress out of a run and a request to stop into it. A stopped run keeps its best so far."""

    def __init__(
        self,
        on_progress: Callable[[Progress], None] | None = None,
        on_words: Callable[[str], None] | None = None,
    ) -> None:
        self._on_progress, self._on_words = on_progress, on_words
        self._stop = threading.Event()

    def report(self, stage: str, fraction: float = 0.0, trace: Trace | None = None) -> None:
        if self._on_progress:
            self._on_progress(Progress(stage, fraction, trace))

    def tell(self, sentence: str) -> None:
        """What the user should know before the work is done."""
        if self._on_words:
            self._on_words(sentence)

    def within(self, stage: str) -> Monitor:
        """A monitor for a side job, which shows as one stage and is stopped with this one."""
        inner = Monitor(lambda progress: self.report(stage, progress.fraction))
        inner._stop = self._stop
        return inner

    def abandoning(self) -> Monitor:
        """A monitor whose next report after a stop raises `StoppedError`."""

        def report(progress: Progress) -> None:
            self.report(progress.stage, progress.fraction)
            if self.stopped:
                raise StoppedError

        return Monitor(report)

    def stop(self) -> None:
        self._stop.set()

    @property
    def stopped(self) -> bool:
        return self._stop.is_set()

    def pause(self, seconds: float) -> None:
        """Wait, but no longer than until the run is stopped."""
        self._stop.wait(seconds)

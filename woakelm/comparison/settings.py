"""Settings of a race, and how long it will take."""

from dataclasses import dataclass

from woakelm.capacity import about
from woakelm.errors import LimitError, SettingsError
from woakelm.optimizers.registry import OPTIMIZER_NAMES, check_optimizer
from woakelm.tuning.classic import MOST_SEARCH_ROWS
from woakelm.tuning.settings import MOST_WHALES

MOST_RUNS = 100
MOST_EVALUATIONS = 2_000_000  # of all runs together; each is kept
MOST_SECONDS = 3600

# Rough costs on a laptop, for the estimate alone.
SURFACE_SECONDS = 10.0  # at the most rows that a search sees
EVALUATION_SECONDS = 2e-5
TRIAL_SECONDS = 1e-3  # a Bayesian trial, which also reads
EARLIER_TRIAL_SECONDS = 4e-6  # each trial before it


@dataclass(frozen=True)
class RaceSettings:
    optimizers: tuple[str, ...] = tuple(OPTIMIZER_NAMES)  # the first is tested against each of the others
    runs: int = 10
    budget: int = 300  # fitness evaluations in one run
    population: int = 25

    def __post_init__(self) -> None:
        for name in self.optimizers:
            check_optimizer(name)
        if not 2 <= len(set(self.optimizers)) == len(self.optimizers):
            raise SettingsError("Choose at least two optimisers, and name each once.")
        if not 1 <= self.runs <= MOST_RUNS:
            raise SettingsError(f"Set the number of runs from 1 to {MOST_RUNS}, not {self.runs}.")
        if not 2 <= self.population <= MOST_WHALES:
            raise SettingsError(
                f"Set the population from 2 to {MOST_WHALES:,} whales, not {self.population}."
            )
        if self.budget < self.population:
            raise SettingsError(
                f"A budget of {self.budget} evaluations is smaller than the population of {self.population}, "
                f"so not even the first population could be scored. Raise the budget to at least "
                f"{self.population}, or use fewer whales."
            )
        if self.evaluations > MOST_EVALUATIONS:
            raise LimitError(
                f"This comparison would make {self.evaluations:,} evaluations, and the limit is "
                f"{MOST_EVALUATIONS:,}. Lower the budget or the number of runs."
            )
        if (seconds := self.estimated_seconds()) > MOST_SECONDS:
            raise LimitError(
                f"This comparison would take {about(seconds)}, and the limit is one hour. Lower the budget "
                "or the number of runs, or leave out Bayesian search, which slows as its trials mount up."
            )

    @property
    def evaluations(self) -> int:
        return len(self.optimizers) * self.runs * self.budget

    def estimated_seconds(self, rows: int = MOST_SEARCH_ROWS) -> float:
        surface = SURFACE_SECONDS * min(rows / MOST_SEARCH_ROWS, 1) ** 2
        trials = self.runs * self.budget * ("bayesian" in self.optimizers)
        thinking = trials * (TRIAL_SECONDS + EARLIER_TRIAL_SECONDS * self.budget / 2)
        return 1 + surface + thinking + self.evaluations * EVALUATION_SECONDS

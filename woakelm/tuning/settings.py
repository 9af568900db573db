"""Settings of a search."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Literal, get_args

import numpy as np

from woakelm.errors import SettingsError
from woakelm.models.kernels import check_kernel
from woakelm.optimizers.registry import check_optimizer

Bounds = tuple[float, float]
Fitness = Literal["holdout", "loo", "kfold", "walk"]

LOG_C_LIMITS = (-12.0, 12.0)
LOG_SIGMA_LIMITS = (-12.0, 12.0)
MOST_WHALES = 1_000
MOST_ITERATIONS = 5_000


@dataclass(frozen=True)
class SearchSettings:
    """`None` leaves a choice to the preset."""

    preset: Literal["auto", "classic"] = "auto"
    whales: int = 25
    iterations: int = 40
    seed: int = 0
    log_c: Bounds | None = None
    log_sigma: Bounds | None = None
    kernel: str | None = None
    fitness: Fitness | None = None
    select_features: bool = False
    starts: tuple[tuple[float, float], ...] = ()  # (log C, log σ) around which some whales begin
    optimizer: str = "woa"

    def __post_init__(self) -> None:
        if self.preset not in ("auto", "classic"):
            raise SettingsError(f"The preset is auto or classic, not {self.preset!r}.")
        if self.fitness not in (None, *get_args(Fitness)):
            raise SettingsError(
                f"The fitness is one of {', '.join(get_args(Fitness))}, not {self.fitness!r}."
            )
        if self.kernel is not None:
            check_kernel(self.kernel)
        check_optimizer(self.optimizer)
        _check_count("whales", self.whales, 2, MOST_WHALES)
        _check_count("iterations", self.iterations, 1, MOST_ITERATIONS)
        _check_count("seed", self.seed, 0, 2**32 - 1)
        _check_bounds("log C", self.log_c, LOG_C_LIMITS)
        _check_bounds("log sigma", self.log_sigma, LOG_SIGMA_LIMITS)

    @property
    def holds_out(self) -> bool:
        """Whether the search needs validation rows set aside."""
        return self.fitness == "holdout" or (self.fitness is None and self.preset == "classic")

    def fitness_for(self, ordered: bool, grouped: bool) -> Fitness:
        if self.holds_out:
            return "holdout"
        fitness = self.fitness or ("walk" if ordered else "loo")
        return "kfold" if fitness == "loo" and grouped else fitness

    @property
    def is_textbook(self) -> bool:
        """The classic preset with its own kernel and fitness, which has a search of its own."""
        return self.preset == "classic" and self.holds_out and self.kernel in (None, "rbf")


def _check_count(name: str, value: int, least: int, most: int) -> None:
    if not (isinstance(value, int | np.integer) and least <= value <= most):
        raise SettingsError(f"Set {name} to a whole number from {least} to {most:,}, not {value}.")


def _check_bounds(name: str, bounds: Bounds | None, limits: Bounds) -> None:
    if bounds is None:
        return
    if not (isinstance(bounds, Sequence) and [isinstance(bound, Real) for bound in bounds] == [True, True]):
        raise SettingsError(f"Give the bounds of {name} as two numbers, such as (-2, 3), not {bounds!r}.")
    low, high = bounds
    if not all(limits[0] <= bound <= limits[1] for bound in bounds):
        raise SettingsError(
            f"The bounds of {name} are powers of ten between {limits[0]:g} and {limits[1]:g} "
            f"(3 means 1000), not {low:g} and {high:g}."
        )
    if low > high:
        raise SettingsError(
            f"The bounds of {name} are reversed: the lower ({low:g}) exceeds the upper ({high:g}). Swap them."
        )

"""The options that decide a tuning run, which `tune` and `batch` share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from woakelm.cli import options
from woakelm.cli.options import gathering, option, overridden
from woakelm.errors import SettingsError

if TYPE_CHECKING:
    from woakelm.data.table import Table
    from woakelm.workflows.settings import TuneSettings


def _steps(words: str) -> Any:
    return Annotated[int | None, option(words, metavar="N")]


def _flag(words: str, name: str) -> Any:
    return Annotated[bool | None, option(words, name)]


SPLIT: dict[str, Any] = {
    "validation_size": options.ValidationSize,
    "test_size": options.TestSize,
    "group": options.Group,
}
SEARCH: dict[str, Any] = {
    "preset": Annotated[Literal["auto", "classic"] | None, option("Default: auto.")],
    "seed": options.Seed,
    "whales": options.Whales,
    "iterations": options.Iterations,
    "log_c": options.LogC,
    "log_sigma": options.LogSigma,
    "kernel": Annotated[
        str | None, option("rbf, matern, laplace, l1, polynomial or linear.", metavar="NAME")
    ],
    "fitness": Annotated[Literal["holdout", "loo", "kfold", "walk"] | None, option("How to validate.")],
    "optimizer": Annotated[
        str | None, option("woa (default), pso, dragonfly, ga, grid, random or bayesian.", metavar="NAME")
    ],
    "select_features": _flag("Let WOA drop inputs.", "--select-features"),
}
RUN: dict[str, Any] = {
    "warm_start": _flag("Start from earlier runs on similar data.", "--warm-start"),
    "refit_all": _flag("After the test, refit on every row.", "--refit-all"),
}
TIMING: dict[str, Any] = {
    "max_lag": _steps("Find each input's dead time, up to so many sampling steps."),
    "target_delay": _steps("The target is known after so many steps, and its past may be used."),
    "horizon": _steps("Forecast so many steps ahead."),
    "window": _steps("Average each input over so many steps. Default: learnt."),
    "bias_correction": _flag("Correct predictions as true values arrive.", "--bias-correction"),
}
OTHERS: dict[str, Any] = {
    "delay": Annotated[list[str] | None, option("Set one input's delay. May be repeated.", metavar="NAME=N")],
    "lab": options.Lab,
    "lab_sheet": options.LabSheet,
    "lab_time": options.LabTime,
    "time_zone": options.TimeZone,
    "keep_repeats": _flag("Count each repeat of a held target as a measurement.", "--keep-repeats"),
    "settings_file": options.SettingsFile,
}

tunes = gathering(
    "tuning", {"features": options.Features, "split": options.Split} | SPLIT | SEARCH | RUN | TIMING | OTHERS
)


def open_tuning(
    files: list[Path], reading: dict[str, Any], tuning: dict[str, Any]
) -> tuple[Table, Table | None, TuneSettings]:
    """The table, any lab file (not yet joined), and the settings file's settings with what was typed."""
    from woakelm.cli.inputs import open_table, read_lab
    from woakelm.data.table import ReadOptions

    def typed(names: dict[str, Any]) -> dict[str, Any]:
        return {name: tuning.get(name) for name in names}

    table, settings = open_table(files, reading, tuning.get("settings_file"), tuning.get("features"))
    clock = overridden(settings.timing.lab, zone=tuning.get("time_zone"), sampled_at=tuning.get("lab_time"))
    delays = settings.timing.delays | dict(map(_delay, tuning.get("delay", ())))
    settings = overridden(
        settings,
        cleaning=overridden(settings.cleaning, keep_repeats=tuning.get("keep_repeats")),
        split=overridden(settings.split, kind=tuning.get("split"), **typed(SPLIT)),
        timing=overridden(settings.timing, delays=delays, lab=clock, **typed(TIMING)),
        search=overridden(settings.search, **typed(SEARCH)),
        **typed(RUN),
    )
    lab_options = ReadOptions(tuning.get("lab_sheet"))
    lab = read_lab(tuning["lab"], lab_options, settings.reading) if "lab" in tuning else None
    return table, lab, settings


def _delay(typed: str) -> tuple[str, int]:
    name, _, steps = typed.rpartition("=")
    if not (name.strip() and steps.strip().isdecimal()):
        raise SettingsError(
            f"Write --delay as an input and a number of steps, such as FI101=7, not '{typed}'."
        )
    return name.strip(), int(steps)

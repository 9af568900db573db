"""What becomes of the settings when the table, the target or the inputs change."""

from dataclasses import replace

from woakelm.data.cleaning import CleaningSettings
from woakelm.data.columns import find_column
from woakelm.data.survey import suggest_class, suggest_target
from woakelm.data.table import Table
from woakelm.data.timing.settings import TimeSettings
from woakelm.workflows.settings import TuneSettings


def fresh_start(table: Table, now: TuneSettings) -> TuneSettings:
    """A guess at the target, and nothing that was fitted to another table."""
    is_lone_series = table.time_column is not None and table.frame.shape[1] == 2  # it can only be forecast
    return replace(
        now,
        target=suggest_class(table) or suggest_target(table),
        features=None,
        cleaning=CleaningSettings(),
        split=replace(now.split, kind=None, group=None),
        timing=TimeSettings(horizon=1 if is_lone_series else None),
        search=replace(now.search, log_c=None, log_sigma=None),
    )


def carried_over(
    table: Table, lab: Table | None, before: TuneSettings, now: TuneSettings
) -> TuneSettings | None:
    """`now`, with those choices of `before` that suit the table. None if neither file has that target."""
    names = list(table.frame.columns)
    target = find_column(names, before.target) or find_column(lab.frame if lab else (), before.target)
    if target is None:
        return None
    features = tuple(filter(None, (find_column(names, name) for name in before.features or ())))
    group = find_column(names, before.split.group) if before.split.group else None
    return replace(
        now,
        target=target,
        features=features or None,
        cleaning=before.cleaning.suited_to(table),
        split=replace(before.split, group=group),
        timing=_delays_of(before.timing, tuple(names)),
    )


def with_target(settings: TuneSettings, target: str) -> TuneSettings:
    """The target is no input or group, and delays that were set for another target mean nothing."""
    features = tuple(name for name in settings.features or () if name != target) or None
    split = replace(settings.split, group=None) if settings.split.group == target else settings.split
    return replace(
        settings, target=target, features=features, split=split, timing=_delays_of(settings.timing, ())
    )


def with_inputs(settings: TuneSettings, inputs: tuple[str, ...]) -> TuneSettings:
    return replace(settings, features=inputs, timing=_delays_of(settings.timing, inputs))


def _delays_of(timing: TimeSettings, names: tuple[str, ...]) -> TimeSettings:
    return replace(timing, delays={name: delay for name, delay in timing.delays.items() if name in names})

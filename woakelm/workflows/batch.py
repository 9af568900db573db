"""Several targets of one table: the settings for each, under which no target is another's input."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from woakelm.data.checks import FEWEST_ROWS
from woakelm.data.columns import find_column, match_column, plain, quoted
from woakelm.data.table import Table
from woakelm.data.timing.lab import with_lab
from woakelm.errors import DataError, SettingsError
from woakelm.workflows.estimate import Estimate, estimate_for
from woakelm.workflows.footprint import footprint
from woakelm.workflows.settings import TuneSettings

PROCESS_BYTES = 250e6  # a worker with its libraries
COPIES_OF_THE_TABLE = 4  # as sent, as received, as a table and as prepared rows
COLUMNS_A_LAGGED_INPUT = 2


@dataclass(frozen=True)
class BatchPlan:
    table: Table
    lab: Table | None  # if the targets come from a lab file
    settings: dict[str, TuneSettings]  # by target, as the table spells it
    withheld: tuple[str, ...]  # inputs that were asked for, but are targets or are made from one

    @property
    def estimate(self) -> Estimate:
        """For one target, before its rows are prepared."""
        settings = next(iter(self.settings.values()))
        inputs = len(settings.features or self.table.frame.columns)
        if settings.timing.max_lag or settings.timing.horizon:
            inputs *= COLUMNS_A_LAGGED_INPUT
        return estimate_for(len((self.lab or self.table).frame), inputs, settings)

    @property
    def bytes_a_worker(self) -> float:
        return PROCESS_BYTES + COPIES_OF_THE_TABLE * footprint(self.table) + self.estimate.bytes

    def table_for(self, target: str) -> Table:
        if self.lab is None:
            return self.table
        return with_lab(self.table, self.lab, target, self.settings[target].timing.lab, FEWEST_ROWS)


def plan_batch(
    table: Table, settings: TuneSettings, wanted: Sequence[str], lab: Table | None = None
) -> BatchPlan:
    columns = list((lab or table).frame.columns)
    targets = list(dict.fromkeys(find_column(columns, name) or name for name in wanted))
    if not targets:
        raise SettingsError(f"Name the columns to predict with --targets. The file has {quoted(columns)}.")
    _refuse_misspelt(columns, targets)

    def is_target(name: str) -> bool:
        return (find_column(columns, name) or name) in targets

    cleaning = settings.cleaning
    giveaways = [added for added in cleaning.derived if is_target(added.left) or is_target(added.right)]
    asked = (*(settings.features or ()), *cleaning.keep_columns, *settings.timing.delays)
    withheld = [name for name in asked if is_target(name)]
    withheld += map(str, giveaways)
    features = None if settings.features is None else _without(settings.features, withheld)
    cleaning = replace(
        cleaning,
        derived=tuple(added for added in cleaning.derived if added not in giveaways),
        keep_columns=tuple(name for name in cleaning.keep_columns if name not in withheld),
    )
    if features == () and not cleaning.derived:
        raise SettingsError("Every input named is a target of this batch. Give --features other columns.")
    barred = list(filter(is_target, table.frame.columns)) if features is None else []
    delays = {name: delay for name, delay in settings.timing.delays.items() if name not in withheld}
    settings = replace(settings, features=features, timing=replace(settings.timing, delays=delays))

    def settings_for(target: str) -> TuneSettings:
        others = [name for name in barred if find_column(columns, name) != target]
        never = tuple(dict.fromkeys([*cleaning.never_inputs, *others]))
        return replace(settings, target=target, cleaning=replace(cleaning, never_inputs=never))

    return BatchPlan(
        table, lab, {target: settings_for(target) for target in targets}, tuple(dict.fromkeys(withheld))
    )


def _without(features: Sequence[str], withheld: Collection[str]) -> tuple[str, ...]:
    barred = {find_column(features, name) for name in withheld}
    return tuple(name for name in features if name not in barred)


def _refuse_misspelt(columns: list[str], targets: list[str]) -> None:
    """An absent target fails alone. But the column behind a misspelt one would be every model's input."""
    others = [name for name in columns if name not in targets]
    for target in targets:
        key = plain(target)
        if target not in columns and any(
            key in plain(other) or difflib.get_close_matches(key, [plain(other)]) for other in others
        ):
            try:
                match_column(others, target, "target")
            except DataError as error:
                raise DataError(f"{error} Nothing was tuned.") from None

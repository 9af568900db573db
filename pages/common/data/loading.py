"""From a workspace's files to the rows of a model. Each step is done once, not on every click."""

from __future__ import annotations

from dataclasses import dataclass
from weakref import ref

from pages.common.data.desk import desk_of
from pages.common.dataset import current_classes, current_dataset
from pages.common.workspace import Workspace
from woakelm.data.checks import FEWEST_ROWS
from woakelm.data.columns import find_column
from woakelm.data.dataset import Dataset
from woakelm.data.reading import read_table
from woakelm.data.table import Table
from woakelm.data.timing.lab import with_lab
from woakelm.errors import DataError, WoaKelmError
from woakelm.workflows.carry_over import carried_over, fresh_start

NO_TARGET = "No column holds numbers. Pick a target of classes, or correct the file under Reading."


@dataclass(frozen=True)
class Loaded:
    table: Table  # with the lab's results, if the target is one of them
    target: str | None  # as the table spells it
    outcome: Dataset | WoaKelmError

    @property
    def dataset(self) -> Dataset | None:
        return self.outcome if isinstance(self.outcome, Dataset) else None

    @property
    def causes(self) -> object:
        """For `Workspace.outcome`. Weak, so that a tab seen long ago keeps no old rows alive."""
        return ref(self.table), self.target, self.dataset and ref(self.dataset)


def load(workspace: Workspace) -> Loaded | WoaKelmError:
    """Fails only if the files cannot be read."""
    causes = workspace.files, workspace.settings.reading
    table = workspace.outcome("table", causes, lambda: _read(workspace), "Reading the file…")
    if isinstance(table, WoaKelmError):
        return table
    target = None
    try:
        table = _join(workspace, table)
        target = find_column(table.frame.columns, workspace.settings.target)
        return Loaded(table, target, _dataset(workspace, table, target))
    except WoaKelmError as error:
        return Loaded(table, target, error.with_traceback(None))


def _read(workspace: Workspace) -> Table:
    desk = desk_of(workspace)
    if workspace.table is not None and not desk.settings_are_given:
        desk.choices[_own_columns(workspace.table)] = workspace.settings  # in case its columns come back
    workspace.table = None
    workspace.forget()
    workspace.table = table = read_table(workspace.files, workspace.settings.reading)
    if not desk.settings_are_given:
        now = workspace.settings
        settings = carried_over(table, desk.lab, desk.choices.get(_own_columns(table), now), now)
        if settings is None:
            settings = fresh_start(table, now)
            desk.guess = settings.target
        workspace.adopt(settings)
    desk.earlier, desk.settings_are_given, desk.default_inputs = None, False, []
    return table


def _own_columns(table: Table) -> tuple[str, ...]:
    return tuple(name for name in table.frame.columns if not (table.lab and name == table.lab.column))


def _join(workspace: Workspace, table: Table) -> Table:
    """The table that the other pages work on, of which there is none if the lab's results do not fit."""
    lab, settings = desk_of(workspace).lab, workspace.settings
    if lab is not None and find_column(lab.number_columns, settings.target):
        causes = table, lab, settings.target, settings.timing.lab
        workspace.table = None
        table = workspace.cached("joined", causes, lambda: with_lab(*causes, FEWEST_ROWS), "Joining by time…")
    workspace.table = table
    return table


def _dataset(workspace: Workspace, table: Table, target: str | None) -> Dataset:
    if not workspace.settings.target:
        raise DataError(NO_TARGET)
    return current_classes(workspace, table) if target in table.text_columns else current_dataset(workspace)

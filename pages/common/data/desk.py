"""What the Data page remembers from one run to the next, and the changes that it makes to a workspace."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from pages.common.workspace import Workspace
from woakelm.data.reading import NamedBytes
from woakelm.data.table import ReadOptions, Table
from woakelm.workflows.settings import TuneSettings

LAB_FILE = "lab-file"  # the name under which `uploaded_table` keeps it


@dataclass(frozen=True)
class Earlier:
    """What was in use before files that have yet to be read."""

    files: tuple[NamedBytes, ...]
    settings: TuneSettings
    lab: Table | None
    lab_upload: object


@dataclass
class Desk:
    lab: Table | None = None
    earlier: Earlier | None = None
    choices: dict[tuple[str, ...], TuneSettings] = field(default_factory=dict)  # by a table's columns
    settings_are_given: bool = False  # by a settings file, so the next reading must leave them whole
    guess: str | None = None  # the target, until the user has picked one
    default_inputs: list[str] = field(default_factory=list)  # stay on show while the settings fail
    trends: tuple[str, ...] | None = None


def desk_of(workspace: Workspace) -> Desk:
    desk: Desk = workspace.memory.setdefault("desk", Desk())
    return desk


def open_files(workspace: Workspace, files: tuple[NamedBytes, ...]) -> None:
    """Start on other files. The ones in use are kept until the new ones have been read."""
    desk, lab_upload = desk_of(workspace), workspace.memory.pop(LAB_FILE, None)
    if workspace.table is not None:
        desk.earlier = Earlier(workspace.files, workspace.settings, desk.lab, lab_upload)
    if workspace.files:  # otherwise any reading options came from a settings file, for these very files
        workspace.change(reading=ReadOptions())
    workspace.files, desk.lab = files, None
    workspace.forget("table")  # even the same files need settings that suit them without a lab file


def reopen_earlier(workspace: Workspace) -> None:
    desk = desk_of(workspace)
    if earlier := desk.earlier:
        workspace.files, desk.lab, desk.earlier = earlier.files, earlier.lab, None
        if earlier.lab_upload:
            workspace.memory[LAB_FILE] = earlier.lab_upload
        workspace.adopt(earlier.settings)


def change_cleaning(workspace: Workspace, **fields: Any) -> None:
    workspace.change(cleaning=replace(workspace.settings.cleaning, **fields))


def add_to(workspace: Workspace, field: str, item: object) -> None:
    """Add an item to one of the lists in the cleaning settings."""
    items = getattr(workspace.settings.cleaning, field)
    change_cleaning(workspace, **{field: tuple(dict.fromkeys((*items, item)))})


def remove_from(workspace: Workspace, field: str, item: object) -> None:
    items = getattr(workspace.settings.cleaning, field)
    change_cleaning(workspace, **{field: tuple(other for other in items if other != item)})

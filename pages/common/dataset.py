"""The rows that the current settings give, worked out once for all pages."""

from dataclasses import replace

from pages.common.workspace import Workspace
from woakelm.data.classes import prepare_classes
from woakelm.data.dataset import Dataset
from woakelm.data.table import Table
from woakelm.errors import DataError
from woakelm.workflows.searching import dataset_for

CHECKING = "Checking the rows…"


def current_dataset(workspace: Workspace) -> Dataset:
    table, settings = workspace.table, workspace.settings
    if table is None:
        raise DataError("Load a file on the Data page first.")
    choices = (settings.target, settings.features, settings.cleaning, settings.split, settings.timing)
    decisive = (table, choices, settings.search.seed, settings.search.holds_out)
    return workspace.cached("dataset", decisive, lambda: dataset_for(table, settings), CHECKING)


def current_classes(workspace: Workspace, table: Table, test_table: Table | None = None) -> Dataset:
    """For a target that is a class."""
    settings = workspace.settings
    split, seed = replace(settings.split, validation_size=0.0), settings.search.seed
    recipe = table, settings.target, settings.features, settings.cleaning, split, seed, test_table
    return workspace.cached("classes", recipe, lambda: prepare_classes(*recipe), CHECKING)

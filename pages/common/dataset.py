"""The rows that the current settings give, worked out once for all pages."""

from pages.common.workspace import Workspace
from woakelm.data.dataset import Dataset
from woakelm.data.table import Table
from woakelm.errors import DataError
from woakelm.voting.settings import VotingSettings
from woakelm.workflows.searching import dataset_for
from woakelm.workflows.vote.rows import classes_for
from woakelm.workflows.vote.settings import VoteSettings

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
    settings = VoteSettings.on_rows_of(
        workspace.settings, VotingSettings(seed=workspace.settings.search.seed)
    )
    recipe = table, settings, test_table
    return workspace.cached("classes", recipe, lambda: classes_for(*recipe), CHECKING)

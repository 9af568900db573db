from pages.common.history import past_runs
from pages.common.layout import nothing_yet, start_page
from pages.common.text import errors_shown
from woakelm.export.history import History

workspace = start_page("History", "What have I run? Tick a run to use it, or several to compare them.")
history = History(workspace.owner)
with errors_shown():
    entries = history.entries()
if not entries:
    nothing_yet("Finished runs will appear here, those from the command line too.", "Data", "Start one")
past_runs(history, entries, workspace)

"""`woakelm batch`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from woakelm.cli import options
from woakelm.cli.cluster import Scheduler, cluster_at
from woakelm.cli.options import option, reads_tables
from woakelm.cli.terminal import warn
from woakelm.cli.tuning import tunes
from woakelm.errors import DataError, OutputError, SettingsError

if TYPE_CHECKING:
    from woakelm.export.batch_folder import BatchFolder
    from woakelm.workers.local import LocalWorkers
    from woakelm.workflows.batch import BatchPlan


@reads_tables
@tunes
def batch(
    files: options.Files,
    *,
    targets: Annotated[str, option("The columns to predict. None is an input.", metavar="A,B,C")],
    out: options.OutFolder,
    jobs: Annotated[
        int | None, option("Targets at once, if memory allows. Default: one a core.", metavar="N")
    ] = None,
    scheduler: Scheduler = None,
    overwrite: options.Overwrite = False,
    as_json: options.Json = False,
    tuning: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Tune a model for each of several targets. The same command again carries on where it left off."""
    if jobs is not None and jobs < 1:
        raise SettingsError(f"Set --jobs to 1 or more, not {jobs}.")
    from woakelm.cli import printing
    from woakelm.cli.inputs import input_files, names_in
    from woakelm.cli.tuning import open_tuning
    from woakelm.data.columns import quoted
    from woakelm.export.batch_folder import BatchFolder
    from woakelm.export.batch_run import run_batch
    from woakelm.export.history import History
    from woakelm.workflows.batch import plan_batch

    with cluster_at(scheduler) as cluster:
        table, lab, settings = open_tuning(files, reading, tuning)
        plan = plan_batch(table, settings, names_in(targets, (lab or table).frame), lab)
        folder = BatchFolder(out, plan, overwrite, input_files(files, tuning.get("lab")))
        if plan.withheld:
            warn(f"Not used as inputs, since they give a target away: {quoted(plan.withheld)}.")
        workers = cluster or _local_workers(plan, jobs)
        with printing.progress_shown() as monitor:
            for target in run_batch(plan, folder, workers, History(), monitor):
                outcome = folder.outcomes[target]
                warn(
                    f"[{folder.ended}/{len(plan.settings)}] {target}: {outcome.status}. {outcome.error or ''}"
                )
    try:
        folder.write_summary()
    except OutputError as error:
        warn(f"{error} The same command will then bring it up to date.")

    if as_json:
        printing.print_json(folder.summary())
    else:
        printing.print_table(folder.table().drop(columns=["MAE", "Error"]))
        printing.say(f"\nThe models and this summary are in {out}")
    _end(folder)


def _local_workers(plan: "BatchPlan", jobs: int | None) -> "LocalWorkers":
    from woakelm.capacity import size
    from woakelm.workers.local import LocalWorkers

    workers = LocalWorkers.within_memory(plan.bytes_a_worker, jobs)
    if jobs and workers.count < min(jobs, len(plan.settings)):
        warn(f"Tuning {workers.count} at once, since each needs about {size(plan.bytes_a_worker)} of memory.")
    return workers


def _end(folder: "BatchFolder") -> None:
    from woakelm.data.columns import quoted

    failed, total = folder.having("failed"), len(folder.outcomes)
    if len(failed) == total:
        raise DataError("No target could be tuned.")
    if failed:
        warn(f"{len(failed)} of {total} targets failed: {quoted(failed)}. The others are finished.")
        raise typer.Exit(1)

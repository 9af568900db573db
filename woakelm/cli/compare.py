"""`woakelm compare`."""

from pathlib import Path
from typing import Annotated, Any

from woakelm.cli import options
from woakelm.cli.cluster import Scheduler, cluster_at
from woakelm.cli.interrupts import on_first_interrupt
from woakelm.cli.options import option, overridden, reads_tables
from woakelm.cli.terminal import warn

LONG_SECONDS = 60


@reads_tables
def compare(
    files: options.Files,
    *,
    target: options.Target = None,
    runs: Annotated[int | None, option("Seeds for each optimiser. Default: 10.", metavar="N")] = None,
    budget: Annotated[int | None, option("Fitness evaluations in a run. Default: 300.", metavar="N")] = None,
    optimizers: Annotated[
        str | None,
        option(
            "The first meets each of the others. Default: woa,pso,dragonfly,ga,grid,random,bayesian.",
            metavar="A,B",
        ),
    ] = None,
    whales: options.Whales = None,
    features: options.Features = None,
    split: options.Split = None,
    validation_size: options.ValidationSize = None,
    test_size: options.TestSize = None,
    group: options.Group = None,
    seed: options.Seed = None,
    log_c: options.LogC = None,
    log_sigma: options.LogSigma = None,
    settings_file: options.SettingsFile = None,
    out: Annotated[
        Path | None, option("A new or empty folder for a report and tables.", metavar="DIR")
    ] = None,
    scheduler: Scheduler = None,
    overwrite: options.Overwrite = False,
    as_json: options.Json = False,
    reading: dict[str, Any],
) -> None:
    """Race WOA against other optimisers on a file. Ctrl-C ends the race and keeps the finished runs."""
    from woakelm.capacity import about
    from woakelm.cli import printing
    from woakelm.cli.inputs import open_job
    from woakelm.comparison.settings import RaceSettings
    from woakelm.export.compare_files import FILES
    from woakelm.export.files import check_folder, write_folder
    from woakelm.workflows import compare as workflow
    from woakelm.workflows import compare_tables, tables

    names = None if optimizers is None else tuple(optimizers.lower().replace(",", " ").split())
    plan = overridden(RaceSettings(), optimizers=names, runs=runs, budget=budget, population=whales)
    if out:
        check_folder(out, overwrite, FILES, files)
    table, settings = open_job(files, reading, settings_file, target, features)
    parts = overridden(
        settings.split, kind=split, validation_size=validation_size, test_size=test_size, group=group
    )
    search = overridden(settings.search, seed=seed, log_c=log_c, log_sigma=log_sigma)
    if (seconds := plan.estimated_seconds()) > LONG_SECONDS:
        warn(f"This will take {about(seconds)}. Ctrl-C ends it and keeps the finished runs.")
    settings = overridden(settings, split=parts, search=search)
    with (
        cluster_at(scheduler) as cluster,
        printing.progress_shown() as monitor,
        on_first_interrupt(monitor.stop),
    ):
        result = workflow.compare(table, settings, plan, monitor, workers=cluster)
    if out:
        write_folder(out, {name: build(result) for name, build in FILES.items()})

    if as_json:
        printing.print_json(result.summary())
        return
    printing.print_diagnosis(result.verdict)
    standings = compare_tables.standings(result.race)  # too wide for a terminal in one piece
    printing.print_table(standings.iloc[:, :-3])
    printing.print_table(standings.iloc[1:, [0, -3, -2, -1]])
    printing.say(f"\n{compare_tables.STANDINGS_NOTE}")
    printing.print_table(tables.facts_table(compare_tables.comparison_facts(result)), header=False)
    if out:
        printing.say(f"\nWrote {', '.join(FILES)} to {out}")

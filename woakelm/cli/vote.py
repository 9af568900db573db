"""`woakelm vote`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from woakelm.cli import options
from woakelm.cli.options import option, overridden, reads_tables

Fitness = Literal["f1", "accuracy", "balanced_accuracy", "brier"]


@reads_tables
def vote(
    files: options.Files,
    *,
    out: options.OutFolder,
    target: options.Target = None,
    features: options.Features = None,
    test: Annotated[
        Path | None, option("Test on this file, and train on all of FILE.", metavar="FILE")
    ] = None,
    split: options.Split = None,
    test_size: options.TestSize = None,
    group: options.Group = None,
    members: Annotated[
        str | None, option("Such as svm,kelm,mlp. Default: all eleven.", metavar="A,B")
    ] = None,
    fitness: Annotated[Fitness | None, option("What the weights aim at. Default: f1.")] = None,
    seed: options.Seed = None,
    whales: options.Whales = None,
    iterations: options.Iterations = None,
    settings_file: options.SettingsFile = None,
    overwrite: options.Overwrite = False,
    as_json: options.Json = False,
    reading: dict[str, Any],
) -> None:
    """Train a weighted vote of classifiers on a target that is a class, and write it to a folder."""
    from woakelm.cli import printing
    from woakelm.cli.inputs import input_files, names_in, open_job
    from woakelm.data.reading import read_table
    from woakelm.export.files import check_folder, write_folder
    from woakelm.export.history import History
    from woakelm.export.recorded import recorded
    from woakelm.export.vote_files import FILES
    from woakelm.voting.settings import VotingSettings
    from woakelm.workflows.tables import cleaning_table, facts_table
    from woakelm.workflows.vote import run, tables
    from woakelm.workflows.vote.settings import VoteSettings

    check_folder(out, overwrite, FILES, input_files(files, test))
    table, job = open_job(files, reading, settings_file, target, features)
    lineup = None if members is None else names_in(members, ())
    effort = {"seed": seed, "whales": whales, "iterations": iterations}
    voting = overridden(VotingSettings(seed=job.search.seed), members=lineup, fitness=fitness, **effort)
    settings = VoteSettings.on_rows_of(job, voting)
    settings = replace(
        settings, split=overridden(settings.split, kind=split, test_size=test_size, group=group)
    )
    test_table = read_table(test, settings.reading.following(table.understood.conventions)) if test else None
    with printing.progress_shown() as monitor:
        result = recorded(run.vote(table, settings, test_table, monitor), History())
        monitor.report("Writing the files")
        write_folder(out, {name: build(result) for name, build in FILES.items()})

    if as_json:
        printing.print_json(result.summary())
        return
    printing.print_diagnosis(result.diagnosis)
    printing.print_table(tables.scores_table(result))
    printing.print_table(result.judged.vote.table(result.labels))
    printing.print_table(cleaning_table(result.log))
    printing.print_table(facts_table(tables.run_facts(result)), header=False)
    printing.say(f"\nWrote {', '.join(FILES)} to {out}")

"""`woakelm tune`."""

from typing import Any

from woakelm.cli import options
from woakelm.cli.options import reads_tables
from woakelm.cli.tuning import open_tuning, tunes


@reads_tables
@tunes
def tune(
    files: options.Files,
    *,
    out: options.OutFolder,
    target: options.Target = None,
    overwrite: options.Overwrite = False,
    as_json: options.Json = False,
    tuning: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Tune a model on a file, judge it, and write it to a folder."""
    from woakelm.cli import printing
    from woakelm.cli.inputs import input_files, with_target
    from woakelm.data.checks import FEWEST_ROWS
    from woakelm.data.timing.lab import with_lab
    from woakelm.export.files import check_folder
    from woakelm.export.history import History
    from woakelm.export.recorded import tune_and_record
    from woakelm.export.tune_files import FILES, FORECAST, files_for, write_results
    from woakelm.workflows import tables

    check_folder(out, overwrite, [*FILES, FORECAST], input_files(files, tuning.get("lab")))
    with printing.progress_shown() as monitor:
        table, lab, settings = open_tuning(files, reading, tuning)
        settings = with_target(settings, target, lab or table)
        if lab:
            table = with_lab(table, lab, settings.target, settings.timing.lab, FEWEST_ROWS)
        result = tune_and_record(table, settings, History(), monitor)
        monitor.report("Writing the files")
        write_results(out, contents := files_for(result))

    if as_json:
        printing.print_json(result.summary())
        return
    printing.print_diagnosis(result.diagnosis)
    for frame in (
        tables.scores_table(result),
        tables.baselines_table(result),
        tables.delays_table(result),
        tables.cleaning_table(result.log),
    ):
        printing.print_table(frame)
    printing.print_table(tables.facts_table(tables.run_facts(result)), header=False)
    printing.say(f"\nWrote {', '.join(contents)} to {out}")

"""`woakelm predict` and `woakelm export`: put a saved model to use."""

from pathlib import Path
from typing import Annotated, Any

import typer

from woakelm.cli import options
from woakelm.cli.options import option, overridden, reads_tables
from woakelm.errors import OutputError

Model = Annotated[Path, typer.Argument(metavar="MODEL", help="A .woakelm file.")]


@reads_tables
def predict(
    model_file: Model,
    files: options.Files,
    *,
    out: Annotated[Path, option("The CSV file to write.", metavar="FILE.csv")],
    lab: options.Lab = None,
    lab_sheet: options.LabSheet = None,
    lab_time: options.LabTime = None,
    time_zone: options.TimeZone = None,
    overwrite: options.Overwrite = False,
    reading: dict[str, Any],
) -> None:
    """Predict each row of a file, with its 90% interval (or its class's probabilities) and its status."""
    from woakelm.cli import printing
    from woakelm.cli.inputs import input_files, read_lab
    from woakelm.data.reading import read_table
    from woakelm.data.table import ReadOptions
    from woakelm.data.timing.lab import with_lab
    from woakelm.export.csv_file import csv_bytes
    from woakelm.export.files import check_file, write_file
    from woakelm.export.model_file import load_model
    from woakelm.workflows import predict as workflow
    from woakelm.workflows import sequels
    from woakelm.workflows.tables import metric_table
    from woakelm.workflows.vote.classifier import Classifier, classify

    if out.suffix.lower() in (".xlsx", ".xls"):
        raise OutputError(
            f"Predictions are written as CSV, which Excel opens. Name {out.with_suffix('.csv')}."
        )
    check_file(out, overwrite, input_files(files, model_file, lab))
    with printing.progress_shown() as monitor:
        model, typed = load_model(model_file), ReadOptions(**reading)
        table = read_table(files, sequels.reading_for(model, typed))
        if isinstance(model, Classifier):
            classified = classify(model, table, monitor)
            predictions, scores = classified.predictions, classified.scores()
        else:
            if lab:
                clock = overridden(sequels.lab_clock(model), zone=time_zone, sampled_at=lab_time)
                results = read_lab(lab, sequels.lab_reading_for(model, lab_sheet), typed)
                table = with_lab(table, results, model.target, clock)
            predictions = workflow.predict(model, table, monitor)
            scores = metric_table("Against", {"measured values": predictions.metrics})
        monitor.report("Writing the file")
        write_file(out, csv_bytes(predictions.frame()))
    counts = ", ".join(
        f"{count:,} {status}" for status, count in predictions.status_counts().items() if count
    )
    printing.say(f"Wrote predictions of {model.target} to {out}: {counts}.")
    for note in predictions.notes:
        printing.say(note)
    printing.print_table(scores)


def export(
    model_file: Model,
    onnx: Annotated[Path, option("The ONNX file to write.", metavar="FILE.onnx")],
    overwrite: options.Overwrite = False,
) -> None:
    """Write a model as an ONNX graph, scaling included."""
    from woakelm.cli import printing
    from woakelm.export.files import check_file, write_file
    from woakelm.export.model_file import load_model
    from woakelm.workflows.vote.classifier import Classifier

    check_file(onnx, overwrite, [model_file])
    model = load_model(model_file)
    if isinstance(model, Classifier):
        raise OutputError(
            f"{model_file} is a vote of classifiers, and only regression models can be written as ONNX. "
            "Use it with `woakelm predict`, or with load_model in Python."
        )
    from woakelm.export.onnx_file import onnx_bytes  # its absence must not hide the refusal above

    write_file(onnx, onnx_bytes(model))
    printing.say(f"Wrote {onnx}. It takes the columns {', '.join(model.preparation.columns)}.")

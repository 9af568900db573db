"""The files of a tuning run. Each is built only when it is asked for."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import pandas as pd

from woakelm.evaluation.convergence import read_convergence
from woakelm.export.csv_file import csv_bytes
from woakelm.export.files import write_folder
from woakelm.export.model_file import model_bytes
from woakelm.export.parameters import json_bytes, parameter_record, read_json, settings_in
from woakelm.export.report import Section, report_html
from woakelm.export.settings_file import settings_bytes
from woakelm.export.workbook import MOST_ROWS, Workbook, flattened
from woakelm.plots import drivers, fit, search, style, timing
from woakelm.workflows import tables
from woakelm.workflows.result import TuneResult

FORECAST = "forecast.csv"
ELSEWHERE_IN_WORKBOOK = ("metrics", "baselines", "convergence", "diagnosis", "cleaning")


def results_workbook(result: TuneResult) -> bytes:
    diagnosis, book = result.diagnosis, Workbook()
    verdict = {
        "Verdict": diagnosis.headline,
        "Evidence": " ".join(diagnosis.evidence),
        "Advice": " ".join([*diagnosis.caveats, *diagnosis.advice]) or "None.",
        "Percentages": result.scores.percentages.describe(),
    }
    book.add_table("Summary", tables.facts_table({**verdict, **tables.run_facts(result)}))
    _add_parameters(book, result)
    book.add_table("Metrics", tables.scores_table(result))
    book.add_table("Baselines", tables.baselines_table(result))

    best = result.trace.best
    book.add_table("Convergence", pd.DataFrame({"Iteration": range(len(best)), "Best validation MSE": best}))
    book.add_chart("Convergence", "Iteration", {"Best validation MSE": style.MODEL}, "Best validation MSE")

    rows, predicted = result.rows.pairs(result.rows.judged_part)
    actual, label = result.rows.actual[rows], result.predictor.target_label
    drawn = style.keep_peaks(actual, predicted)
    curves = {"Held-out row": drawn + 1, "Measured": actual[drawn], "Predicted": predicted[drawn]}
    thinned = f"Thinned to {len(drawn):,} of {len(rows):,} rows, keeping the peaks. The scores use them all."
    book.add_table("Fit", pd.DataFrame(curves), thinned if len(drawn) < len(rows) else "")
    book.add_chart("Fit", "Held-out row", {"Measured": style.MEASURED, "Predicted": style.MODEL}, label)
    book.add_chart("Fit", "Measured", {"Predicted": style.MODEL}, "Predicted", lines=False, slot=1)

    if result.profiles:
        book.add_table("Delays", tables.delays_table(result))
    if result.forecast:
        book.add_table("Forecast", result.forecast.frame())
    book.add_table("Predictions", result.predictions())
    book.add_table("Cleaning log", tables.cleaning_table(result.log))
    return book.finish()


def parameters_workbook(result: TuneResult) -> bytes:
    book = Workbook()
    _add_parameters(book, result)
    return book.finish()


def _add_parameters(book: Workbook, result: TuneResult) -> None:
    """The kernel terms go last, since with hundreds of inputs their matrices outgrow the sheet."""
    record = parameter_record(result)
    leading = record.pop("parameters")
    terms = leading.pop("terms", None)
    others = {key: value for key, value in record.items() if key not in ELSEWHERE_IN_WORKBOOK}
    table = pd.DataFrame(flattened({**leading, **others, "terms": terms}), columns=["Parameter", "Value"])
    note = f"The last {len(table) - MOST_ROWS:,} values are left out. parameters.json has them all."
    book.add_table("Parameters", table.head(MOST_ROWS), note if len(table) > MOST_ROWS else "")


def report(result: TuneResult) -> bytes:
    label, part = result.predictor.target_label, result.rows.judged_part
    sections = [
        Section(
            "Scores",
            tables.scores_note(result),
            tables=[tables.scores_table(result), tables.baselines_table(result)],
        ),
        Section(
            "Measured and predicted", figures=[fit.curves(result.rows, part, label, result.split == "time")]
        ),
        *_time_sections(result),
        Section("Errors", figures=[fit.parity(result.rows, label), fit.residuals(result.rows, part)]),
        Section("Drivers", drivers.IMPORTANCE_NOTE, figures=[drivers.importance(result.importances)]),
        Section("The search", read_convergence(result.trace), figures=[search.convergence(result.trace)]),
        Section("Settings and data", tables=[tables.facts_table(tables.run_facts(result))]),
        Section(
            "Cleaning",
            "" if result.log else "No row or value was changed.",
            [tables.cleaning_table(result.log)],
        ),
    ]
    return report_html(f"A model of {label}", result.diagnosis, sections)


def _time_sections(result: TuneResult) -> Iterator[Section]:
    if (lags := result.predictor.preparation.lags) is None:
        return
    if result.forecast:
        figure = timing.forecast_curves(result.rows, result.forecast, result.predictor.target_label)
        yield Section("Forecast", timing.FORECAST_NOTE, figures=[figure])
    if result.profiles and lags.inputs:
        figure = timing.delay_profiles(result.profiles, lags.delays, lags.step)
        yield Section("Delays", timing.PROFILE_NOTE, [tables.delays_table(result)], [figure])
    if result.ageing:
        yield Section("Ageing", timing.AGEING_NOTE, figures=[timing.ageing_curves(result.ageing, lags.step)])


FILES: dict[str, Callable[[TuneResult], bytes]] = {
    "model.woakelm": lambda result: model_bytes(result.predictor),
    "parameters.json": lambda result: json_bytes(parameter_record(result)),
    "predictions.csv": lambda result: csv_bytes(result.predictions()),
    "results.xlsx": results_workbook,
    "report.html": report,
    "settings.json": lambda result: settings_bytes(result.settings),
}


def files_for(result: TuneResult) -> dict[str, bytes]:
    """Those of every run and, for a forecast, its rows past the end of the file."""
    contents = {name: build(result) for name, build in FILES.items()}
    return contents | {FORECAST: csv_bytes(result.forecast.frame())} if result.forecast else contents


def write_results(folder: Path, contents: Mapping[str, bytes]) -> None:
    """In place of an earlier run's, whose forecast must not stay to pass for this run's."""
    earlier = settings_in(read_json(folder / "parameters.json"))
    write_folder(folder, contents, [FORECAST] if earlier and earlier.timing.horizon else [])

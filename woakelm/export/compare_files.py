"""The files of a comparison. Each is built only when it is asked for."""

from collections.abc import Callable

from woakelm.export.csv_file import csv_bytes
from woakelm.export.parameters import json_bytes
from woakelm.export.report import Section, report_html
from woakelm.export.workbook import Workbook
from woakelm.optimizers.registry import OPTIMIZER_NAMES
from woakelm.plots import race as plots
from woakelm.workflows import compare_tables as tables
from woakelm.workflows.compare import Comparison
from woakelm.workflows.tables import facts_table


def workbook(result: Comparison) -> bytes:
    race, verdict, book = result.race, result.verdict, Workbook()
    words = {
        "Verdict": verdict.headline,
        "Evidence": " ".join([*verdict.evidence, *verdict.caveats]),
        "Reading the standings": tables.STANDINGS_NOTE,
    }
    book.add_table("Summary", facts_table({**words, **tables.comparison_facts(result)}))
    book.add_table("Standings", tables.standings(race))
    book.add_table("Runs", tables.runs_table(race))
    book.add_table("Median curves", tables.median_curves(race))
    colours = {OPTIMIZER_NAMES[name]: plots.COLOURS[name] for name in race.runs}
    book.add_chart("Median curves", "Evaluations", colours, f"Best validation RMSE, {result.target_label}")
    return book.finish()


def report(result: Comparison) -> bytes:
    race, label = result.race, result.target_label
    sections = [
        Section("Standings", tables.STANDINGS_NOTE, [tables.standings(race)]),
        Section("Progress", plots.CURVES_NOTE, figures=[plots.curves(race, label)]),
        Section("Final errors", plots.OUTCOMES_NOTE, figures=[plots.final_errors(race, label)]),
        Section("Evaluations needed", plots.OUTCOMES_NOTE, figures=[plots.evaluations_needed(race)]),
        Section("Where each searched", plots.FOOTPRINTS_NOTE, figures=[plots.footprints(race)]),
        Section("Settings and data", tables=[facts_table(tables.comparison_facts(result))]),
    ]
    return report_html(f"Optimisers compared on {label}", result.verdict, sections)


FILES: dict[str, Callable[[Comparison], bytes]] = {
    "comparison.html": report,
    "comparison.xlsx": workbook,
    "comparison.json": lambda result: json_bytes(result.summary()),
    "evaluations.csv": lambda result: csv_bytes(tables.evaluations_table(result.race)),
    "surface.csv": lambda result: csv_bytes(tables.surface_table(result.race)),
}

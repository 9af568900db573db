"""The files of a vote. Each is built only when it is asked for."""

from collections.abc import Callable

import pandas as pd

from woakelm.export.csv_file import csv_bytes
from woakelm.export.model_file import model_bytes
from woakelm.export.parameters import json_bytes
from woakelm.export.report import Section, report_html
from woakelm.export.workbook import Workbook
from woakelm.plots import style
from woakelm.plots import vote as plots
from woakelm.workflows.tables import cleaning_table, facts_table
from woakelm.workflows.vote import tables
from woakelm.workflows.vote.result import VoteResult


def results_workbook(result: VoteResult) -> bytes:
    diagnosis, vote, best, book = result.diagnosis, result.judged.vote, result.trace.best, Workbook()
    verdict = {
        "Verdict": " ".join([diagnosis.headline, *diagnosis.evidence]),
        "Advice": " ".join([*diagnosis.caveats, *diagnosis.advice]) or "None.",
        "Scores": tables.MEANS_NOTE,
    }
    book.add_table("Summary", facts_table({**verdict, **tables.run_facts(result)}))
    book.add_table("Members", tables.scores_table(result))
    book.add_table("Classes", vote.table(result.labels))
    book.add_table("Confusion", tables.confusion_table(vote, result.labels))
    book.add_table("Convergence", pd.DataFrame({"Iteration": range(len(best)), plots.LOSS: best}))
    book.add_chart("Convergence", "Iteration", {plots.LOSS: style.MODEL}, plots.LOSS)
    book.add_table("Predictions", result.predictions())
    book.add_table("Cleaning log", cleaning_table(result.log))
    return book.finish()


def report(result: VoteResult) -> bytes:
    vote, labels = result.judged.vote, result.labels
    sections = [
        Section("The vote and its members", plots.MEMBERS_NOTE, figures=[plots.members(result)]),
        Section("Scores", tables.MEANS_NOTE, [tables.scores_table(result)]),
        Section("Classes", "", [vote.table(labels)], [plots.confusion_matrix(vote, labels)]),
        Section(
            "ROC and precision-recall curves",
            plots.CURVES_NOTE,
            figures=[draw(result) for draw in plots.CURVES],
        ),
        Section("The search", tables.search_note(result), figures=[plots.convergence(result.trace, 280)]),
        Section("Settings and data", tables=[facts_table(tables.run_facts(result))]),
        Section(
            "Cleaning", "" if result.log else "No row or value was changed.", [cleaning_table(result.log)]
        ),
    ]
    return report_html(f"A vote on {result.predictor.target_label}", result.diagnosis, sections)


FILES: dict[str, Callable[[VoteResult], bytes]] = {
    "model.woakelm": lambda result: model_bytes(result.predictor),
    "parameters.json": lambda result: json_bytes(result.summary()),
    "predictions.csv": lambda result: csv_bytes(result.predictions()),
    "results.xlsx": results_workbook,
    "report.html": report,
}

"""What a model said of a file: the tally, a chart or the first rows, and the download."""

import pandas as pd
import streamlit as st

from pages.common import show
from pages.common.charts import kept_chart
from pages.common.kept import kept
from pages.common.predict.scoring import Answers
from pages.common.text import literal
from woakelm.export.csv_file import csv_bytes
from woakelm.plots.predictions import named_classes, prediction_curves
from woakelm.workflows.predict import Predictions
from woakelm.workflows.tables import metric_table
from woakelm.workflows.vote.classifier import Classified

ROWS_SHOWN = 1_000
FLATTERING = "The model learnt from this very file, so these scores flatter it."
STATUS_WORDS = {"ok": "ok", "extrapolating": "extrapolating", "missing input": "with a missing input"}


def show_answers(answers: Answers, label: str, is_known: bool) -> None:
    predictions = answers.predictions if isinstance(answers, Classified) else answers
    with st.container(horizontal=True, vertical_alignment="center"):
        view = st.segmented_control(
            "View", ["Chart", "Table"], default="Chart", required=True, label_visibility="collapsed"
        )
        st.markdown(f"{kept(_tally, predictions)} {_record(answers)}", width="stretch")
        show.download("Predictions", "predictions.csv", lambda: csv_bytes(predictions.frame()))
    if notes := (*predictions.notes, *[FLATTERING] * is_known):
        st.caption(literal(" ".join(notes)))
    if view == "Table":
        _first_rows(predictions)
    elif isinstance(answers, Classified):
        _classes(answers)
    else:
        kept_chart(prediction_curves, answers, label)
        if answers.metrics:
            show.table(metric_table("Against", {"measured values": answers.metrics}))


def _tally(predictions: Predictions) -> str:
    counts = predictions.status_counts()
    return "Rows: " + ", ".join(f"**{n:,}** {STATUS_WORDS[name]}" for name, n in counts.items() if n) + "."


def _record(answers: Answers) -> str:
    """Against the file's own values of the target, if it has any."""
    if isinstance(answers, Classified):
        right = answers.confusion and answers.confusion.score("accuracy")
        return "" if right is None else f"**{right:.1%}** are named as in the file."
    inside = answers.coverage
    return "" if inside is None else f"**{inside:.0%}** of the measured values lie inside their 90% interval."


def _classes(classified: Classified) -> None:
    if classified.confusion is None:
        kept_chart(named_classes, classified, static=True)
        return
    left, right = st.columns(2, gap="large")
    with left:
        kept_chart(named_classes, classified)
    with right:
        show.table(classified.scores())


def _first_rows(predictions: Predictions) -> None:
    st.dataframe(kept(_head, predictions), hide_index=True, height=300)
    if len(predictions.answers) > ROWS_SHOWN:
        st.caption(f"The first {ROWS_SHOWN:,} rows. The download has them all.")


def _head(predictions: Predictions) -> pd.DataFrame:
    return predictions.frame().head(ROWS_SHOWN).copy()

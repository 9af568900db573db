"""The results of a model that looks back or ahead."""

import plotly.graph_objects as go
import streamlit as st

from pages.common import show
from pages.common.charts import kept_chart
from pages.common.kept import kept
from woakelm.export.csv_file import csv_bytes
from woakelm.plots import timing
from woakelm.workflows import tables
from woakelm.workflows.result import TuneResult


def forecast_tab(result: TuneResult) -> None:
    assert result.forecast
    frame = result.forecast.frame()
    if frame.empty:
        st.info("The file ends in a shutdown or too soon after a gap, so there is nothing to forecast from.")
        return
    curves, numbers = st.columns([2, 1], gap="medium")
    with curves:
        kept_chart(timing.forecast_curves, result.rows, result.forecast, result.predictor.target_label)
        st.caption(timing.FORECAST_NOTE)
    with numbers:
        show.download("Forecast", "forecast.csv", lambda: csv_bytes(frame))
        shown = frame.set_axis([frame.columns[0].capitalize(), "Forecast", "Lower", "Upper"], axis=1)
        if "Time" in shown:
            shown["Time"] = shown["Time"].dt.strftime(
                "%d %b %H:%M" + ":%S" * bool(shown["Time"].dt.second.any())
            )
        with st.container(height=300, border=False, key="forecast"):
            show.table(shown)


def delays_tab(result: TuneResult) -> None:
    st.caption(f"{timing.PROFILE_NOTE} You can overrule a delay on the Tune page.")
    kept_chart(_profiles, result)
    show.table(kept(tables.delays_table, result))


def ageing_tab(result: TuneResult) -> None:
    lags = result.predictor.preparation.lags
    assert lags
    st.caption(timing.AGEING_NOTE)
    kept_chart(timing.ageing_curves, result.ageing, lags.step)


def _profiles(result: TuneResult) -> go.Figure:
    lags = result.predictor.preparation.lags
    assert lags
    return timing.delay_profiles(result.profiles, lags.delays, lags.step)

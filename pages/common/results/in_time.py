"""The results of a model that looks back or ahead."""

import streamlit as st

from pages.common import show
from pages.common.charts import chart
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
    curves, numbers = st.columns([5, 2], gap="medium")
    with curves:
        chart(timing.forecast_curves(result.rows, result.forecast, result.predictor.target_label))
        st.caption(timing.FORECAST_NOTE)
    with numbers:
        shown = frame.set_axis([frame.columns[0].capitalize(), "Forecast", "Lower", "Upper"], axis=1)
        st.dataframe(
            shown.assign(**{name: shown[name].map(tables.number) for name in shown.columns[1:]}),
            hide_index=True,
            height=min(300, 38 + 35 * len(frame)),
            column_config={"Time": st.column_config.DatetimeColumn(format="D MMM HH:mm")},
        )
        show.download("Forecast", "forecast.csv", lambda: csv_bytes(frame))


def delays_tab(result: TuneResult) -> None:
    lags = result.predictor.preparation.lags
    assert lags
    st.caption(f"{timing.PROFILE_NOTE} You can overrule a delay on the Tune page.")
    chart(timing.delay_profiles(result.profiles, lags.delays, lags.step))
    show.table(tables.delays_table(result))


def ageing_tab(result: TuneResult) -> None:
    lags = result.predictor.preparation.lags
    assert lags
    assert result.ageing
    st.caption(timing.AGEING_NOTE)
    chart(timing.ageing_curves(result.ageing, lags.step))

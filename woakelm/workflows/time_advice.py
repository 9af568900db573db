"""What a verdict says of time: the delays found, the rivals that need no model, and lags worth a try."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from woakelm.data.columns import quoted
from woakelm.data.dataset import Dataset, Part
from woakelm.data.series import early_share
from woakelm.data.table import Table
from woakelm.data.timing.clock import duration, sampling_step
from woakelm.data.timing.learning import learn_lags, unlearnt
from woakelm.data.timing.settings import TimeSettings
from woakelm.data.timing.training import Training
from woakelm.errors import DataError
from woakelm.evaluation.diagnosis import Case, Diagnosis, is_poor
from woakelm.workflows.settings import TuneSettings

LONGEST_TRIED = 48
ROWS_FOR_A_STEP = 20  # of the longest delay tried
FEWEST_SAMPLES = 40
WORTH_TRYING = 0.8  # times the RMSE without lags


def with_time_advice(
    diagnosis: Diagnosis, case: Case, table: Table, data: Dataset, settings: TuneSettings
) -> tuple[Diagnosis, int | None]:
    """Also the longest delay to try, if the result is poor and lags would help."""
    evidence = (*diagnosis.evidence, *_evidence(case))
    diagnosis = replace(diagnosis, evidence=evidence, caveats=(*diagnosis.caveats, *_caveats(data)))
    has_lags = settings.timing.max_lag is not None or settings.timing.horizon
    if has_lags or not (case.ordered and is_poor(case, diagnosis)):
        return diagnosis, None
    try:
        found = _helpful_lag(table, data, settings)
    except DataError:  # such as repeated timestamps: a run that asked for no lags must not fail on them
        found = None
    if found is None:
        return diagnosis, None
    longest, step, gain = found
    advice = (
        f"The plant answers late: on the training rows, delays of up to {duration(longest, step)} lower the "
        f"error of a quick model by {gain:.0%}. Try lags (in a command, --max-lag {longest})."
    )
    others = () if diagnosis.verdict in ("no_signal", "good") else diagnosis.advice
    return replace(diagnosis, advice=(advice, *others)), longest


def _helpful_lag(table: Table, data: Dataset, settings: TuneSettings) -> tuple[int, int | None, float] | None:
    """The longest delay tried, the sampling step, and the share of RMSE that lags take away."""
    training, plain = data.table_rows[data.parts == Part.TRAIN], data.preparation.plain
    longest = min(LONGEST_TRIED, int(np.ptp(training)) // ROWS_FOR_A_STEP)
    if len(training) < FEWEST_SAMPLES or not (longest and plain.inputs):
        return None
    step = sampling_step(table, early_share(settings.split.test_size))
    stopped = np.isin(np.arange(len(table.frame)), data.shutdown_rows)

    def error(max_lag: int) -> float:
        lags = unlearnt(TimeSettings(max_lag), step, settings.cleaning, plain.target)
        return math.sqrt(learn_lags(Training.of(table, plain, lags, training, stopped)).error)

    with_lags = error(longest)
    ratio = with_lags / error(0) if with_lags < WORTH_TRYING else 1.0
    return (longest, step, 1 - ratio) if ratio < WORTH_TRYING else None


def _evidence(case: Case) -> Iterator[str]:
    if last := case.scores.baselines.get("last_known"):
        yield f"The last known value scores {case.amount(last.rmse)}."
    if uncorrected := case.scores.uncorrected:
        yield f"Without bias correction, the model scores {case.amount(uncorrected.rmse)}."


def _caveats(data: Dataset) -> Iterator[str]:
    lags = data.preparation.lags
    if lags is None or not lags.settings.max_lag or lags.settings.horizon:
        return
    at_limit = [
        name
        for name, profile in data.profiles.items()
        if profile.is_clear
        and lags.delays.get(name) == lags.settings.max_lag
        and name not in lags.settings.delays
    ]
    if at_limit:
        longest = duration(lags.settings.max_lag, lags.step)
        yield f"The delay of {quoted(at_limit)} is the longest allowed, {longest}. It may really be longer."

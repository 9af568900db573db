"""The seconds of each feature as a call, with its modules imported beforehand."""

import subprocess
import sys

from benchmarks.common import timed
from benchmarks.features.inputs import GRADE, MAX_LAG
from benchmarks.plant import TARGET
from woakelm import load_model, read_table
from woakelm.comparison.settings import RaceSettings
from woakelm.data.timing.settings import TimeSettings
from woakelm.export import compare_files, tune_files, vote_files
from woakelm.export.history import History
from woakelm.export.model_file import model_bytes
from woakelm.export.onnx_file import onnx_bytes
from woakelm.export.recorded import recorded
from woakelm.tuning.settings import SearchSettings
from woakelm.workflows.compare import compare
from woakelm.workflows.searching import dataset_for
from woakelm.workflows.settings import TuneSettings
from woakelm.workflows.tune import tune
from woakelm.workflows.vote.run import vote
from woakelm.workflows.vote.settings import VoteSettings

SETTINGS = TuneSettings(TARGET)
OTHER_RUNS = {
    "Tune, classic": TuneSettings(TARGET, search=SearchSettings("classic")),
    "Tune with lags": TuneSettings(TARGET, timing=TimeSettings(max_lag=MAX_LAG)),
    "Tune and select inputs": TuneSettings(TARGET, search=SearchSettings(select_features=True)),
}


def timings(inputs):
    importing = [sys.executable, "-c", "from woakelm import WOAKELMRegressor, read_table"]
    yield "Start", timed(subprocess.check_call, importing)[1]
    table, seconds = timed(read_table, inputs.plant)
    yield "Read and check a file", seconds + timed(dataset_for, table, SETTINGS)[1]
    result, seconds = timed(tune, table, SETTINGS)
    yield "Tune", seconds
    yield from _files("Tune", tune_files.FILES, result)
    yield "Tune: model.onnx", timed(onnx_bytes, result.predictor)[1]
    model = load_model(model_bytes(result.predictor))
    yield "Predict a file", timed(lambda: model.assess(read_table(inputs.plant)))[1]
    history = History()
    recorded(result, history)
    yield "Reopen a run", timed(history.open, history.entries()[0].id)[1]
    race, seconds = timed(compare, table, SETTINGS, RaceSettings())
    yield "Compare", seconds
    yield from _files("Compare", compare_files.FILES, race)

    shorter = read_table(inputs.shorter)
    for feature, settings in OTHER_RUNS.items():
        yield feature, timed(tune, shorter, settings)[1]
    ballot, seconds = timed(vote, read_table(inputs.graded), VoteSettings(GRADE))
    yield "Classify", seconds
    yield from _files("Classify", vote_files.FILES, ballot)


def _files(page, builders, result):
    for name, build in builders.items():
        yield f"{page}: {name}", timed(build, result)[1]

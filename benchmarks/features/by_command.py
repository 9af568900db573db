"""The seconds of each command, as a whole process that writes all its files."""

import subprocess
import sys

from benchmarks.common import timed
from benchmarks.features.inputs import GRADE, MAX_LAG, OTHER_TARGET
from benchmarks.plant import TARGET


def timings(inputs):
    def tune(file, out, *options):
        return "tune", file, "--target", TARGET, "--out", out, *options

    commands = {
        "Start": ["--help"],
        "Read and check a file": ["inspect", inputs.plant],
        "Tune": tune(inputs.plant, "auto"),
        "Tune: model.onnx": ["export", "auto/model.woakelm", "--onnx", "model.onnx"],
        "Predict a file": ["predict", "auto/model.woakelm", inputs.plant, "--out", "predictions.csv"],
        "Compare": ["compare", inputs.plant, "--target", TARGET],
        "Tune, classic": tune(inputs.shorter, "classic", "--preset", "classic"),
        "Tune with lags": tune(inputs.shorter, "lags", "--max-lag", str(MAX_LAG)),
        "Tune and select inputs": tune(inputs.shorter, "fewer", "--select-features"),
        "Batch of two": ["batch", inputs.shorter, "--targets", f"{TARGET},{OTHER_TARGET}", "--out", "batch"],
        "Classify": ["vote", inputs.graded, "--target", GRADE, "--out", "vote"],
    }
    for feature, arguments in commands.items():
        command = [sys.executable, "-m", "woakelm", *arguments]
        yield feature, timed(subprocess.run, command, cwd=inputs.folder, check=True, capture_output=True)[1]

"""Each command in a process of its own, as on Windows: what it loads, and that any code page will do."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.plants import plant

STORED = Path(__file__).parents[1] / "formats"
NEVER = {"sklearn", "optuna", "streamlit", "distributed", "scipy.stats"}
FOR_RESULTS = {"plotly", "xlsxwriter", "jinja2"}
LISTING = """
import atexit, pathlib, runpy, sys
atexit.register(lambda: pathlib.Path("loaded").write_text(" ".join(sys.modules), "utf-8"))
runpy.run_module("woakelm")
"""
# Output redirected on a Western European Windows; and text opened without an encoding is a fault of ours.
WINDOWS = {"PYTHONIOENCODING": "cp1252", "PYTHONWARNDEFAULTENCODING": "1"}


@pytest.mark.parametrize(
    ("arguments", "unneeded"),
    [
        (["tune", "--help"], {"numpy", "pandas", "scipy", "psutil", *FOR_RESULTS}),
        (["inspect", "装置.csv"], {"scipy.linalg", "joblib", *FOR_RESULTS}),
        (
            ["predict", STORED / "model-1-lagged.woakelm", STORED / "rows.csv", "--out", "预测.csv"],
            FOR_RESULTS,
        ),
        (["export", STORED / "model-1-cells.woakelm", "--onnx", "模型.onnx"], FOR_RESULTS),
        (["tune", "装置.csv", "--target", "出口 σ", "--out", "结果", "--iterations", "3"], set()),
    ],
    ids=["help", "inspect", "predict", "export", "tune"],
)
def test_a_command_loads_only_what_it_needs(tmp_path, arguments, unneeded):
    plant(60).rename(columns={"y": "出口 σ"}).to_csv(tmp_path / "装置.csv", index=False)
    command = [sys.executable, "-c", LISTING, *arguments]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | WINDOWS, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert [
        line for line in done.stderr.splitlines() if b"site-packages" not in line and b".py:" in line
    ] == []
    assert set((tmp_path / "loaded").read_text("utf-8").split()) & (NEVER | unneeded) == set()

"""From CSV to saved model on a simulated plant of up to a million rows, beside tuned LightGBM.

Usage: python -m benchmarks.scale [ROWS ...] [--no-peer]. LightGBM runs on the largest table.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil
from joblib import cpu_count

from benchmarks import peers
from benchmarks.common import print_table, timed
from benchmarks.plant import TARGET, simulated_plant
from woakelm import load_model
from woakelm.evaluation.metrics import rmse

ROWS = [10_000, 100_000, 1_000_000]
WIDE = 5_000, 500
OTHER_ROWS = 50_000  # from before the longest table, so that all models can be scored on the same rows


def tune_command(path):
    """Its summary, seconds and peak resident megabytes. It writes every file, and the history."""
    command = ["woakelm", "tune", path, "--target", TARGET, "--out", path.with_suffix(""), "--json"]
    home = {**os.environ, "WOAKELM_HOME": str(path.parent)}
    with path.with_suffix(".json").open("w") as output:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen([sys.executable, "-m", *command], stdout=output, env=home)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        seconds = time.perf_counter() - start
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return json.loads(path.with_suffix(".json").read_bytes()), seconds, peak // 10**6


def ours(frame, path, other):
    frame.to_csv(path, index=False)
    summary, seconds, megabytes = tune_command(path)
    assert summary["split"] == "time"
    assert sum(summary["rows"].values()) == len(frame)
    saved = path.with_suffix("") / "model.woakelm"
    return summary["rows"]["train"], {
        "Model": "woakelm tune",
        "Table": f"{len(frame):,} x {frame.shape[1] - 2}",
        "Seconds": seconds,
        "Peak memory (MB)": megabytes,
        "Model file (MB)": saved.stat().st_size / 1e6,
        "Test RMSE": summary["metrics"]["test"]["rmse"],
        "RMSE on other rows": rmse(other[TARGET].to_numpy(), load_model(saved).predict(other)),
    }


def lightgbm(path, training_rows, other):
    def arrays(frame):
        return frame.drop(columns=["Time", TARGET]).to_numpy(), frame[TARGET].to_numpy()

    def from_csv_to_saved_model():
        x, y = arrays(pd.read_csv(path))
        fitted = x[:training_rows], y[:training_rows]
        model = peers.tuned_lightgbm(*fitted, in_time_order=True, seed=0, threads=cpu_count())
        model.save_model(saved)
        return model, x[training_rows:], y[training_rows:]

    saved = path.with_suffix(".txt")
    (model, x_test, y_test), seconds = timed(from_csv_to_saved_model)
    x_other, y_other = arrays(other)
    return {
        "Model": "LightGBM",
        "Seconds": seconds,
        "Peak memory (MB)": "",
        "Model file (MB)": saved.stat().st_size / 1e6,
        "Test RMSE": rmse(y_test, model.predict(x_test)),
        "RMSE on other rows": rmse(y_other, model.predict(x_other)),
    }


def main(sizes, with_peer):
    with tempfile.TemporaryDirectory() as folder:
        wide = simulated_plant(2 * WIDE[0], WIDE[1])
        lines = [ours(wide.tail(WIDE[0]), Path(folder, "wide.csv"), wide.head(WIDE[0]))[1]]
        plant = simulated_plant(max(sizes) + OTHER_ROWS)
        for rows in sorted(sizes):
            path = Path(folder, f"plant{rows}.csv")
            training_rows, line = ours(plant.tail(rows), path, plant.head(OTHER_ROWS))
            lines.append(line)
        print_table(lines)
        if with_peer:
            print_table([line, line | lightgbm(path, training_rows, plant.head(OTHER_ROWS))])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, default=ROWS)
    parser.add_argument("--no-peer", action="store_true", help="leave out LightGBM, which is slow")
    arguments = parser.parse_args()
    main(arguments.rows, not arguments.no_peer)

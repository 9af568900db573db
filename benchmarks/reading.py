"""How fast files load, beside pandas, and how time and memory grow with the rows.

python -m benchmarks.reading [ROWS]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from benchmarks.common import print_table

COLUMNS = 20
REPEATS = 3

# Each load runs in a fresh process, so that its peak memory is its own. Imports are outside the timing.
MEASURE = """
import json, sys, time
import clevercsv, openpyxl, pandas, psutil
from woakelm.data.reading import read_table

def peak():
    if sys.platform == "linux":  # ru_maxrss would start at the parent's peak
        return next(int(line.split()[1]) for line in open("/proc/self/status") if "VmHWM" in line) / 2**10
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 2**20
    import resource
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20

path, before, start, cpu = sys.argv[1], peak(), time.perf_counter(), time.process_time()
frame = {call}
figures = [time.perf_counter() - start, time.process_time() - cpu, peak() - before]
print(json.dumps([*figures, float(frame.select_dtypes("number").sum().sum())]))
"""
OURS = "read_table(path).frame"


def plant(rows, timed=True):
    values = np.random.default_rng(0).normal(500, 100, (rows, COLUMNS)).round(4)
    frame = pd.DataFrame(values, columns=[f"TI{100 + index}" for index in range(COLUMNS)])
    if timed:
        frame = frame.iloc[:, 1:]
        frame.insert(0, "Timestamp", pd.date_range("2020-01-01", periods=rows, freq="min", unit="s"))
    return frame


def write_csv(frame, path, european=False):
    table = pa.Table.from_pandas(frame, preserve_index=False)
    if european:
        times = frame["Timestamp"].dt.strftime("%d.%m.%Y %H:%M:%S").tolist()
        numbers = table.columns[1:]
        commas = [pc.replace_substring(column.cast(pa.string()), ".", ",") for column in numbers]
        table = pa.table([times, *commas], names=table.column_names)
    options = pyarrow.csv.WriteOptions(delimiter=";" if european else ",", quoting_style="none")
    pyarrow.csv.write_csv(table, path, options)
    return path


def measure(call, path):
    """Seconds, CPU seconds, added megabytes and the sum of all numbers, of the quickest of a few loads."""
    command = [sys.executable, "-c", MEASURE.format(call=call), str(path)]
    return min(json.loads(subprocess.check_output(command)) for _ in range(REPEATS))


def compare(label, path, peer_call):
    ours, peer = measure(OURS, path), measure(peer_call, path)
    assert np.isclose(ours[3], peer[3], rtol=1e-12), "the two readers disagree"
    return {
        "File": label,
        "Ours (s)": ours[0],
        "pandas (s)": peer[0],
        "Ratio": ours[0] / peer[0],
        "CPU ratio": ours[1] / peer[1],
        "Ours (MB)": round(ours[2]),
        "pandas (MB)": round(peer[2]),
    }


def main(rows=1_000_000):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        frame, size = plant(rows), f"{rows:,} x {COLUMNS}"
        clean = write_csv(frame, folder / "clean.csv")
        numbers = write_csv(plant(rows, timed=False), folder / "numbers.csv")
        european = write_csv(frame, folder / "european.csv", european=True)
        workbook = folder / "plant.xlsx"
        plant(rows // 20).to_excel(workbook, index=False, engine="xlsxwriter")
        results = [
            compare(f"Clean CSV with times, {size}", clean, "pandas.read_csv(path)"),
            compare(f"Clean CSV of numbers, {size}", numbers, "pandas.read_csv(path)"),
            compare(f"European CSV, {size}", european, "pandas.read_csv(path, sep=';', decimal=',')"),
            compare(
                f"Workbook, {rows // 20:,} x {COLUMNS}",
                workbook,
                "pandas.read_excel(path, engine='openpyxl')",
            ),
        ]
        print_table(results)
        seconds, _, megabytes, _ = measure(OURS, write_csv(plant(rows // 10), folder / "tenth.csv"))
        growth = {"Time": results[0]["Ours (s)"] / seconds, "Memory": results[0]["Ours (MB)"] / megabytes}
        print_table([{"Rows": f"{rows // 10:,} to {rows:,}", **growth}])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

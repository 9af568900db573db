from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from sample_data import simulate
from woakelm.data.cleaning import CleaningSettings
from woakelm.data.prepare import prepare
from woakelm.data.reading import read_table
from woakelm.data.splits import SplitSettings
from woakelm.data.survey import suggest_target
from woakelm.plots import explore

FOLDER = Path(simulate.__file__).parent


@pytest.fixture(scope="module")
def table():
    return read_table(FOLDER / "simulated_desulphurisation.csv")


@pytest.fixture(scope="module")
def dataset(table):
    return prepare(table, suggest_target(table), None, CleaningSettings(), SplitSettings(), 0)


def test_the_script_reproduces_the_files(tmp_path):
    simulate.write_samples(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {path.name for path in FOLDER.glob("simulated_*")}
    for path in tmp_path.iterdir():
        pd.testing.assert_frame_equal(read_table(path).frame, read_table(FOLDER / path.name).frame)


def test_the_workbook_holds_the_same_rows(table):
    workbook = read_table(FOLDER / "simulated_desulphurisation.xlsx")
    pd.testing.assert_frame_equal(workbook.frame, table.frame, check_dtype=False)


def test_cleaning_finds_the_planted_faults(dataset):
    assert dataset.preparation.target == "Outlet SO2 (mg/Nm³)"
    assert dataset.shutdown_rows.tolist() == list(range(2_500)[simulate.SHUTDOWN])
    assert [entry.count for entry in dataset.log] == [4, 96, 11, 6]


def test_trends_shade_the_shutdown_and_keep_peaks(table, dataset):
    stopped = np.isin(np.arange(2_500), dataset.shutdown_rows)
    load = table.frame["Unit load (MW)"].to_numpy()
    figure = explore.trends(table, {"<b>load</b>": load, "blank": load * np.nan}, stopped)
    assert [shape.x0 for shape in figure.layout.shapes] == [table.frame.Timestamp[simulate.SHUTDOWN.start]]
    assert figure.data[0].y.max() == load.max()
    assert figure.layout.annotations[0].text == "&lt;b&gt;load&lt;/b&gt;"

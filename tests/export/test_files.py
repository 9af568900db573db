import os
from pathlib import Path

import pytest

from woakelm.errors import OutputError
from woakelm.export import files
from woakelm.export.files import check_file, check_folder, write_file, write_folder

OLD = {"model": b"old", "results.xlsx": b"old", "forecast": b"old", "notes": b"mine"}
NEW = {"model": b"new", "results.xlsx": b"new", "report": b"new"}


def contents_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def hold(monkeypatch):
    """As on Windows, where a file that another program has open can be neither moved nor replaced."""
    monkeypatch.setattr(files, "RENAME_PAUSES", (0, 0))
    refusals, replace = {}, Path.replace

    def replace_unless_held(source, target):
        for name in {source.name, target.name} & refusals.keys():
            refusals[name] -= 1
            if refusals[name] >= 0:
                raise PermissionError(13, "The file is being used by another process")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", replace_unless_held)
    return refusals.__setitem__


def test_new_results_replace_the_old_and_leave_other_files(tmp_path):
    write_folder(out := tmp_path / "deep" / "out", OLD)
    write_folder(out, NEW, ["forecast"])
    assert contents_of(out) == {**NEW, "notes": b"mine"}
    assert list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize("name", ["results.xlsx", "forecast", "report"])
def test_a_file_open_in_excel_leaves_every_old_result_in_place(tmp_path, hold, name):
    write_folder(tmp_path, OLD)
    hold(name, 99)
    with pytest.raises(OutputError, match=f"{name} cannot be written.*Close it"):
        write_folder(tmp_path, NEW, ["forecast"])
    with pytest.raises(OutputError, match="Close it"):
        write_file(tmp_path / name, b"new")
    assert contents_of(tmp_path) == OLD


def test_a_virus_scanner_is_waited_for(tmp_path, hold):
    hold("out", 2)
    write_folder(tmp_path / "out", NEW)
    assert contents_of(tmp_path / "out") == NEW


@pytest.mark.parametrize("place", ["file/out", "file/deep/out", "x" * 300, "new/" + "x" * 300])
@pytest.mark.parametrize("check", [check_folder, check_file])
def test_a_place_that_cannot_be_written_is_refused_before_the_work(tmp_path, place, check):
    (tmp_path / "file").write_bytes(b"mine")
    with pytest.raises(OutputError):
        check(tmp_path / place, True, ())
    assert contents_of(tmp_path) == {"file": b"mine"}


def test_checking_leaves_no_trace(tmp_path):
    check_folder(tmp_path / "new" / "out", False)
    check_file(tmp_path / "new" / ".." / "p.csv", False, ())
    assert contents_of(tmp_path) == {}


def test_a_device_is_not_replaced():
    with pytest.raises(OutputError):
        check_file(Path(os.devnull), True, ())


def test_old_results_outlast_a_way_back_that_fails(tmp_path, monkeypatch):
    write_folder(tmp_path, OLD)
    rename, moves = Path.replace, iter([True])

    def only_once(source, target):
        if not next(moves, False):
            raise OSError("The drive has gone")
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", only_once)
    with pytest.raises(OutputError):
        write_folder(tmp_path, NEW)
    assert {path.name: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == OLD

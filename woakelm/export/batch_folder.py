"""The folder of a batch: a folder for each target, and a summary. It is also the record of what is done."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from woakelm.data.columns import plain, quoted
from woakelm.errors import OutputError, WoaKelmError
from woakelm.export.csv_file import csv_bytes
from woakelm.export.files import check_folder, clear_drafts, write_file
from woakelm.export.model_file import load_model
from woakelm.export.parameters import json_bytes, read_json, settings_in
from woakelm.export.tune_files import FILES, FORECAST
from woakelm.workflows.batch import BatchPlan

FORMAT = "woakelm batch"
SUMMARY_JSON, SUMMARY_CSV = "summary.json", "summary.csv"
SUMMARISED = ("parameters", "split", "features", "rows", "metrics", "baselines", "diagnosis")
LONGEST_NAME = 48
UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f-\x9f]|^[. ]|[. ]$')
# Windows keeps these for devices, whatever follows a dot. The last would pass for a marked name.
RESERVED = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|com\d|lpt\d) *(\..*)?|summary\..*|.*-[0-9a-f]{8}")


@dataclass(frozen=True)
class Outcome:
    status: Literal["waiting", "tuned", "kept", "failed"]  # kept: finished by an earlier call
    record: Mapping[str, Any] = field(default_factory=dict)  # its parameters.json
    error: str | None = None


def folder_name(target: str, columns: Iterable[str]) -> str:
    """The target's own name where every system takes it and tells it from the others; else a marked one."""
    name = UNSAFE.sub("_", target[:LONGEST_NAME])
    has_twin = any(plain(other).upper() == plain(target).upper() for other in columns if other != target)
    if name == target and not has_twin and not RESERVED.fullmatch(plain(name)):
        return name
    return f"{name.replace('.', '_')}-{hashlib.sha256(target.encode(errors='replace')).hexdigest()[:8]}"


class BatchFolder:
    def __init__(self, path: Path, plan: BatchPlan, overwrite: bool, inputs: Collection[Path]) -> None:
        """Finds what earlier calls have finished. Results of other data or settings need `overwrite`."""
        clear_drafts(path)
        is_ours = read_json(path / SUMMARY_JSON).get("format") == FORMAT
        check_folder(path, overwrite or is_ours, [SUMMARY_JSON, SUMMARY_CSV], inputs)
        columns = list((plan.lab or plan.table).frame.columns)
        self.path = path
        self.folders = {target: path / folder_name(target, columns) for target in plan.settings}
        self.outcomes = dict.fromkeys(plan.settings, Outcome("waiting"))
        outdated = []
        for target, folder in self.folders.items():
            if folder.is_symlink() or folder.is_file():
                raise OutputError(f"{folder} is a file or a link, where a folder of results is due. Move it.")
            clear_drafts(folder)
            record = read_json(folder / "parameters.json")
            if record and not _is_of(record, plan, target):
                outdated.append(target)
            elif record and _is_whole(folder):
                self.outcomes[target] = Outcome("kept", record)
        if outdated and not overwrite:
            raise OutputError(
                f"{path} holds results for {quoted(outdated)} from other data, settings or fellow targets. "
                "Name a new folder, or add --overwrite."
            )
        for target in self.having("waiting"):
            check_folder(self.folders[target], True, [*FILES, FORECAST], inputs)

    @property
    def ended(self) -> int:
        return len(self.outcomes) - len(self.having("waiting"))

    def having(self, status: str) -> list[str]:
        return [target for target, outcome in self.outcomes.items() if outcome.status == status]

    def write_summary(self) -> None:
        """The CSV goes last, since it may be open in Excel."""
        write_file(self.path / SUMMARY_JSON, json_bytes(self.summary()))
        write_file(self.path / SUMMARY_CSV, csv_bytes(self.table()))

    def summary(self) -> dict[str, Any]:
        targets = {
            target: {
                "status": outcome.status,
                "folder": self.folders[target].name if outcome.record else None,
                "error": outcome.error,
                **{key: outcome.record.get(key) for key in SUMMARISED},
            }
            for target, outcome in self.outcomes.items()
        }
        return {"format": FORMAT, "targets": targets}

    def table(self) -> pd.DataFrame:
        rows = [_row(target, entry) for target, entry in self.summary()["targets"].items()]
        return pd.DataFrame(rows).astype(dict.fromkeys(["RMSE", "MAE", "R²"], float))


def _row(target: str, entry: dict[str, Any]) -> dict[str, Any]:
    metrics = entry["metrics"] or {}
    part = next((part for part in ("test", "validation") if metrics.get(part)), "")
    scores = metrics.get(part, {})
    return {
        "Target": target,
        "Status": entry["status"],
        "Verdict": (entry["diagnosis"] or {}).get("verdict", "").replace("_", " "),
        "Scored on": part,
        "RMSE": scores.get("rmse"),
        "MAE": scores.get("mae"),
        "R²": scores.get("r2"),
        "Folder": entry["folder"] or "",
        "Error": entry["error"] or "",
    }


def _is_of(record: dict[str, Any], plan: BatchPlan, target: str) -> bool:
    source = record.get("data")
    if settings_in(record) != plan.settings[target] or not isinstance(source, dict):
        return False
    try:
        return source.get("fingerprint") == plan.table_for(target).fingerprint
    except WoaKelmError:  # this lab file cannot be joined, so it is not the one that was
        return False


def _is_whole(folder: Path) -> bool:
    try:
        load_model(folder / "model.woakelm")
        return all((folder / name).stat().st_size for name in FILES)
    except (WoaKelmError, OSError):
        return False

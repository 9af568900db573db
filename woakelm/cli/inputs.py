"""From what was typed to a table and settings."""

import csv
from collections.abc import Collection
from pathlib import Path
from typing import Any

from woakelm.cli.options import overridden
from woakelm.data.columns import find_column, plain, quoted
from woakelm.data.reading import read_table
from woakelm.data.table import ReadOptions, Table
from woakelm.errors import AmbiguousFileError, SettingsError, StorageError
from woakelm.export.settings_file import load_settings
from woakelm.workflows.settings import TuneSettings


def open_job(
    files: list[Path],
    reading: dict[str, Any],
    settings_file: Path | None,
    target: str | None,
    features: str | None,
) -> tuple[Table, TuneSettings]:
    table, settings = open_table(files, reading, settings_file, features)
    return table, with_target(settings, target, table)


def open_table(
    files: list[Path], reading: dict[str, Any], settings_file: Path | None, features: str | None
) -> tuple[Table, TuneSettings]:
    settings = _saved_settings(settings_file) if settings_file else TuneSettings()
    settings = overridden(settings, reading=overridden(settings.reading, **reading))
    table = read_table(files, settings.reading)
    return table, overridden(settings, features=None if features is None else names_in(features, table.frame))


def input_files(files: list[Path], *others: Path | None) -> list[Path]:
    return [*files, *filter(None, others)]


def with_target(settings: TuneSettings, target: str | None, table: Table) -> TuneSettings:
    if not (target or settings.target):
        raise SettingsError(f"Name the column to predict with --target. The file has {quoted(table.frame)}.")
    return overridden(settings, target=target or None)


def read_lab(path: Path, options: ReadOptions, typed: ReadOptions) -> Table:
    """The reading options describe the process file. One serves the lab's too only if that is in doubt."""
    while True:
        try:
            return read_table(path, options)
        except AmbiguousFileError as doubt:
            answer = getattr(typed, doubt.option, None)
            if answer is None or getattr(options, doubt.option) is not None:
                raise
            options = overridden(options, **{doubt.option: answer})


def names_in(listed: str, columns: Collection[str]) -> tuple[str, ...]:
    """Split A,B at its commas, but for those inside a column's own name, such as "Flow (kg, dry)"."""
    pieces, names = next(csv.reader([" ".join(listed.splitlines())]), []), []
    longest = 1 + max((plain(name).count(",") for name in columns), default=0)
    while pieces:
        lengths = range(min(longest, len(pieces)), 1, -1)
        length = next((n for n in lengths if find_column(columns, ",".join(pieces[:n])) is not None), 1)
        names.append(",".join(pieces[:length]).strip())
        del pieces[:length]
    return tuple(filter(None, names))


def _saved_settings(path: Path) -> TuneSettings:
    try:
        return load_settings(path.read_bytes())
    except OSError as error:
        raise StorageError(f"The settings file {path} cannot be opened: {error.strerror}.") from None

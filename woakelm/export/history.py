"""Finished runs, in SQLite in the user's data folder. Each belongs to one owner."""

from __future__ import annotations

import io
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from platformdirs import user_data_path

from woakelm.capacity import size
from woakelm.errors import StorageError
from woakelm.export.archive import pack, unpack
from woakelm.export.envelope import Envelope
from woakelm.serving import LOCAL_OWNER
from woakelm.workflows.footprint import footprint
from woakelm.workflows.overview import Overview, Run, overview_of
from woakelm.workflows.result import TuneResult
from woakelm.workflows.vote.result import VoteResult

SCHEMA_VERSION = 1
SCHEMA = (
    """CREATE TABLE runs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        owner TEXT NOT NULL, name TEXT NOT NULL, created TEXT NOT NULL, overview TEXT NOT NULL)""",
    "CREATE INDEX runs_by_owner ON runs (owner)",
    """CREATE TABLE archives (
        run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE, content BLOB NOT NULL)""",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)
MOST_RUN_BYTES = 990_000_000  # SQLite holds 1 GB in one value
RUN_FORMAT: Envelope[Run] = Envelope("run", 1, TuneResult, (Envelope("vote run", 1, VoteResult),))


@dataclass(frozen=True)
class Entry:
    id: int
    name: str
    created: datetime
    overview: Overview
    bytes: int  # on disk


def home() -> Path:
    return Path(os.environ.get("WOAKELM_HOME") or user_data_path("woakelm", appauthor=False))


class History:
    """Each change is one transaction: processes may write at once, and a kill loses nothing finished."""

    def __init__(self, owner: str = LOCAL_OWNER) -> None:
        self._owner = owner
        self._path = home() / "history.sqlite"

    def record(self, result: Run) -> int:
        if (needed := footprint(result)) > MOST_RUN_BYTES:
            raise StorageError(f"It takes {size(needed)}, and the history holds at most 1 GB for a run.")
        overview, archive = overview_of(result), pack(RUN_FORMAT, result)
        name, created = f"{overview.target} from {overview.file}", datetime.now(UTC).isoformat()
        with self._transaction() as database:
            run = database.execute(
                "INSERT INTO runs (owner, name, created, overview) VALUES (?, ?, ?, ?)",
                (self._owner, name, created, msgspec.json.encode(overview).decode()),
            ).lastrowid
            assert run is not None
            # Given as a parameter, the archive would be copied twice in memory.
            database.execute("INSERT INTO archives VALUES (?, zeroblob(?))", (run, len(archive)))
            with database.blobopen("archives", "content", run) as blob:
                blob.write(archive)
        return run

    def entries(self) -> list[Entry]:
        """Newest first."""
        query = """SELECT id, name, created, overview, length(content)
            FROM runs JOIN archives ON run = id WHERE owner = ? ORDER BY id DESC"""
        with self._transaction() as database:
            return [
                Entry(
                    run, name, datetime.fromisoformat(at), msgspec.json.decode(facts, type=Overview), length
                )
                for run, name, at, facts, length in database.execute(query, (self._owner,))
            ]

    def open(self, run: int) -> Run:
        with self._transaction() as database:
            database.execute("BEGIN")  # so that nobody deletes it in between
            query = "SELECT 1 FROM runs WHERE id = ? AND owner = ?"
            if not database.execute(query, (run, self._owner)).fetchall():
                raise StorageError("That run is no longer in the history.")
            with database.blobopen("archives", "content", run, readonly=True) as blob:
                archive = blob.read()
        return unpack(RUN_FORMAT, io.BytesIO(archive))

    def rename(self, run: int, name: str) -> None:
        with self._transaction() as database:
            database.execute("UPDATE runs SET name = ? WHERE id = ? AND owner = ?", (name, run, self._owner))

    def delete(self, run: int) -> None:
        with self._transaction() as database:
            database.execute("DELETE FROM runs WHERE id = ? AND owner = ?", (run, self._owner))

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path, timeout=60)) as database, database:
                database.execute("PRAGMA foreign_keys = ON")
                if _version(database) == 0:
                    _create(database)
                if (version := _version(database)) > SCHEMA_VERSION:
                    raise StorageError(
                        f"The history has schema version {version}, from a newer WOA-KELM. Upgrade."
                    )
                yield database
        except (OSError, sqlite3.Error, msgspec.DecodeError) as error:
            raise StorageError(
                f"The history in {self._path} cannot be used ({error}). Move that file away to start a new "
                "one, or set WOAKELM_HOME to another folder."
            ) from None


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _create(database: sqlite3.Connection) -> None:
    database.execute("PRAGMA auto_vacuum = FULL")  # a deleted run gives its space back
    database.execute("BEGIN IMMEDIATE")
    if _version(database) == 0:  # another process may have come first
        for statement in SCHEMA:
            database.execute(statement)
    database.commit()

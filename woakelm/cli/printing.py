"""Output for people and for programs. Users' words are never read as markup or terminal codes."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
from rich import box
from rich.console import Console
from rich.progress import BarColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as ProgressBar
from rich.table import Table

from woakelm.cli.terminal import harmless, warn
from woakelm.evaluation.diagnosis import Diagnosis
from woakelm.progress import Monitor, Progress
from woakelm.workflows.tables import number


def _console(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(words: str, style: str | None = None) -> None:
    _console().print(harmless(words), style=style, soft_wrap=True)


def print_json(record: dict[str, Any]) -> None:
    print(json.dumps(record, allow_nan=False))


def print_table(frame: pd.DataFrame, header: bool = True) -> None:
    if frame.empty:
        return
    table = Table(box=box.SIMPLE_HEAD, show_header=header, show_edge=False, pad_edge=False)
    for name, column in frame.items():
        is_number = pd.api.types.is_numeric_dtype(column)
        table.add_column(harmless(str(name)), justify="right" if is_number else "left", overflow="fold")
    for row in frame.itertuples(index=False):
        table.add_row(*(harmless(number(cell)) for cell in row))
    _console().print("", table)


def print_diagnosis(diagnosis: Diagnosis) -> None:
    say(diagnosis.headline, "bold green" if diagnosis.verdict == "good" else "bold yellow")
    for sentence in (*diagnosis.evidence, *diagnosis.caveats, *diagnosis.advice):
        say(sentence)


@contextmanager
def progress_shown() -> Iterator[Monitor]:
    """On stderr: what the work has to tell and, if that is a terminal, a bar."""
    console = _console(stderr=True)
    if not console.is_terminal:
        yield Monitor(on_words=warn)
        return
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with ProgressBar(*columns, console=console, transient=True) as bar:
        task = bar.add_task("Reading", total=1.001)  # a finished bar would stop its clock between stages

        def show(progress: Progress) -> None:
            bar.update(task, description=harmless(progress.stage), completed=progress.fraction)

        yield Monitor(show, warn)

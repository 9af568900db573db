"""What the model is for, and what it may know of the past. Lengths are shown as durations."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from pages.common.text import literal
from pages.common.tune.controls import choose
from pages.common.widgets import pick_one
from pages.common.workspace import Workspace
from woakelm.data.reading.interval import interval_length
from woakelm.data.series import early_share, suggest_split
from woakelm.data.table import Table
from woakelm.data.timing.clock import SECOND, duration, sampling_step
from woakelm.data.timing.settings import MOST_LAG
from woakelm.errors import WoaKelmError

MINUTES = (1, 2, 5, 10, 15, 20, 30, 45, 60, 120, 180, 240, 360, 480, 720, 1_440, 2_880, 4_320, 10_080, 20_160)
STEPS = (1, 2, 3, 4, 6, 8, 12, 18, 24, 36, 48, 72, 96)
PURPOSES = {False: "Estimate now", True: "Forecast ahead"}


@dataclass(frozen=True)
class Durations:
    """The lengths that suit one table."""

    step: int | None
    longest: int  # steps

    @property
    def offered(self) -> list[int]:
        lengths = [minutes * 60 * SECOND for minutes in MINUTES]
        round_ones = [length // self.step for length in lengths if self.step and length % self.step == 0]
        steps = {1, 2, 3, 4, *round_ones} if len(round_ones) > 7 else {*STEPS, *round_ones}
        return sorted(each for each in steps if each <= self.longest)

    def pick(
        self,
        label: str,
        value: int | None,
        take: Callable[[int | None], object],
        note: str,
        nothing: str = "",
    ) -> None:
        """A listed length or a typed one. `nothing` words the choice of none, if there is one."""
        choices = {steps: duration(steps, self.step) for steps in sorted({*self.offered, value or 1})}

        def taken(answer: int | str) -> None:
            try:
                take(self._steps_in(answer) if isinstance(answer, str) else answer or None)
            except WoaKelmError as error:
                st.toast(literal(str(error)), icon=":material/error:")

        choices = {0: nothing, **choices} if nothing else choices
        pick_one(
            label,
            choices,
            value or 0,
            taken,
            help=f"{note} You can type any length.",
            accept_new_options=True,
        )

    def _steps_in(self, typed: str) -> int:
        count = typed.removesuffix("s").removesuffix("row").strip()
        return int(count) if count.isdecimal() else -(-interval_length(typed) // (self.step or SECOND))


def durations_of(workspace: Workspace, table: Table) -> Durations | None:
    """None for rows that have no past to speak of, and with the reason for those whose clock is of no use."""
    if not _is_series(workspace, table):
        return None
    share = early_share(workspace.settings.split.test_size)
    step = workspace.outcome("step", (table, share), lambda: sampling_step(table, share))
    if isinstance(step, WoaKelmError):
        st.caption(literal(str(step)))
        return None
    return Durations(step, min(MOST_LAG, max(1, len(table.frame) // 5)))


def _is_series(workspace: Workspace, table: Table) -> bool:
    settings = workspace.settings
    if settings.timing.looks_back or settings.split.kind == "time" or table.time_column is not None:
        return True
    causes = table, settings.target, settings.split.test_size
    suggested = workspace.outcome("series", causes, lambda: suggest_split(*causes)[0], "Checking the rows…")
    return suggested == "time"


def change_timing(workspace: Workspace, **fields: Any) -> None:
    workspace.change(timing=replace(workspace.settings.timing, **fields))


def purpose(workspace: Workspace, durations: Durations) -> None:
    def take(is_forecast: bool) -> None:
        horizon = durations.offered[len(durations.offered) // 3] if is_forecast else None
        change_timing(workspace, horizon=horizon, max_lag=None, delays={})

    timing = workspace.settings.timing
    note = "A soft sensor estimates the target from the plant's present state. A forecast uses only the past."
    choose("The model should", PURPOSES, bool(timing.horizon), take, note)
    if timing.horizon:
        durations.pick(
            "How far ahead",
            timing.horizon,
            lambda steps: change_timing(workspace, horizon=steps, delays={}),
            "Every value that the model uses is at least this old.",
        )
    else:
        durations.pick(
            "The plant answers within",
            timing.max_lag,
            lambda steps: change_timing(workspace, max_lag=steps, delays={}),
            "The longest dead time to look for. Each input's own is found from the training rows.",
            "No time: it answers at once",
        )


def true_values(workspace: Workspace, durations: Durations) -> None:
    timing = workspace.settings.timing
    durations.pick(
        "The target is known after",
        timing.target_delay,
        lambda steps: change_timing(workspace, target_delay=steps),
        "The analyser's cycle or the lab's turnaround. The model may then use results that are this old.",
        "The horizon" if timing.horizon else "Never: do not use its past",
    )
    note = "As true values arrive, a filtered offset corrects the predictions that follow."
    corrects = st.checkbox("Bias correction", timing.bias_correction, key=workspace.key("bias"), help=note)
    change_timing(workspace, bias_correction=corrects)
    if timing.window or (workspace.table and workspace.table.lab):
        durations.pick(
            "Average the inputs over",
            timing.window,
            lambda steps: change_timing(workspace, window=steps),
            "The time over which a sample is collected.",
            "What suits each",
        )

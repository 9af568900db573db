"""The settings of a run. Each function draws its widgets and writes their values to the workspace."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.common.tune.runs import PACES, TUNE, pace_of
from pages.common.widgets import pick_one
from pages.common.workspace import Workspace
from woakelm.data.dataset import Dataset
from woakelm.data.series import SplitKind
from woakelm.models.kernels import KERNELS
from woakelm.optimizers.registry import OPTIMIZER_NAMES
from woakelm.tuning import classic
from woakelm.tuning.settings import MOST_ITERATIONS, MOST_WHALES, Bounds
from woakelm.workflows.result import FITNESS_NAMES

PRESETS = {"auto": "Auto", "classic": "Classic"}
SPLITS = {"random": "Random", "time": "Time order"}
AUTOMATIC = "Automatic"
MENU_WIDTH = 600  # a menu opens low on the page, where there is room only across


def choose(label: str, options: dict[Any, str], value: Any, take: Callable[[Any], object], note: str) -> None:
    """One of a few options, all in view."""
    pick_one(label, options, value, take, _segments, help=note)


def _segments(label: str, options: list[Any], index: int, name_of: Callable[[Any], str], **more: Any) -> None:
    st.segmented_control(
        label, options, default=options[index], format_func=name_of, required=True, width="stretch", **more
    )


def preset(workspace: Workspace) -> None:
    def take(chosen: Literal["auto", "classic"]) -> None:
        workspace.change(search=replace(workspace.settings.search, preset=chosen))

    note = "Auto chooses kernels and weighs the inputs: the more accurate. Classic is the textbook recipe."
    choose("Preset", PRESETS, workspace.settings.search.preset, take, note)


def split_kind(workspace: Workspace, dataset: Dataset | None) -> None:
    def take(chosen: SplitKind) -> None:
        workspace.change(split=replace(workspace.settings.split, kind=chosen))

    shown = workspace.settings.split.kind or (dataset.split if dataset else "random")
    note = "In time order the model is tested on the latest rows, as it will be in service."
    choose("Split", SPLITS, shown, take, note)


def pace(workspace: Workspace) -> None:
    def take(chosen: str) -> None:
        workspace.memory["pace"] = chosen
        if job := workspace.job(TUNE):
            job.pace = PACES[chosen]

    note = "Slow the search down to show it to a room. The result is the same."
    choose("Pace", {name: name for name in PACES}, pace_of(workspace), take, note)


def split_sizes(workspace: Workspace, may_validate: bool = True) -> None:
    split, key, table = workspace.settings.split, workspace.key, workspace.table
    with _row():
        test = _share("Test rows (%)", split.test_size, key("test"), "Scored once, by the final model.")
        validation = split.validation_size
        if may_validate and workspace.settings.search.holds_out:
            validation = _share(
                "Validation rows (%)", validation, key("validation"), "They steer the search."
            )
    columns = {name: name for name in table.frame if name != workspace.settings.target} if table else {}
    note = "Rows of one batch or heat resemble each other, so they must not be on both sides of a split."
    group = _pick("Keep together by", columns, split.group, key("group"), note, "Nothing")
    workspace.change(split=replace(split, test_size=test, validation_size=validation, group=group))


def effort(workspace: Workspace) -> None:
    search, key = workspace.settings.search, workspace.key
    with _row():
        whales = st.number_input("Whales", 2, MOST_WHALES, search.whales, key=key("whales"))
        iterations = st.number_input(
            "Iterations", 1, MOST_ITERATIONS, search.iterations, key=key("iterations")
        )
        note = "The same seed repeats a run."
        seed = st.number_input("Seed", 0, 2**32 - 1, search.seed, key=key("seed"), help=note)
    workspace.change(search=replace(search, whales=whales, iterations=iterations, seed=seed))
    left, right = st.columns(2, width=MENU_WIDTH)
    with left:
        log_c = _bounds(
            workspace, "log C", search.log_c, classic.LOG_C, "A larger C fits harder. 3 means 1000."
        )
    with right:
        log_sigma = _bounds(
            workspace, "log σ", search.log_sigma, classic.LOG_SIGMA, "A larger σ is smoother."
        )
    workspace.change(search=replace(workspace.settings.search, log_c=log_c, log_sigma=log_sigma))


def method(workspace: Workspace) -> None:
    settings, key = workspace.settings, workspace.key
    search, names = settings.search, list(OPTIMIZER_NAMES)
    kernels = {name: kernel.label for name, kernel in KERNELS.items()}
    schemes = {name: words.capitalize() for name, words in FITNESS_NAMES.items()}
    with _row():
        note, index = "The Compare page races them on your data.", names.index(search.optimizer)
        optimizer = st.selectbox(
            "Optimiser", names, index, OPTIMIZER_NAMES.__getitem__, key("optimiser"), note
        )
        kernel = _pick("Kernel", kernels, search.kernel, key("kernel"), "The shape of each row's influence.")
        fitness = _pick("Validation", schemes, search.fitness, key("fitness"), "How each whale is scored.")
    with _row():
        note = "WOA drops the inputs that do not help."
        select = st.checkbox("Select inputs", search.select_features, key=key("select"), help=note)
        note = "Some whales start around the best parameters of your earlier runs on similar data."
        warm = st.checkbox("Warm start", settings.warm_start, key=key("warm"), help=note)
    search = replace(search, optimizer=optimizer, kernel=kernel, fitness=fitness, select_features=select)
    workspace.change(search=search, warm_start=warm)


def _row() -> DeltaGenerator:
    return st.container(horizontal=True, wrap=False, gap="medium", width=MENU_WIDTH)


def _pick(
    label: str, options: dict[Any, str], value: Any, key: str, note: str, nothing: str = AUTOMATIC
) -> Any:
    """One of `options`, or None."""
    names = {"": nothing, **options}
    index = list(names).index(value) if value in names else 0
    return st.selectbox(label, names, index, names.__getitem__, key=key, help=note) or None


def _share(label: str, share: float, key: str, note: str) -> float:
    percent = st.slider(label, 0, max(50, round(100 * share)), round(100 * share), key=key, help=note)
    return share if percent == round(100 * share) else percent / 100


def _bounds(
    workspace: Workspace, name: str, bounds: Bounds | None, usual: Bounds, note: str
) -> Bounds | None:
    is_auto = workspace.settings.search.preset == "auto"
    if is_auto and not st.checkbox(f"Set the bounds of {name}", bounds is not None, key=workspace.key(name)):
        return None
    with st.container(horizontal=True, wrap=False):
        low, high = (
            st.number_input(
                f"{name} {end}", value=value, step=0.5, format="%g", key=workspace.key(name + end), help=note
            )
            for end, value in zip(("from", "to"), bounds or usual, strict=True)
        )
    return None if bounds is None and (low, high) == usual and not is_auto else (low, high)

"""The settings of a run. Each function draws its widgets and writes their values to the workspace."""

from dataclasses import replace
from typing import Any

import streamlit as st

from pages.common.tune.runs import PACES, pace_of
from pages.common.workspace import Workspace
from woakelm.data.dataset import Dataset
from woakelm.models.kernels import KERNELS
from woakelm.optimizers.registry import OPTIMIZER_NAMES
from woakelm.tuning import classic
from woakelm.tuning.settings import MOST_ITERATIONS, MOST_WHALES, Bounds
from woakelm.workflows.result import FITNESS_NAMES

SPLITS = {"random": "Random", "time": "Time order"}
AUTOMATIC = "Automatic"


def choose(label: str, options: dict[Any, str], value: Any, key: str, note: str) -> Any:
    return st.segmented_control(
        label,
        options,
        default=value,
        format_func=options.__getitem__,
        required=True,
        key=key,
        help=note,
        width="stretch",
    )


def pick(
    label: str, options: dict[Any, str], value: Any, key: str, note: str, nothing: str = AUTOMATIC
) -> Any:
    """One of `options`, or None."""
    names = {"": nothing, **options}
    index = list(names).index(value) if value in names else 0
    return st.selectbox(label, names, index, names.__getitem__, key=key, help=note) or None


def preset(workspace: Workspace) -> None:
    search = workspace.settings.search
    note = "Auto chooses kernels and weighs the inputs: the more accurate. Classic is the textbook recipe."
    chosen = choose(
        "Preset", {"auto": "Auto", "classic": "Classic"}, search.preset, workspace.key("preset"), note
    )
    if chosen != search.preset:
        workspace.change(search=replace(search, preset=chosen))


def split_kind(workspace: Workspace, dataset: Dataset | None) -> None:
    split = workspace.settings.split
    shown = split.kind or (dataset.split if dataset else "random")
    note = "In time order the model is tested on the latest rows, as it will be in service."
    chosen = choose("Split", SPLITS, shown, workspace.key(f"split-{shown}"), note)
    if chosen != shown:
        workspace.change(split=replace(split, kind=chosen))
        st.rerun()


def pace(workspace: Workspace) -> None:
    note = "Slow the search down to show it to a room. The result is the same."
    options = {name: name for name in PACES}
    workspace.memory["pace"] = chosen = choose("Pace", options, pace_of(workspace), "pace", note)
    if job := workspace.job("tune"):
        job.pace = PACES[chosen]


def split_sizes(workspace: Workspace) -> None:
    split, key = workspace.settings.split, workspace.key
    test = _share("Test rows (%)", split.test_size, key("test"), "Scored once, by the final model.")
    validation = split.validation_size
    if workspace.settings.search.holds_out:
        validation = _share("Validation rows (%)", validation, key("validation"), "They steer the search.")
    table = workspace.table
    columns = [name for name in table.frame if name != workspace.settings.target] if table else []
    note = "Rows of one batch or heat resemble each other, so they must not be on both sides of a split."
    group = pick(
        "Keep together by", {name: name for name in columns}, split.group, key("group"), note, "Nothing"
    )
    workspace.change(split=replace(split, test_size=test, validation_size=validation, group=group))


def effort(workspace: Workspace) -> None:
    search, key = workspace.settings.search, workspace.key
    with st.container(horizontal=True, wrap=False):
        whales = st.number_input("Whales", 2, MOST_WHALES, search.whales, key=key("whales"))
        iterations = st.number_input(
            "Iterations", 1, MOST_ITERATIONS, search.iterations, key=key("iterations")
        )
    seed = st.number_input(
        "Seed", 0, 2**32 - 1, search.seed, key=key("seed"), help="The same seed repeats a run."
    )
    workspace.change(search=replace(search, whales=whales, iterations=iterations, seed=seed))
    log_c = _bounds(workspace, "log C", search.log_c, classic.LOG_C, "A larger C fits harder. 3 means 1000.")
    log_sigma = _bounds(workspace, "log σ", search.log_sigma, classic.LOG_SIGMA, "A larger σ is smoother.")
    workspace.change(search=replace(workspace.settings.search, log_c=log_c, log_sigma=log_sigma))


def method(workspace: Workspace) -> None:
    settings, key = workspace.settings, workspace.key
    search = settings.search
    names = list(OPTIMIZER_NAMES)
    note = "The Compare page races them on your data."
    optimizer = st.selectbox(
        "Optimiser", names, names.index(search.optimizer), OPTIMIZER_NAMES.__getitem__, key("optimiser"), note
    )
    kernels = {name: kernel.label for name, kernel in KERNELS.items()}
    kernel = pick("Kernel", kernels, search.kernel, key("kernel"), "The shape of each row's influence.")
    schemes = {name: words.capitalize() for name, words in FITNESS_NAMES.items()}
    fitness = pick("Validation", schemes, search.fitness, key("fitness"), "How each whale is scored.")
    search = replace(search, optimizer=optimizer, kernel=kernel, fitness=fitness)
    note = "WOA drops the inputs that do not help."
    select = st.checkbox("Select inputs", search.select_features, key=key("select"), help=note)
    note = "Some whales start around the best parameters of your earlier runs on similar data."
    warm = st.checkbox("Warm start", settings.warm_start, key=key("warm"), help=note)
    workspace.change(search=replace(search, select_features=select), warm_start=warm)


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

"""Each input's delay profile, with the means to overrule it."""

from functools import partial

import streamlit as st

from pages.common.charts import kept_chart
from pages.common.layout import folded
from pages.common.text import literal
from pages.common.tune.timing import change_timing
from pages.common.widgets import pick_one
from pages.common.workspace import Workspace
from woakelm.data.dataset import Dataset
from woakelm.data.timing.clock import duration
from woakelm.data.timing.lags import Lags
from woakelm.plots.timing import PROFILE_NOTE, delay_profile, delay_words

FIRST_CARDS, MOST_CARDS = 8, 12
FOUND = -1


def delay_cards(workspace: Workspace, dataset: Dataset, expanded: bool) -> None:
    if (lags := dataset.preparation.lags) and dataset.profiles:
        folded("Delays", partial(_cards, workspace, dataset, lags), expanded, ":material/schedule:")


def _cards(workspace: Workspace, dataset: Dataset, lags: Lags) -> None:
    names = list(dataset.profiles)
    st.caption(f"{PROFILE_NOTE} You can overrule it.")
    cards = st.container(gap="xsmall", key="delay-cards")
    if len(names) > MOST_CARDS:
        names = st.multiselect("Inputs shown", names, names[:FIRST_CARDS], max_selections=MOST_CARDS)
    for name in names:
        with cards.container(gap=None):
            _card(workspace, dataset, lags, name)


def _card(workspace: Workspace, dataset: Dataset, lags: Lags, name: str) -> None:
    place = list(dataset.profiles).index(name)
    profile, given = dataset.profiles[name], lags.settings.delays.get(name)
    found = f"Found: {delay_words(profile, lags.step)}" if profile.is_clear else "No clear delay"
    choices = {
        FOUND: "Find it" if given is not None else found if name in lags.delays else "Left out: no help"
    }
    delays = range(int(profile.delays[0]), int(profile.delays[-1]) + 1)
    words = [duration(delay, lags.step) for delay in delays]
    if len(set(words)) < len(words):
        words = [f"{each} ({delay:,} steps)" for each, delay in zip(words, delays, strict=True)]
    choices |= dict(zip(delays, words, strict=True))
    pick_one(literal(name), choices, FOUND if given is None else given, partial(_overrule, workspace, name))
    kept_chart(delay_profile, profile, lags.step, name in lags.delays, static=True, key=f"profile-{place}")


def _overrule(workspace: Workspace, name: str, delay: int) -> None:
    delays = workspace.settings.timing.delays | {name: delay}
    change_timing(workspace, delays={key: steps for key, steps in delays.items() if steps != FOUND})

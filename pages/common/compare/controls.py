"""The settings of a race, as a row of popovers."""

import streamlit as st

from woakelm.comparison.settings import MOST_EVALUATIONS, MOST_RUNS, RaceSettings
from woakelm.optimizers.registry import OPTIMIZER_NAMES
from woakelm.tuning.settings import MOST_WHALES


def race_settings(plan: RaceSettings) -> RaceSettings:
    """The widgets start from `plan`. All are drawn before a bad setting raises its error."""
    with st.popover("Entrants", icon=":material/groups:"):
        note = "The first is tested against each of the others."
        words = OPTIMIZER_NAMES.__getitem__
        names = st.multiselect(
            "Optimisers", OPTIMIZER_NAMES, plan.optimizers, words, "entrants", note, width=440, wrap=True
        )
    with st.popover("Effort", icon=":material/tune:"), st.container(width=300):
        note = "Each optimiser runs this often, with the same seeds. Fewer than 8 cannot prove a difference."
        runs = st.number_input("Runs", 1, MOST_RUNS, plan.runs, key="runs", help=note)
        note = "How many settings of C and σ each optimiser may try in one run."
        budget = st.number_input("Evaluations", 1, MOST_EVALUATIONS, plan.budget, 50, key="budget", help=note)
        note = "Whales, particles, dragonflies or children in one iteration."
        size = st.number_input("Population", 2, MOST_WHALES, plan.population, key="population", help=note)
        st.caption("The split, the bounds and the first seed are those of the Tune page.")
    return RaceSettings(tuple(names), runs, budget, size)

"""The least that a click can cost: widgets that change one word."""

import streamlit as st

st.sidebar.page_link("pages/other.py", label="Other")
choice = st.segmented_control("Choice", ["One", "Two"], default="One", required=True)
first, second = st.tabs(["First", "Second"], key="tab", on_change="rerun")
st.text(f"{choice}, {first.open}")

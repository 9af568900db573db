import streamlit as st

st.sidebar.page_link("app.py", label="Home")
st.write("Nothing")

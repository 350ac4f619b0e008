"""Whether many trees beat one on this table, and how bagging, boosting and stacking combine them."""

import streamlit as st

from pages.parts import view
from pages.parts.ensembles import bagging, boosting, columns, comparison, regions, stacking

VIEWS = {
    "Bagging": bagging.draw,
    "Boosting": boosting.draw,
    "Stacking": stacking.draw,
    "Decision regions": regions.draw,
    "Columns that matter": columns.draw,
}

contest = comparison.draw()
usual = "Decision regions" if len(contest.problem.schema.columns) == 2 else "Bagging"
tabs = st.tabs(list(VIEWS), **view.control("ensemble", view.read("ensemble", usual, list(VIEWS))))
for tab, draw in zip(tabs, VIEWS.values(), strict=True):
    if tab.open:
        with tab:
            draw(contest)

"""Which columns a model relies on."""

import streamlit as st

from core import wording
from core.charts.ensembles_comparison import MOST_COLUMNS, importance_chart
from core.ensembles.comparison import ENSEMBLES, GRADIENT, PRUNED_TREE
from core.ensembles.importance import importance_sentence, permutation_importance
from pages.parts import ui, view, workspace
from pages.parts.ensembles.contest import Contest
from pages.parts.text import escape


def draw(contest: Contest) -> None:
    test, regression = contest.problem.test, contest.problem.schema.is_regression
    if len(test) < 2:
        st.markdown("A column's worth shows only on rows that a model has not seen, and too few are held out.")
        st.button("Hold out 25% of the rows", on_click=workspace.choose_test_percent, args=(25,))
        return
    names = [name for name in (PRUNED_TREE, *ENSEMBLES) if name in contest.entrants]
    name = view.pick(
        st.segmented_control, "Model", "relying", names, GRADIENT, required=True, label_visibility="collapsed"
    )
    with st.container(gap=None):
        model = contest.model(name)
        importances = contest.derived(
            "importance",
            name,
            "Shuffling each column",
            lambda progress: permutation_importance(model, test, contest.seed, progress),
        )
    st.markdown(
        escape(importance_sentence(importances, regression)),
        help="Permutation importance: shuffle one column among the test rows, and see how much worse the model does.",
    )
    ui.chart(importance_chart(importances, regression), "The rise in test error when each column is shuffled")
    top = f"The top {MOST_COLUMNS} of {len(importances):,} columns. " if len(importances) > MOST_COLUMNS else ""
    st.caption(
        f"{top}Measured on {wording.count(importances['rows'][0], 'test row')}; the lines are 95% intervals. "
        "Columns that say the same thing cover for each other, so each can look unimportant."
    )

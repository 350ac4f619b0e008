"""The rest of the sidebar: the target, the features and the test rows."""

import streamlit as st

from core import wording
from core.data.problem import FEWEST_ROWS_TO_HOLD_OUT, usual_test_share
from core.data.roles import guess_target, guess_task
from core.data.schema import Task
from pages.parts import view
from pages.parts.cache import cached
from pages.parts.sources import SEEDS
from pages.parts.text import bold, escape
from pages.parts.workspace import Source, Workspace, choose_target, forget_tree_choices

_TASKS: dict[Task, str] = {"classification": "Classes", "regression": "Numbers"}


def _target(source: Source) -> tuple[str, Task]:
    frame = source.table.frame
    guess = source.example.target if source.example else cached("guess", source.key, lambda: guess_target(source.table))
    target = view.pick(
        st.selectbox,
        "Target",
        "target",
        list(frame.columns),
        guess,
        then=lambda: choose_target(view.read("target", guess)),
        help="The column to predict.",
    )
    if frame[target].dtype.kind not in "iuf":
        return target, "classification"
    task = view.pick(
        st.segmented_control,
        "Predict it as",
        "task",
        list(_TASKS),
        cached("task", (source.key, target), lambda: guess_task(frame[target])),
        then=forget_tree_choices,
        format_func=lambda task: f"{_TASKS[task]} (regression)" if task == "regression" else _TASKS[task],
        required=True,
        label_visibility="collapsed",
        width="stretch",
    )
    return target, task


def _features(source: Source, target: str) -> tuple[str, ...]:
    table, example = source.table, source.example
    columns = [name for name in table.frame.columns if name != target]
    usual = example.features if example and example.features and target == example.target else table.features
    wanted = view.read("features", list(usual))
    if wanted and not any(name in wanted for name in columns):
        wanted = list(usual)
    features = [name for name in columns if name in wanted]
    # In the order in which they were picked, or the list would close after each pick.
    picked = sorted(features, key=wanted.index)
    left_out = {name: why for name, why in table.left_out.items() if name != target and name not in features}
    with st.expander(f"Features: {len(features):,} of {len(columns):,}", key="features-fold"):
        view.bind(st.multiselect, "Features", "features", picked, columns, then=forget_tree_choices, wrap=True)
        for name, why in list(left_out.items())[:12]:
            st.caption(f"{bold(wording.clipped(name, 40))}: {escape(why)}")
    with st.container():
        if left_out:
            names = wording.listing([escape(wording.clipped(name, 24)) for name in left_out], most=4)
            st.caption(f"Left out: {names}. Features says why, and can add them back.")
    return tuple(features)


def _test_rows(source: Source) -> tuple[float, int, str | None]:
    frame = source.table.frame
    usual, percents = round(100 * usual_test_share(len(frame))), range(0, 55, 5)
    dates = [name for name, kind in frame.dtypes.items() if kind.kind == "M"]
    percent = view.read("test", usual, percents)
    with st.expander(f"Test rows: {percent}%" if percent else "Test rows: none", key="test-fold"):
        view.slider(
            "Test share",
            "test",
            percents,
            usual,
            then=forget_tree_choices,
            format="%d%%",
            help="Rows kept from every model, to measure it on rows that it has not seen. "
            f"Tables under {FEWEST_ROWS_TO_HOLD_OUT} rows start with none.",
        )
        latest_by = None
        if dates and view.toggle("Test on the latest rows", "latest", then=forget_tree_choices):
            latest_by = view.pick(st.selectbox, "By date", "latest_by", dates, dates[0], then=forget_tree_choices)
        seed = view.read("seed", 0, SEEDS)
        view.bind(
            st.number_input,
            "Seed",
            "seed",
            seed,
            SEEDS[0],
            SEEDS[-1],
            then=forget_tree_choices,
            help="The same seed gives the same test rows, generated rows and ensembles.",
        )
    return percent / 100, seed, latest_by


def choose_workspace(source: Source) -> Workspace:
    with st.container():
        target, task = _target(source)
    return Workspace(source, target, task, _features(source, target), *_test_rows(source))

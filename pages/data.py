"""The table as it was read, and what each column holds and tells."""

from typing import get_args

import pandas as pd
import streamlit as st

from core import wording
from core.charts.columns import distribution_chart
from core.data import summaries
from core.data.problem import Problem
from core.data.schema import kind_of
from core.data.table import Kind
from core.errors import InputError
from pages.parts import reading, sources, ui, view, workspace
from pages.parts.cache import cached, computed
from pages.parts.text import bold, escape

ROWS_SHOWN, CELLS_SHOWN, NOTES_IN_VIEW = 1_000, 100_000, 3
FEATURE, TARGET, LEFT_OUT = ROLES = ("Feature", "Target", "Left out")

space = workspace.current()
table, frame = space.table, space.table.frame
names = list(frame.columns)


def role_of(name: str) -> str:
    return TARGET if name == space.target else FEATURE if name in space.features else LEFT_OUT


def set_role(name: str, role: str) -> None:
    view.write("data_column", name)
    if role == TARGET:
        workspace.choose_target(name)
    else:
        workspace.choose_features([other for other in space.features if other != name] + [name] * (role == FEATURE))


def set_kind(name: str, kind: Kind) -> None:
    view.write("data_column", name)
    others = tuple(pair for pair in sources.read_options().kinds if pair[0] != name)
    found = st.session_state.setdefault("found_kinds", {})
    if others == sources.read_options().kinds:
        found[name] = kind_of(frame[name])
    # Going back to the kind that was found also brings back its mending.
    reading.change(kinds=others if kind == found.get(name) else (*others, (name, kind)))


def set_merging(name: str, merge: bool) -> None:
    view.write("data_column", name)
    others = tuple(other for other in sources.read_options().unmerged if other != name)
    reading.change(unmerged=others if merge else (*others, name))


def information(problem: Problem) -> summaries.Information:
    scored = [name for name in names if name != space.target and (name in space.features or name not in table.left_out)]
    key = (space.source.key, space.target, space.task, *scored, space.test_share, space.seed, space.latest_by)
    choices = frame, problem.train_rows, scored, space.target, space.task
    return computed(
        "information", key, "Scoring the columns", lambda progress: summaries.information(*choices, progress)
    )


def headline(told: summaries.Information | None) -> str:
    size = f"**{wording.count(len(frame), 'row')}** and **{wording.count(len(names), 'column')}**."
    if told is None:
        return size
    best, target = (bold(wording.clipped(name, 40)) for name in (told.gains.idxmax(), space.target))
    if told.shares.max() < 0.01:
        return f"{size} No column tells much about {target} on its own."
    measure = "variance" if space.task == "regression" else "entropy"
    share = wording.percent(told.shares.max(), 0)
    return f"{size} The best clue to {target} is {best}: one split removes {share} of the {measure}."


def notes() -> None:
    lines = [f"- {escape(note)}" for note in table.notes if note not in table.questions]
    in_view = lines if len(lines) <= NOTES_IN_VIEW + 1 else lines[:NOTES_IN_VIEW]
    if lines:
        st.caption("\n".join(in_view))
    if rest := lines[len(in_view) :]:
        with st.expander(f"{len(rest):,} more notes on what was mended", type="compact"):
            st.caption("\n".join(rest))


def overview(summary: pd.DataFrame, told: summaries.Information | None) -> None:
    regression = space.task == "regression"
    shown = pd.DataFrame(
        {
            "Column": names,
            "Kind": summary["kind"].str.capitalize(),
            "Role": [role_of(name) for name in names],
            "Information": (told.shares * 100 if regression else told.gains) if told else None,
            "Blanks": summary["blanks"],
            "Values": summary["contents"],
        },
        index=names,
    )
    meaning = "share of the target's variance" if regression else "entropy, in bits,"
    st.markdown(
        "**Columns**",
        help=f"Information is the {meaning} that a column's best single split removes on the training rows. "
        "Click a row to look at its column.",
    )

    def clicked() -> None:
        for row, _ in st.session_state["columns"].selection.cells:
            view.write("data_column", names[row])

    top = shown["Information"].max() if told else 0
    st.dataframe(
        shown,
        hide_index=True,
        height=min(36 + 30 * len(names), 400),
        row_height=30,
        placeholder="",
        key="columns",
        on_select=clicked,
        selection_mode="single-cell",
        column_config={
            "Column": st.column_config.TextColumn(width=min(max(30 + 6 * max(map(wording.width, names)), 80), 260)),
            "Blanks": st.column_config.NumberColumn(format="localized"),
            "Information": st.column_config.ProgressColumn(
                format="%.1f%%" if regression else "%.3f",
                min_value=0,
                max_value=float(top) if top > 0 else 1,
                width=120,
            ),
            "Values": st.column_config.TextColumn(width=150),
        },
    )


def one_column(summary: pd.DataFrame, first: str, problem: Problem | None) -> None:
    name = view.pick(st.selectbox, "Column", "data_column", names, first, label_visibility="collapsed")
    kind, role = summary["kind"][name], role_of(name)
    left, right = st.columns(2)
    left.selectbox(
        "Kind",
        get_args(Kind),
        format_func=str.capitalize,
        help="Numbers and dates split at a threshold. Categories split into groups of values.",
        **reading.showing("column-kind", kind, lambda chosen: set_kind(name, chosen)),
    )
    only_feature = space.features == (name,)
    right.selectbox(
        "Role",
        ROLES[:2] if only_feature else ROLES,
        disabled=role == TARGET,
        help="Trees split on the features to predict the target. To free the target, make another column the target.",
        **reading.showing("column-role", role, lambda chosen: set_role(name, chosen)),
    )
    schema = problem.schema if problem else None
    labels, classes = (frame[space.target], schema.classes) if schema else (None, ())
    spread = cached(
        "distribution",
        (space.source.key, name, space.target, space.task, schema and classes),
        lambda: summaries.distribution(frame[name], labels, space.task, classes),
        keep=8,
    )
    ui.chart(distribution_chart(spread, schema), "The chosen column's rows, by value and by the target")
    if role == LEFT_OUT and name in table.left_out:
        st.caption(f"Left out by default: {table.left_out[name]}.")
    spellings(name)


def spellings(name: str) -> None:
    apart = name in sources.read_options().unmerged
    with st.container(horizontal=True, vertical_alignment="center"):
        if not space.source.example and (apart or name in table.merged):
            st.toggle("Merge spellings", **reading.showing("merge", not apart, lambda merge: set_merging(name, merge)))
        if len(changes := summaries.changed_spellings(table, name)):
            with st.popover(wording.count(len(changes), "changed spelling"), type="tertiary"):
                st.dataframe(changes, hide_index=True, width=420)


def columns(told: summaries.Information | None, problem: Problem | None) -> None:
    summary = cached("summary", space.source.key, lambda: summaries.summarise(frame), keep=1)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        overview(summary, told)
    with right.container(border=True, gap="xsmall"):
        one_column(summary, told.gains.idxmax() if told else space.target, problem)


def rows() -> None:
    count = min(len(frame), ROWS_SHOWN, CELLS_SHOWN // len(names))
    with st.container(horizontal=True, vertical_alignment="center"):
        part = f"the first {count:,} of {len(frame):,} rows" if count < len(frame) else "all rows"
        st.markdown(f"**The table as it was read** · {part}", width="stretch")
        ui.csv_download("Download all as CSV", lambda: frame, "table.csv", type="tertiary")
    st.dataframe(summaries.first_rows(frame, count), placeholder="", row_height=30)


problem, told, obstacle = None, None, None
try:
    problem = space.problem()
    told = information(problem)
except InputError as refusal:
    # This page is where such a table gets mended, so it must still show.
    obstacle = escape(refusal)

top, control = st.columns([5, 1], vertical_alignment="center")
with top:
    ui.finding(headline(told))
if not space.source.example:
    with control.popover("File settings", icon=":material/tune:", width="stretch"), st.container(width=400):
        reading.settings(table)
with st.container(gap="xsmall"):
    reading.refusal()
    reading.questions(table)
    if obstacle:
        st.warning(obstacle, icon=":material/warning:")
    st.caption(escape(space.source.example.credit if space.source.example else reading.description(table.read_as)))
    notes()
    if problem:
        workspace.model_notices()
columns(told, problem)
rows()

"""The table in view and what the sidebar says about it: where every page starts."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

import streamlit as st

from core import wording
from core.data.examples import Example
from core.data.problem import Problem, pose_problem
from core.data.profile import giveaway_columns
from core.data.schema import Task
from core.data.table import Table
from pages.parts import view
from pages.parts.cache import cached
from pages.parts.text import bold, escape


@dataclass(frozen=True)
class Source:
    """An upload or an example, as it was read."""

    name: str
    """A key of `EXAMPLES`, or `view.UPLOAD`."""
    title: str
    key: Hashable
    """Changes whenever `table` does."""
    table: Table
    example: Example | None
    knobs: Mapping[str, int]


@dataclass(frozen=True)
class Workspace:
    source: Source
    target: str
    task: Task
    features: tuple[str, ...]
    test_share: float
    seed: int
    latest_by: str | None

    @property
    def table(self) -> Table:
        return self.source.table

    @property
    def key(self) -> Hashable:
        """Changes whenever `problem()` does."""
        return self.source.key, self.target, self.task, self.features, self.test_share, self.seed, self.latest_by

    @property
    def irreducible_error(self) -> float | None:
        """Known for a generator, while its own target and columns are in use."""
        example = self.source.example
        if not example or not example.irreducible_error or self.target != example.target or self.task == "regression":
            return None
        return example.irreducible_error(self.source.knobs)

    def problem(self) -> Problem:
        def pose() -> Problem:
            with st.spinner("Encoding the table…"):
                choices = self.target, self.features, self.task, self.test_share, self.seed, self.latest_by
                return pose_problem(self.table.frame, *choices)

        return cached("problem", self.key, pose, keep=1)


def current() -> Workspace:
    return st.session_state["workspace"]


def forget_node_choices() -> None:
    """Steering, pruning and the player's place belong to one tree's nodes."""
    view.forget("steer", "prune", "step", "node", "column", "cut")


def forget_tree_choices() -> None:
    """For a change of the rows or columns, to which no earlier choice in the tree applies."""
    if view.read("steer", []):
        st.toast("The rows or columns changed, so the tree is no longer steered.", icon=":material/info:")
    forget_node_choices()
    view.forget("x", "y")
    st.session_state.pop(view.UNDOS, None)


def choose_features(features: list[str]) -> None:
    """For a callback."""
    view.write("features", features)
    forget_tree_choices()


def choose_target(target: str) -> None:
    """For a callback. The last target becomes a feature, and the task goes back to its default."""
    last = current()
    if view.read("features", []) and last.target in last.table.features:
        view.write("features", [*last.features, last.target])
    view.write("target", target)
    view.forget("task")
    forget_tree_choices()


def choose_test_percent(percent: int) -> None:
    """For a callback."""
    view.write("test", percent)
    forget_tree_choices()


def model_notices() -> None:
    """What a reader of any model's result must know: rows left out, and columns that give the target away."""
    space = current()
    for note in space.problem().notes:
        st.caption(escape(note))
    giveaways = cached(
        "giveaways",
        (space.source.key, space.target, space.task, space.features),
        lambda: giveaway_columns(space.table.frame, space.target, list(space.features), space.task),
    )
    rest = [name for name in space.features if name not in giveaways]
    if giveaways:
        with st.container(horizontal=True, vertical_alignment="center", key="giveaway"):
            names = wording.listing([bold(wording.clipped(name, 40)) for name in giveaways], most=3)
            st.markdown(
                f":material/warning: {names} alone can give {bold(wording.clipped(space.target, 40))} away. "
                "If that is only known afterwards, these results are too good.",
                width="stretch",
            )
            label = "Leave it out" if len(giveaways) == 1 else "Leave them out"
            st.button(label, on_click=choose_features, args=(rest,), disabled=not rest)

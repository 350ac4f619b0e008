"""What is scored, and by which detector."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import streamlit as st

from core import wording
from core.anomalies import example
from core.anomalies.features import Features, prepare
from core.anomalies.scores import METHODS, NEIGHBOUR_METHODS, NEIGHBOURS, Reference, score_rows
from core.anomalies.study import Study
from core.anomalies.truth import Marks
from core.data.roles import is_called_a_target
from core.errors import InputError
from core.workers import Progress
from pages.parts import view
from pages.parts.cache import cached, computed
from pages.parts.text import bold
from pages.parts.workspace import Workspace

OWN_EXAMPLE = "planted"
_REFERENCES = {"median": "The median", "mean": "The mean", "class": "Nearest class centre", "point": "A point I click"}
_DETECTORS_HELP = """How a row's score is found. Higher is odder.

- **Distance**: how far the row lies from a centre.
- **Mahalanobis distance**: the same from the mean, allowing for columns that move together.
- **k-th neighbour**: how far the row must reach to find k others.
- **Local outlier factor**: how much emptier it is around the row than around its neighbours.
- **Isolation forest**: how few random cuts set the row apart."""


@dataclass(frozen=True)
class Choices:
    space: Workspace
    columns: tuple[str, ...]
    scale: bool
    method: str
    reference: str
    k: int
    truth: tuple[str, str] | None
    """A column, and the value in it that marks the known anomalies."""

    @property
    def point(self) -> tuple[float, ...] | None:
        """The point last clicked, while scores are distances to it."""
        point: list[float] = view.read("point", [])
        fits = len(point) == len(self.columns) and all(type(value) is float for value in point)
        return tuple(point) if fits and self.is_choosing_point else None

    @property
    def is_choosing_point(self) -> bool:
        return self.method == "distance" and self.reference == "point"

    @property
    def title(self) -> str:
        if self.method != "distance":
            return METHODS[self.method].replace("k-th neighbour", f"Distance to neighbour {self.k}")
        return "Distance to " + {"class": "the nearest class centre", "point": "your point"}.get(
            self.reference, f"the {self.reference}"
        )

    @property
    def scores_key(self) -> Hashable:
        """Changes whenever the scores do."""
        space = self.space
        centre = (self.reference, self.point, space.target if self.reference == "class" else None)
        setting = centre if self.method == "distance" else self.k if self.method in NEIGHBOUR_METHODS else None
        return space.source.key, self.columns, self.scale, self.method, setting, space.seed

    def by(self, method: str) -> "Choices":
        return replace(self, method=method)

    def features(self) -> Features:
        frame = self.space.table.frame
        return computed(
            "anomaly features",
            (self.space.source.key, self.columns, self.scale),
            "Preparing the columns",
            lambda progress: prepare(frame[list(self.columns)], scale=self.scale, progress=progress),
            keep=1,
        )

    def study(self) -> Study:
        features, space = self.features(), self.space
        reference: Reference = self.point or self.reference.replace("point", "median")
        settings = {"classes": space.table.frame[space.target], "k": self.k, "seed": space.seed}

        def score(progress: Progress) -> Study:
            scoring = score_rows(features, self.method, reference=reference, progress=progress, **settings)
            return Study(scoring)

        keep = len(METHODS) + 1
        unjudged = computed("anomaly scores", self.scores_key, f"Scoring: {METHODS[self.method]}", score, keep=keep)
        if not self.truth:
            return unjudged
        column, mark = self.truth
        return cached(
            "anomaly judged",
            (self.scores_key, self.truth),
            lambda: Study(unjudged.scoring, _marks(space, column).rows_with(mark)),
            keep=keep,
        )


def _forget_another_scores_cut(choices: Choices) -> None:
    """A cut typed for one kind of score means nothing for another."""
    kind = choices.columns, choices.scale, choices.title
    kinds = st.session_state.setdefault("kinds of score", {})
    if kinds.get(choices.space.source.name, kind) != kind:
        view.forget("own")
    kinds[choices.space.source.name] = kind


def choose_point(values: np.ndarray) -> None:
    view.write("point", values.tolist())


def _marks(space: Workspace, column: str) -> Marks:
    return cached("anomaly marks", (space.source.key, column), lambda: Marks(space.table.frame[column]))


def _truth(space: Workspace) -> tuple[str, str] | None:
    is_planted = space.source.name == OWN_EXAMPLE and len(_marks(space, example.PLANTED).names) > 1
    column = view.pick(
        st.selectbox,
        "Column that marks known anomalies",
        "truth",
        ["", *space.table.frame.columns],
        example.PLANTED if is_planted else "",
        then=lambda: view.forget("mark"),
        format_func=lambda name: name or "(none)",
        help="If you know which rows are anomalies, thresholds are judged against them. This column is never scored.",
    )
    if not column:
        return None
    marks = _marks(space, column).names
    if not marks:
        raise InputError(f"“{column}” is blank in every row, so it marks nothing. Choose another column under More.")
    return column, view.pick(st.selectbox, "Value that marks them", "mark", marks, marks[0])


def _detector(space: Workspace, has_classes: bool) -> tuple[str, str, int]:
    style: dict[str, Any] = {"width": 172}
    method = view.pick(
        st.selectbox,
        "Detector",
        "detector",
        list(METHODS),
        "distance",
        format_func=METHODS.get,
        help=_DETECTORS_HELP,
        **style,
    )
    references = [name for name in _REFERENCES if has_classes or name != "class"]
    usual = "class" if has_classes and space.source.name == OWN_EXAMPLE else "median"
    reference, k = view.read("reference", usual, references), view.read("k", NEIGHBOURS, range(1, 101))
    if method == "distance":
        explained = "A class centre is the median of the rows in one class of the sidebar's target."
        view.pick(
            st.selectbox, "From", "reference", references, usual, format_func=_REFERENCES.get, help=explained, **style
        )
    elif method in NEIGHBOUR_METHODS:
        view.bind(st.number_input, "Neighbours (k)", "k", k, 1, 100, width=172)
    return method, reference, k


def choose(space: Workspace) -> Choices:
    """Draw the controls, in a horizontal container."""
    first = st.container(horizontal=True, width="content", gap="xsmall")
    more = st.popover("More", icon=":material/tune:")
    has_classes = space.task == "classification" and view.read("truth", "") != space.target
    with first:
        method, reference, k = _detector(space, has_classes)
    with more:
        truth = _truth(space)
        columns = set(space.features)
        is_used = (truth and truth[0] == space.target) or (method == "distance" and reference == "class")
        if not is_used and space.target in space.table.features:
            label = f"Score the target, {bold(wording.clipped(space.target, 30))}, like any other column"
            is_answer = space.task == "classification" and is_called_a_target(space.target)
            if view.toggle(label, "score_target", not is_answer):
                columns.add(space.target)
        scale = view.toggle(
            "Scale the columns",
            "scale",
            True,
            help="Measures each column in its own spreads from its median, so that units don't decide.",
        )
    scored = tuple(name for name in space.table.frame.columns if name in columns and not (truth and name == truth[0]))
    if not scored:
        raise InputError("There is no column to score. Choose at least one feature in the sidebar.")
    choices = Choices(space, scored, scale, method, reference, k, truth)
    _forget_another_scores_cut(choices)
    return choices

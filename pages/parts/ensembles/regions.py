"""Each model's decision regions, side by side."""

from functools import partial

import numpy as np
import streamlit as st

from core import wording
from core.charts.ensembles_plane import regions_chart, regions_key
from core.ensembles.comparison import ADABOOST, ENSEMBLES, GRADIENT, PRUNED_TREE, STACKING
from core.ensembles.regions import Plane
from pages.parts import ui
from pages.parts.cache import cached
from pages.parts.ensembles import pieces
from pages.parts.ensembles.contest import Contest

_PANELS_A_ROW = 3


def draw(contest: Contest) -> None:
    train = contest.problem.train
    if len(train.values) != 2:
        st.markdown(
            f"A map of a model's answers needs exactly two features, and this table uses {len(train.values):,}. "
            "Leave two under **Features** in the sidebar, or try a table made for it."
        )
        ui.offer_example("moons", "Try the moons")
        return
    plane = cached("ensembles-plane", contest.key, lambda: Plane.of(train), keep=1)
    with st.container(gap=None):
        answers = {
            name: contest.derived("regions", name, "Mapping the answers", partial(plane.answers, contest.model(name)))
            for name in (PRUNED_TREE, *ENSEMBLES)
            if name in contest.entrants
        }
    _panels(plane, answers)
    shown = "the" if len(plane.points) == len(train) else f"a random {len(plane.points):,} of the"
    st.caption(f"The shading is each model's answer at that point. The marks are {shown} {len(train):,} training rows.")


@ui.fragment("regions")
def _panels(plane: Plane, answers: dict[str, np.ndarray]) -> None:
    size = max(map(len, answers.values()))
    number = pieces.member_slider("Trees or rounds so far", "mapped_members", size, size)
    ui.chart(regions_key(plane), "The colour of each answer")
    maps = st.container(key="maps")
    places = [place for _ in range(2) for place in maps.columns(_PANELS_A_ROW, gap="medium")]
    for place, (name, stages) in zip(places, answers.items(), strict=False):
        members = min(number, len(stages))
        so_far = (
            ""
            if name in (PRUNED_TREE, STACKING)
            else f" · {wording.count(members, 'round' if name in (ADABOOST, GRADIENT) else 'tree')}"
        )
        with place:
            st.markdown(f"**{name}**{so_far}")
            ui.chart(regions_chart(plane, stages[members - 1]), f"{name}: the answer at every point")

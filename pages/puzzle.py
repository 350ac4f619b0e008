"""The beetle puzzle, one separator at a time."""

import hashlib

import pandas as pd
import streamlit as st

from core import wording
from core.charts.puzzle import MOST_PUPAE_DRAWN, candidates_chart
from core.puzzle import read_pupae, solve
from core.puzzle_steps import Steps, best_first, example_puzzles, pupa_name
from core.workers import Progress
from pages.parts import player, ui, view
from pages.parts.cache import cached, computed
from pages.parts.text import bold, escape

MOST_PUPAE_LISTED = 2_000
LONGEST_LINKED = 1_000
HEIGHT = 620
HEADINGS = {
    "pupa": "Pupa",
    "horn": "Horn",
    "species": "Species",
    "weighted": "Weighted entropy",
    "outcome": "Outcome",
    "smaller": "Smaller horns",
    "smaller_entropy": "Their entropy",
    "others": "Others",
    "others_entropy": "Others’ entropy",
}
RULES = """
1. A group with several species is divided by a **separator** pupa: strictly smaller horns go one way, and all others
   go the other way.
2. The separator is the pupa with the lowest **weighted entropy**: each side's entropy, times its share of the group.
   On a tie, it is the one with the smaller index.
3. A pupa that separates nothing is never chosen, and a group whose horns are all equal stays whole.
4. The group with smaller horns is finished before the other is begun.

The answer is the index of the **last** separator, or -1 if there was none.
"""
examples = example_puzzles()
first_example = next(iter(examples))


def load_example() -> None:
    if title := st.session_state["puzzle-example"]:
        st.session_state["puzzle"] = examples[title]


def keep_text() -> None:
    st.session_state["puzzle"] = st.session_state["puzzle-text"]


def linked_text() -> str:
    return view.read("pupae", examples[view.read("puzzle", first_example, list(examples))])


def link_to(text: str, title: str | None) -> None:
    """Not by `view.write`, which would also pin the sidebar's table for the other pages."""
    typed = text if title is None and len(text) <= LONGEST_LINKED else None
    view.restore({"puzzle": None if title == first_example else title, "pupae": typed})


def solved(progress: Progress) -> Steps | None:
    pupae = read_pupae(text)
    return Steps(solve(pupae, progress)) if pupae else None


def node_in_focus(steps: Steps) -> int:
    place = player.place_of("puzzle")
    return place.node(steps.tree) if place else 0


def candidates_of(steps: Steps, node: int) -> pd.DataFrame:
    return cached("candidates", (key, node), lambda: steps.candidates(node))


@ui.fragment("puzzle-chart")
def draw_candidates(steps: Steps) -> None:
    if (node := node_in_focus(steps)) not in steps.separators:
        st.markdown(escape(steps.captions[node]))
        return
    candidates = candidates_of(steps, node)
    drawn = "Each pupa" if len(candidates) <= MOST_PUPAE_DRAWN else f"Some of {len(candidates):,}"
    st.markdown(
        f"**Why {pupa_name(steps.separators[node])}?** {drawn} as the separator",
        help="Entropy is 0 bits for one species, and 1 bit for an even mix of two. Weighted entropy is each side’s "
        "entropy, times its share of the group. The lowest wins. A faint pupa separates nothing.",
    )
    ui.chart(candidates_chart(candidates, steps.solution.tree.schema), "Each pupa’s weighted entropy as the separator")


@ui.fragment("puzzle-table")
def list_candidates(steps: Steps) -> None:
    if (node := node_in_focus(steps)) not in steps.separators:
        return
    ranked = best_first(candidates_of(steps, node))[list(HEADINGS)].rename(columns=HEADINGS)
    st.markdown(f"**The {len(ranked):,} candidates at this step,** best first")
    bits = {name: st.column_config.NumberColumn(format="%.4f") for name in ranked if "entropy" in name}
    st.dataframe(ranked[:MOST_PUPAE_LISTED], hide_index=True, column_config=bits)
    if len(ranked) > MOST_PUPAE_LISTED:
        ui.csv_download(f"These are the best {MOST_PUPAE_LISTED:,}. Download all", lambda: ranked, "candidates.csv")


# The text is kept apart from its box, which Streamlit forgets on another page, and from the settings, which go with
# the table.
text = st.session_state["puzzle-text"] = st.session_state.setdefault("puzzle", linked_text())
title = st.session_state["puzzle-example"] = next((title for title in examples if examples[title] == text), None)
link_to(text, title)

headline, choice, rules = st.columns([4.6, 1.8, 1], vertical_alignment="center")
choice.selectbox(
    "Example",
    list(examples),
    index=None,
    placeholder="Load an example",
    key="puzzle-example",
    on_change=load_example,
    label_visibility="collapsed",
)
rules.popover("Rules", icon=":material/menu_book:", width="stretch").markdown(RULES)
entry, stage, side = st.columns([1, 4.3, 2.7])
entry.text_area(
    "Pupae",
    key="puzzle-text",
    on_change=keep_text,
    height=HEIGHT,
    help="The number of pupae, then a line for each: `index hornSize speciesID`. Ctrl+Enter solves it. "
    f"The page’s link holds up to {LONGEST_LINKED:,} characters of it, unless a table of your own is open.",
)

key = hashlib.sha256(text.encode(errors="replace")).hexdigest()
steps = None
with stage, ui.refusals():
    steps = computed("puzzle", key, "Dividing the pupae", solved, keep=1)
    with headline:
        if steps and steps.separators:
            *_, last = steps.separators.values()
            cuts = wording.count(len(steps.separators), "separator")
            pupae = wording.count(len(steps.solution.pupae), "pupa", "pupae")
            ui.finding(f"Dividing {pupae} by horn size takes {cuts}, and the last is {bold(pupa_name(last))}.")
        else:
            ui.finding("No group can be divided, so there is no separator: the answer is **-1**.")
    if steps:
        player.tree_player(
            "puzzle",
            steps.tree,
            key,
            height=f"{HEIGHT}px",
            questions=steps.questions,
            captions=steps.captions,
            on_move=lambda place: st.rerun(["puzzle-chart", "puzzle-table"]),
        )
        if steps.shows_ranks:
            headline.caption("These horns are too long to print, so the branches give their rank, from 1 up.")
if steps:
    with side:
        draw_candidates(steps)
    list_candidates(steps)

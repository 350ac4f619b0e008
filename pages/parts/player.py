"""The tree player as a Streamlit component. The browser owns the step; Python hears of it, and can cue another."""

import json
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import streamlit as st

from core.player.data import MOST_NODES, SCRIPT, STYLE, player_data
from core.tree.tree import Tree
from pages.parts.cache import cached

_SCRIPT = SCRIPT + Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Place:
    tree_key: Hashable
    step: int
    """How many splits have been made."""
    chosen: int | None
    """A node that the user clicked."""
    cue: int
    """Counts Python's own moves, so that a report from before one of them is ignored."""
    playing: bool = False

    def node(self, tree: Tree) -> int:
        """The node in focus: the chosen one, or else the one that has just split."""
        if self.chosen is not None:
            return self.chosen
        return int(tree.split_order[self.step - 1]) if self.step else 0


def place_of(name: str) -> Place | None:
    return st.session_state.get(f"place-{name}")


def cue_player(name: str, tree_key: Hashable, step: int, chosen: int | None = None) -> Place:
    """Move a player when it is next drawn."""
    last = place_of(name)
    st.session_state[f"place-{name}"] = place = Place(tree_key, step, chosen, last.cue + 1 if last else 0)
    return place


def tree_player(
    name: str,
    tree: Tree,
    tree_key: Hashable,
    *,
    height: str = "480px",
    opening_step: int = 1,
    lit: int | None = None,
    questions: Mapping[int, str] | None = None,
    captions: Mapping[int, str] | None = None,
    on_move: Callable[[Place], None] | None = None,
) -> Place:
    """Draw a player, and return where it is.

    `lit` shows the whole tree with the way to that node lit. `on_move` is a callback, so it may rerun just the
    fragment that follows the player: `st.rerun("its key")`.
    """
    splits, place = len(tree.split_order), place_of(name)
    if place is None or place.tree_key != (tree_key if lit is None else (tree_key, lit)):
        if lit is None:
            place = cue_player(name, tree_key, min(opening_step, splits))
        else:
            place = cue_player(name, (tree_key, lit), splits, lit)

    def moved() -> None:
        report, last = st.session_state[f"player-{name}"].get("place"), place_of(name)
        if report and last and report["cue"] == last.cue:
            now = replace(last, step=report["step"], chosen=report["node"], playing=report["playing"])
            st.session_state[f"place-{name}"] = now
            if on_move:
                on_move(now)

    content_key = (tree_key, lit if len(tree.nodes) > MOST_NODES else None)
    content = cached(
        f"player-{name}",
        content_key,
        lambda: json.dumps(player_data(tree, wanted=lit or 0, questions=questions, captions=captions)),
    )
    st.components.v2.component("tree_player", js=_SCRIPT, css=STYLE)(
        key=f"player-{name}",
        data={
            "tree": str(hash(content_key)),
            "content": content,
            "height": height,
            "cue": place.cue,
            "step": place.step,
            "node": place.chosen,
            "lightPath": lit is not None,
        },
        on_place_change=moved,
    )
    return place

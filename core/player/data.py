"""Everything that the player shows, as plain data. The player adds no number and no word of its own."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from core import palette, wording
from core.tree.narration import impurity_text, node_sentence
from core.tree.nodes import LEAF
from core.tree.routing import sum_upward
from core.tree.rules import answer_text, branch_conditions
from core.tree.tree import Tree

MOST_NODES = 24_000
"""Of a larger tree, the nodes with the most rows are sent."""

_FOLDER = Path(__file__).parent
STYLE = (_FOLDER / "player.css").read_text(encoding="utf-8")
SCRIPT = "\n".join(
    (_FOLDER / f"{part}.js").read_text(encoding="utf-8") for part in ("layout", "scene", "camera", "picture", "player")
)

_MOST_STRIPES = 6
"""With more classes, a node shows its largest ones, and the legend names those of the node in focus."""
_WORDS = {
    "play": "Play",
    "pause": "Pause",
    "previous": "Previous split",
    "next": "Next split",
    "scrub": "Split",
    "speed": "Speed",
    "zoomIn": "Zoom in",
    "zoomOut": "Zoom out",
    "fit": "Fit the tree",
    "svg": "Save as SVG",
    "png": "Save as PNG",
    "fold": "Fold or unfold this subtree",
    "above": "Show the levels above",
    "tree": "The tree. Left and right arrows step, up and down choose a node, F folds it, and space plays.",
    "file": "tree",
}
_SPEEDS = [{"label": f"{speed:g}×", "milliseconds": 1300 / speed} for speed in (0.5, 1, 2, 5, 20)]


def _fitted(text: str, width: int, shorten: Callable[[str, int], str] = wording.clipped) -> str:
    length = min(len(text), width)
    while wording.width(shorten(text, length)) > width:
        length -= 1
    return shorten(text, length)


def _two_lines(text: str, width: int = 15) -> list[str]:
    if wording.width(text) <= width:
        return [text]
    space = text.rfind(" ", 0, width + 1)
    return [_fitted(text[:space], width), _fitted(text[space + 1 :], width)] if space > 2 else [_fitted(text, width)]


def _sent_nodes(tree: Tree, wanted: int) -> np.ndarray:
    """Mark whole families, those with the most rows first, and always the way to `wanted`."""
    nodes = tree.nodes
    splits = np.flatnonzero(nodes["kind"] != LEAF)
    splits = splits[np.argsort(-nodes["rows"][splits], kind="stable")]
    opened = np.zeros(len(nodes), bool)
    opened[splits[np.cumsum(nodes["children"][splits]) < MOST_NODES]] = True
    opened[tree.lineage(wanted)[:-1]] = True
    return np.concatenate([[True], opened[nodes["parent"][1:]]])


def _faces(tree: Tree, sent: np.ndarray) -> list[dict[str, Any]]:
    """Each node's answer, and its mix as stripes of [colour, share]."""
    answers = [answer_text(tree, node) for node in sent]
    if tree.schema.is_regression:
        colours = palette.ramp_colours((tree.answers[sent] - tree.answers.min()) / (np.ptp(tree.answers) or 1.0))
        return [{"answer": text, "mix": [[colour, 1]]} for text, colour in zip(answers, colours, strict=True)]
    colours, faces = palette.class_colours(len(tree.schema.classes)), []
    labels = [wording.clipped(wording.label(label), 40) for label in tree.schema.classes]
    for node, text, shares, counts in zip(sent, answers, tree.shares[sent].tolist(), tree.counts[sent], strict=True):
        present = [code for code, share in enumerate(shares) if share]
        shown = sorted(sorted(present, key=lambda code: -shares[code])[:_MOST_STRIPES])
        mix = [[colours[code], round(shares[code], 4)] for code in shown]
        if len(shown) < len(present):
            mix.append([palette.MUTED, 1 - sum(shares[code] for code in shown)])
        share = wording.percent(shares[tree.answers[node]], 0)
        share = f"({share})" if text[-1:].isdigit() else share
        tally = " · ".join(f"{labels[code]}: {wording.rounded(counts[code])}" for code in shown)
        faces.append({"answer": _fitted(text, 12 - len(share) // 2), "share": share, "mix": mix, "tally": tally})
    return faces


def _legend(tree: Tree) -> list[list[str]]:
    if tree.schema.is_regression:
        ends = [
            wording.rounded(tree.answers.min()),
            *[""] * (len(palette.RAMP) - 2),
            wording.rounded(tree.answers.max()),
        ]
        return [list(entry) for entry in zip(palette.RAMP, ends, strict=True)]
    classes = tree.schema.classes
    entries = [
        [colour, _fitted(wording.label(label), 20)]
        for colour, label in zip(palette.class_colours(len(classes)), classes, strict=True)
    ]
    return entries + [[palette.MUTED, "others"]] * (len(classes) > _MOST_STRIPES)


def player_data(
    tree: Tree,
    *,
    wanted: int = 0,
    questions: Mapping[int, str] | None = None,
    captions: Mapping[int, str] | None = None,
) -> dict[str, Any]:
    """`questions` and `captions` replace, for some nodes, the column's name and the sentence under the tree."""
    nodes, order = tree.nodes, tree.split_order
    is_sent = _sent_nodes(tree, wanted)
    sent = np.flatnonzero(is_sent)
    step_of = np.zeros(len(nodes), int)
    step_of[order] = np.arange(1, len(order) + 1)
    splits_below = (step_of > 0).astype(float)[:, None]
    sum_upward(np.ascontiguousarray(nodes["parent"]), splits_below)

    entries = dict(zip(sent.tolist(), _faces(tree, sent), strict=True))
    for node, entry in entries.items():
        record = nodes[node]
        entry |= {
            "id": node,
            "parent": int(record["parent"]),
            "step": int(step_of[node]),
            "flow": round(float(record["weight"] / nodes[0]["weight"]), 5),
            "rows": wording.count(record["rows"], "row"),
            "impurity": impurity_text(tree.settings, record["impurity"]),
            "caption": (captions or {}).get(node) or node_sentence(tree, node),
        }
        if record["forced"]:
            entry["marked"] = "✎"
        if step_of[node]:
            conditions = branch_conditions(tree, node)
            entry["question"] = _fitted((questions or {}).get(node, conditions[0].column.name), 22, wording.elided)
            entry["folded"] = f"+{splits_below[node, 0]:,.0f}"
            for child, condition in zip(tree.children(node), conditions, strict=True):
                if child in entries:
                    entries[child] |= {"branch": _two_lines(condition.branch_text()), "rule": condition.text(30)}

    shown_for = np.arange(len(nodes))
    while not is_sent[shown_for].all():
        shown_for = np.where(is_sent[shown_for], shown_for, shown_for[nodes["parent"][shown_for]])
    return {
        "nodes": list(entries.values()),
        "steps": shown_for[order].tolist(),
        "status": f"Split {{}} of {len(order)}" if len(order) else "No split",
        "waiting": "This node has not split yet, so all of its rows get the same answer.",
        "legendTitle": _fitted(tree.schema.target, 24),
        "legend": _legend(tree),
        "legendFollows": len(tree.schema.classes) > _MOST_STRIPES,
        "words": _WORDS,
        "speeds": _SPEEDS,
    }

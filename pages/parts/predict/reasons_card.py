"""A row's reasons as a card: each turn, the training rows that took it too, and the counts where it ends."""

from html import escape
from pathlib import Path

from core import palette, wording
from core.tree.nodes import LEAF
from core.tree.reasons import Reason
from core.tree.rules import answer_text
from core.tree.tree import Tree

_STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")


def _words(text: str) -> str:
    return escape(wording.clipped(text, 60))


def _turn(tree: Tree, words: str, node: int, end: int) -> str:
    """Its bar is the share of the predicted class, or the mean's place among the tree's answers."""
    if tree.schema.is_regression:
        length = (tree.answers[node] - tree.answers.min()) / (tree.answers.max() - tree.answers.min() or 1.0)
        colour, figure = palette.ramp_colours(length[None])[0], f"mean {answer_text(tree, node)}"
    else:
        length, colour = tree.shares[node, tree.answers[end]], _colours(tree)[tree.answers[end]]
        figure = wording.share_of(length, wording.clipped(answer_text(tree, end), 14))
    return (
        f'<li><div>{words}</div><div class="measure">'
        f'<span class="bar"><i style="width: {length:.1%}; background: {colour}"></i></span>'
        f"<small>{escape(figure)} · {wording.count(tree.nodes[node]['rows'], 'row')}</small></div></li>"
    )


def _colours(tree: Tree) -> list[str]:
    return palette.class_colours(len(tree.schema.classes))


def _counts(tree: Tree, end: int) -> list[str]:
    if tree.schema.is_regression:
        figures = {"Mean": tree.answers[end], "Standard deviation": tree.nodes[end]["impurity"] ** 0.5}
        return [f"<div><span>{name}</span><b>{wording.rounded(figure)}</b></div>" for name, figure in figures.items()]
    counts, colours = tree.counts[end], _colours(tree)
    return [
        f'<div><i style="background: {colours[code]}"></i><span>{_words(wording.label(tree.schema.classes[code]))}'
        f"</span><b>{wording.rounded(counts[code])}</b></div>"
        for code in (-counts).argsort(kind="stable")
        if counts[code]
    ]


def reasons_card(tree: Tree, reasons: list[Reason], end: int, height: int) -> str:
    turns = [_turn(tree, "All training rows", 0, end)]
    for reason in reasons:
        remark = f" <small>({escape(wording.clipped(reason.remark, 120))})</small>" if reason.remark else ""
        turns.append(_turn(tree, f"{_words(reason.column)} is <b>{_words(reason.value)}</b>{remark}", reason.node, end))
    heading = f"Why, in {wording.count(len(reasons), 'step')}" if reasons else "This tree asks nothing"
    place = "Leaf" if tree.nodes[end]["kind"] == LEAF else "Node"
    return (
        f'<style>{_STYLE}</style><section class="reasons" style="height: {height}px" aria-label="Reasons">'
        f'<header>{heading}</header><ol tabindex="0">{"".join(turns)}</ol>'
        f"<footer><header>{place} {end} holds {wording.count(tree.nodes[end]['rows'], 'training row')}</header>"
        f"{''.join(_counts(tree, end))}</footer></section>"
    )

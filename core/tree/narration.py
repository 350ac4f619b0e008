"""A tree's splits and leaves in plain sentences."""

from core import wording
from core.tree.nodes import LEAF
from core.tree.rules import answer_text
from core.tree.settings import TreeSettings
from core.tree.tree import Tree


def impurity_name(settings: TreeSettings) -> str:
    return {"gini": "Gini impurity", "variance": "variance"}.get(settings.criterion, "entropy")


def impurity_unit(settings: TreeSettings) -> str:
    """With its leading space."""
    return " bits" if impurity_name(settings) == "entropy" else ""


def score_name(settings: TreeSettings) -> str:
    return "gain ratio" if settings.criterion == "gain_ratio" else "gain"


def amount_text(settings: TreeSettings, value: float) -> str:
    """An impurity or a gain."""
    return wording.short(value) if settings.criterion == "variance" else f"{value + 0.0:.3f}"


def impurity_text(settings: TreeSettings, value: float) -> str:
    """Short enough for a node: "0.940 bits", "Gini 0.459"."""
    prefix = {"gini": "Gini ", "variance": "var "}.get(settings.criterion, "")
    return prefix + amount_text(settings, value) + impurity_unit(settings)


def node_sentence(tree: Tree, node: int) -> str:
    """Why a node splits as it does, or what a leaf answers."""
    record, settings = tree.nodes[node], tree.settings
    rows, measure = wording.count(record["rows"], "row"), impurity_name(settings)
    if record["kind"] == LEAF:
        answer = f"{wording.clipped(tree.schema.target, 40)} = {wording.clipped(answer_text(tree, node), 40)}"
        return f"This leaf predicts {answer} for its {rows}. {_why_a_leaf(tree, node)}".strip()
    column, before, gain = tree.schema.columns[record["column"]], record["impurity"], tree.gains[node]
    opening = f"Splitting {rows} on {wording.clipped(column.name, 40)}"
    if gain <= before * 1e-10:
        return f"{opening} gains nothing by itself, but the splits below it may."
    change = f"from {amount_text(settings, before)} to {amount_text(settings, max(before - gain, 0.0))}"
    reason = "You chose this split." if record["forced"] else f"No split tried has a higher {score_name(settings)}."
    return f"{opening} lowers their {measure} {change}{impurity_unit(settings)}. {reason}"


def _why_a_leaf(tree: Tree, node: int) -> str:
    record, limit = tree.nodes[node], tree.settings.max_depth
    if record["forced"]:
        return "You stopped it here."
    if record["impurity"] == 0:
        return "They all agree, so there is nothing left to split."
    if limit is not None and record["depth"] >= limit:
        return "It is at the depth limit."
    return ""

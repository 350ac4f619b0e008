"""Would slightly different rows have given the same splits?"""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core import wording
from core.data.dataset import Dataset
from core.tree.explain import rows_reaching
from core.tree.grower import grow
from core.tree.nodes import LEAF, SUBSET, THRESHOLD
from core.tree.rules import branch_conditions, path_conditions, rule_text, value_text
from core.tree.settings import ForcedSplits
from core.tree.tree import Tree
from core.workers import Progress, in_parallel, unreported

MOST_SPLITS = 7
NO_SPLIT = "no split"
_MOST_RESAMPLES, _FEWEST_RESAMPLES = 100, 20
_CELLS_IN_ALL_RESAMPLES = 100_000_000


class SplitStability(NamedTuple):
    node: int
    place: str
    """The rows that it splits: "sex is male"."""
    rule: str
    """Its first branch: "age < 9.5"; of a multiway split, only the column."""
    column: str
    steered: bool
    """The user chose it. The figures still say what the algorithm would choose there."""
    resamples: int
    kept: float
    """The share of resamples that split on the same column."""
    rivals: list[tuple[str, float]]
    """The other columns that won (or `NO_SPLIT`), with their shares, largest first."""
    thresholds: np.ndarray
    """Those found in the same column, rising; encoded, so a date is in microseconds."""
    spread: str
    """How far the threshold or the groups moved, in words; empty where there is nothing that could move."""


def split_stability(
    dataset: Dataset,
    tree: Tree,
    forced: ForcedSplits | None = None,
    seed: int = 0,
    progress: Progress = unreported,
    resamples: int | None = None,
) -> list[SplitStability]:
    """Draw the rows of each of the largest splits again, with replacement, and search them afresh.

    The splits above a node stay as they are, so that each resample answers the same question.
    """
    draws = resamples or int(
        np.clip(_CELLS_IN_ALL_RESAMPLES // dataset.values.size, _FEWEST_RESAMPLES, _MOST_RESAMPLES)
    )
    splits = np.flatnonzero(tree.nodes["kind"] != LEAF)
    top = splits[np.argsort(-tree.nodes["rows"][splits], kind="stable")[:MOST_SPLITS]].tolist()
    ends, one_split = tree.apply(dataset.values), replace(tree.settings, max_depth=1)
    work, done, found = draws * int(tree.nodes["rows"][top].sum()), 0, []
    for node in top:
        rows = dataset.take(rows_reaching(tree, node, ends)) if node else dataset
        rows.sorted_rows  # noqa: B018 (sorted once here, not by each thread)

        def regrow(draw: int, rows: Dataset = rows, node: int = node) -> Tree:
            drawn = np.random.default_rng([seed, node, draw]).integers(len(rows), size=len(rows))
            return grow(rows, one_split, weights=np.bincount(drawn, minlength=len(rows)))

        stumps = []
        for stump in in_parallel(regrow, range(draws)):
            stumps.append(stump)
            done += len(rows)
            progress(done / work)
        found.append(_summary(tree, node, stumps, tree.path_to(node) in (forced or {})))
    return found


def _summary(tree: Tree, node: int, stumps: list[Tree], steered: bool) -> SplitStability:
    conditions, kind = branch_conditions(tree, node), tree.nodes[node]["kind"]
    column = conditions[0].column
    winners = [stump.steps[0].column if stump.steps else None for stump in stumps]
    agreeing = [stump for stump, winner in zip(stumps, winners, strict=True) if winner == column.name]
    rivals = Counter(winner for winner in winners if winner != column.name).most_common()
    thresholds = np.sort([stump.nodes[0]["threshold"] for stump in agreeing if stump.nodes[0]["kind"] == THRESHOLD])
    spread = ""
    if kind == THRESHOLD and len(thresholds):
        low, high = (value_text(column, cut) for cut in np.quantile(thresholds, [0.05, 0.95], method="nearest"))
        spread = f"9 in 10 cuts are at {low}" if low == high else f"9 in 10 cuts lie from {low} to {high}"
    elif kind == SUBSET and agreeing and tree.nodes[node]["route_count"] > 2:
        same = sum(_same_groups(_sides(tree, node), _sides(stump, 0)) for stump in agreeing) / len(agreeing)
        spread = f"the same groups in {wording.percent(same, 0)} of those"
    return SplitStability(
        node=node,
        place=rule_text(path_conditions(tree, node), 3),
        rule=conditions[0].text(3) if len(conditions) == 2 else column.name,
        column=column.name,
        steered=steered,
        resamples=len(stumps),
        kept=len(agreeing) / len(stumps),
        rivals=[(name or NO_SPLIT, wins / len(stumps)) for name, wins in rivals],
        thresholds=thresholds,
        spread=spread,
    )


def _sides(tree: Tree, node: int) -> dict[int, int]:
    return {level: side for side, branch in enumerate(branch_conditions(tree, node)) for level in branch.seen_levels}


def _same_groups(original: dict[int, int], resampled: dict[int, int]) -> bool:
    """Whether the levels that the resample holds are parted alike, on whichever side each group stands."""
    return len({original[level] == side for level, side in resampled.items()}) == 1

"""Splits that a user chose, put in place of the greedy ones while a tree grows."""

import numpy as np

from core.tree import search
from core.tree.frontier import Frontier
from core.tree.nodes import LEAF, SUBSET, THRESHOLD
from core.tree.settings import ForcedSplit, ForcedSplits, NodePath


class Forcing:
    """Follows the paths that lead to forced splits. A forced split may stand below the depth limit."""

    def __init__(self, frontier: Frontier, forced: ForcedSplits) -> None:
        self._frontier, self._forced = frontier, forced
        self._on_the_way = {path[:length] for path in forced for length in range(len(path) + 1)}
        self._paths: dict[int, NodePath] = {0: ()} if forced else {}

    def is_pending(self) -> bool:
        return bool(self._paths)

    def narrow(self, untried: np.ndarray) -> None:
        """Search a forced node in its column alone, or not at all if its whole split is given."""
        for index, choice in self._choices():
            columns = untried[:, index - self._frontier.first]
            columns[:] = False
            if choice.column is not None and choice.threshold is None and choice.left_levels is None:
                columns[choice.column] = True

    def impose(self) -> None:
        for index, choice in self._choices():
            self._frontier.nodes[index]["forced"] = True
            if choice.threshold is not None or choice.left_levels is not None:
                _impose(self._frontier, index, choice)

    def follow(self) -> None:
        nodes = self._frontier.nodes
        self._paths = {
            int(nodes[index]["first_child"]) + branch: (*path, branch)
            for index, path in self._paths.items()
            for branch in range(nodes[index]["children"])
            if (*path, branch) in self._on_the_way
        }

    def _choices(self) -> list[tuple[int, ForcedSplit]]:
        return [(index, self._forced[path]) for index, path in self._paths.items() if path in self._forced]


def _impose(frontier: Frontier, index: int, choice: ForcedSplit) -> None:
    """Write a given split into a node. Its blanks go, as always, to the side that scores more."""
    node, data = frontier.nodes[index], frontier.data
    rows = data.members[node["start"] : node["start"] + node["rows"]]
    x = data.values[choice.column, rows]
    blank = np.isnan(x)
    left = x < choice.threshold if choice.left_levels is None else np.isin(x, list(choice.left_levels))
    if not left.any() or (left | blank).all():
        node["kind"] = LEAF
        return
    scores = [search.score_rows(data, frontier.scoring, node, frontier.sums[index], rows[side], frontier.scratch)
              for side in (left | blank, left)]  # fmt: skip
    side = int(scores[0] < scores[1] - search.TIE_TOLERANCE * node["impurity"])
    node["column"], node["children"], node["blank_branch"], node["score"] = choice.column, 2, side, scores[side]
    if choice.left_levels is None:
        node["kind"], node["threshold"] = THRESHOLD, choice.threshold
        return
    levels = np.unique(x[~blank])
    node["kind"], node["route_start"], node["route_count"] = SUBSET, frontier.routes_used, len(levels)
    routes = np.column_stack([levels, ~np.isin(levels, list(choice.left_levels))])
    frontier.routes[frontier.routes_used : frontier.routes_used + len(levels)] = routes
    frontier.routes_used += len(levels)

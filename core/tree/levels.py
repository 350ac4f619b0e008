"""Whole levels of growth in one kernel call.

A small level takes less time than calling its steps from Python, and holds the interpreter's lock meanwhile. So
wherever no split is forced and no second thread would help, the same steps run from here.
"""

import zlib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from core.tree.impurity import summarise
from core.tree.routing import make_children, partition_lanes
from core.tree.search import SQUARES, Rows, Scoring, Scratch, choose_splits, score_columns
from core.tree.thresholds import place_thresholds

_CELLS_A_CALL = 5_000_000

# Numba's disk cache notices changes to this file alone, but it does key on a closure's variables.
_CALLED_SOURCES = zlib.crc32(
    b"".join(
        Path(__file__).with_stem(name).read_bytes() for name in ("impurity", "nodes", "routing", "search", "thresholds")
    )
)


class Plan(NamedTuple):
    """What stays the same from level to level, beside the rows."""

    numbers: np.ndarray
    """A numeric target; empty for classes."""
    is_date: np.ndarray
    sides: np.ndarray
    lottery: np.ndarray
    """The state of the column draws."""
    max_features: int
    max_depth: int
    most_children: int
    most_levels: int


@njit(nogil=True, cache=True)
def draw_columns(scores: np.ndarray, untried: np.ndarray, count: int, lottery: np.ndarray) -> bool:
    """Ask, by NaN, for the scores of `count` more columns in each node that has no split yet. Return whether any."""
    drew = False
    for node in range(scores.shape[1]):
        best, left = -np.inf, 0
        for column in range(len(scores)):
            best, left = max(best, scores[column, node]), left + untried[column, node]
        wanted = min(count, left) if best == -np.inf else 0
        for column in range(len(scores)):
            if wanted and untried[column, node]:
                # Knuth's 64-bit congruential generator. Handing NumPy's to a kernel costs more than a small tree.
                lottery[0] = lottery[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
                if wanted == left or (lottery[0] >> np.uint64(11)) * 2.0**-53 * left < wanted:
                    scores[column, node], untried[column, node] = np.nan, False
                    wanted, drew = wanted - 1, True
                left -= 1
    return drew


@njit(nogil=True, cache=True)
def no_scores_yet(nodes: np.ndarray, columns: int) -> tuple[np.ndarray, np.ndarray]:
    """By column and node: no split so far, and whether that column may still be tried there."""
    scores, untried = np.empty((columns, len(nodes))), np.empty((columns, len(nodes)), np.bool_)
    for column in range(columns):
        for node in range(len(nodes)):
            scores[column, node], untried[column, node] = -np.inf, nodes[node].splittable
    return scores, untried


def _compile(called_sources: int) -> Any:
    @njit(nogil=True, cache=True)
    def grow_levels(
        data: Rows,
        own_data: Rows,
        scoring: Scoring,
        plan: Plan,
        scratches: tuple[Scratch, Scratch],
        spare: np.ndarray,
        nodes: np.ndarray,
        sums: np.ndarray,
        routes: np.ndarray,
        extent: tuple[int, int, int, int],
    ) -> tuple[int, int, int, int]:
        """Grow until the tree ends, the arrays may run out, or it is time to report progress.

        `extent`, like the result, is the first deepest node, the nodes and routes in use, and the open rows.
        """
        assert called_sources >= 0
        first, count, routes_used, open_rows = extent
        columns, lanes, cells = np.arange(len(data.values)), np.arange(len(data.lanes)), 0
        while open_rows and cells < _CELLS_A_CALL:
            deepest, deepest_sums = nodes[first:count], sums[first:count]
            if count + min(len(deepest) * plan.most_children, open_rows) > len(nodes):
                break
            if routes_used + min(len(deepest) * plan.most_levels, open_rows) > len(routes):
                break
            cells += open_rows * len(columns)
            scores, untried = no_scores_yet(deepest, len(columns))
            while draw_columns(scores, untried, plan.max_features, plan.lottery):
                score_columns(data, scoring, deepest, deepest_sums, columns, scratches[0], routes, scores)
            gaps = np.empty((len(deepest), 2))
            routes_used = choose_splits(
                data, scoring, deepest, deepest_sums, scores, scratches[1], routes, routes_used, gaps
            )
            place_thresholds(deepest, gaps, plan.is_date)
            first, count = (
                count,
                make_children(nodes, first, count, routes, data.values, data.members, plan.sides, spare),
            )
            open_rows = summarise(
                nodes[first:count],
                sums[first:count],
                data.members,
                data.labels,
                plan.numbers,
                data.weights,
                data.amounts,
                scoring.criterion == SQUARES,
                plan.max_depth,
            )
            partition_lanes(data.lanes, own_data.lanes, lanes, nodes, deepest, np.bool_(False), plan.sides, spare)
            data = own_data
        return first, count, routes_used, open_rows

    return grow_levels


grow_levels = _compile(_CALLED_SOURCES)

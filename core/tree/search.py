"""Kernels that score every way to split a node and pick the best.

They share one file because Numba's disk cache misses changes to a kernel called from another file.

Every criterion has one shape. A group of rows has a weight W and sums c (one for each class, or the one sum of a
centred numeric target). Its purity is Σ c·log₂c − W·log₂W for entropy, and Σ c² / W for Gini and variance. A split's
gain is its children's purity less its parent's, divided by the parent's weight.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from core.tree.nodes import BLANKNESS, MULTIWAY, STAY, SUBSET, THRESHOLD

ENTROPY, GAIN_RATIO, SQUARES = range(3)
TIE_TOLERANCE = 1e-10
MAX_EXHAUSTIVE_LEVELS = 10
NO_SPLIT = -np.inf
BLANKS_LEFT, BLANKS_RIGHT = range(2)
_BATCH = 256
_WEIGHT, _LEFT, _SCORE = range(3)

# Without Numba's runtime no references are counted, which is most of the cost of a small node.
kernel = njit(nogil=True, cache=True, error_model="numpy", _nrt=False)
inlined = njit(nogil=True, cache=True, error_model="numpy", _nrt=False, forceinline=True)


class Scoring(NamedTuple):
    criterion: int | np.int64
    x_log_x: np.ndarray
    """A table for whole weights; empty where weights are fractions."""


class Rows(NamedTuple):
    """What the search reads. Each node is one range of `members` and of every lane."""

    values: np.ndarray
    members: np.ndarray
    lanes: np.ndarray
    lane_of: np.ndarray
    has_ties: np.ndarray
    labels: np.ndarray
    """The sum that each row adds to: its class, or 0 for a numeric target."""
    amounts: np.ndarray
    """What each row adds: its weight, times its distance from its node's mean for a numeric target."""
    weights: np.ndarray
    tie_rank: np.ndarray
    weighted: bool
    regression: bool
    multiway: bool
    min_leaf: int


class Scratch(NamedTuple):
    """One thread's working space. A tally is a group's sums, then its weight, then its count of rows."""

    left: np.ndarray
    tallies: np.ndarray
    """One for each level, and last the blanks'. All zero between searches."""
    levels: np.ndarray
    shares: np.ndarray
    inside: np.ndarray
    batch: np.ndarray
    curve: np.ndarray
    """For blanks left and blanks right, the score of the cut after each row; empty where only the best is wanted."""


def new_scratch(sums: int, levels: int, rows: int) -> Scratch:
    slots = levels + 1
    return Scratch(
        left=np.zeros(sums + 2),
        tallies=np.zeros((slots, sums + 2)),
        levels=np.empty(slots, np.int64),
        shares=np.empty(slots),
        inside=np.empty(slots, np.bool_),
        batch=np.empty((3, _BATCH)),
        curve=np.empty((2, rows)),
    )


@inlined
def _term(scoring: Scoring, amount: float) -> float:
    if scoring.criterion == SQUARES:
        return amount * amount
    if len(scoring.x_log_x):
        return scoring.x_log_x[np.uint64(np.int64(amount))]
    return amount * np.log2(amount) if amount > 0 else 0.0


@inlined
def _purity(scoring: Scoring, terms: float, weight: float, whole: float) -> float:
    if scoring.criterion == SQUARES:
        # A side's weight comes from a subtraction, and can be rounding noise.
        return terms / max(weight, whole * 1e-14)
    return terms - _term(scoring, weight)


@inlined
def _score(scoring: Scoring, gained: float, child_weight_terms: float, whole: float) -> float:
    if scoring.criterion == GAIN_RATIO:
        return gained / max(_term(scoring, whole) - child_weight_terms, whole * 1e-14)
    return gained * (1.0 / whole)


@inlined
def _binary_score(scoring: Scoring, left: float, right: float, weight: float, whole: float, before: float) -> float:
    """The score of two children, from the terms of their sums and the left one's weight."""
    after = _purity(scoring, left, weight, whole) + _purity(scoring, right, whole - weight, whole)
    sizes = _term(scoring, weight) + _term(scoring, whole - weight) if scoring.criterion == GAIN_RATIO else 0.0
    return _score(scoring, after - before, sizes, whole)


@inlined
def _group_purity(scoring: Scoring, sums: np.ndarray, weight: float) -> float:
    terms = 0.0
    for amount in sums:
        terms += _term(scoring, amount)
    return _purity(scoring, terms, weight, weight)


@inlined
def _side_terms(scoring: Scoring, left: np.ndarray, sums: np.ndarray) -> tuple[float, float]:
    left_terms = right_terms = 0.0
    for label in range(len(sums)):
        left_terms += _term(scoring, left[label])
        right_terms += _term(scoring, sums[label] - left[label])
    return left_terms, right_terms


@inlined
def _tally_row(data: Rows, row: int, tally: np.ndarray) -> None:
    weight = data.weights[row] if data.weighted else 1.0
    tally[data.labels[row]] += data.amounts[row] if data.regression else weight
    tally[len(tally) - 2] += weight
    tally[len(tally) - 1] += 1


@inlined
def _score_batch(
    data: Rows, scoring: Scoring, rows: np.ndarray, sums: np.ndarray, whole: float, before: float, scratch: Scratch
) -> None:
    """Move sorted rows to the left, and put the score of the cut after each one in the batch's `_SCORE` row.

    Moving and scoring are separate loops, each simple enough for the compiler to vectorise or keep in registers.
    """
    left, weights, lefts, scores = scratch.left, scratch.batch[_WEIGHT], scratch.batch[_LEFT], scratch.batch[_SCORE]
    last = len(sums) - 1
    weight, running, first_sum, last_sum = left[last + 1], left[last], sums[0], sums[last]
    if last > 1:
        # Each row changes one term a side. They are summed afresh for each batch, so rounding never builds up.
        left_terms, right_terms = _side_terms(scoring, left, sums)
        for slot, row in enumerate(rows):
            label, row_weight = data.labels[row], data.weights[row] if data.weighted else 1.0
            was, rest = left[label], sums[label] - left[label]
            left[label] = was + row_weight
            weight += row_weight
            left_terms += _term(scoring, was + row_weight) - _term(scoring, was)
            right_terms += _term(scoring, rest - row_weight) - _term(scoring, rest)
            scores[slot] = _binary_score(scoring, left_terms, right_terms, weight, whole, before)
    else:
        # With two classes, as with a numeric target, one running sum tells all.
        for slot, row in enumerate(rows):
            row_weight = data.weights[row] if data.weighted else 1.0
            weight += row_weight
            running += data.amounts[row] if data.regression else row_weight * data.labels[row]
            weights[slot], lefts[slot] = weight, running
        left[last] = running
        for slot in range(len(rows)):
            left_terms, right_terms = _term(scoring, lefts[slot]), _term(scoring, last_sum - lefts[slot])
            if last:
                others = weights[slot] - lefts[slot]
                left_terms += _term(scoring, others)
                right_terms += _term(scoring, first_sum - others)
            scores[slot] = _binary_score(scoring, left_terms, right_terms, weights[slot], whole, before)
    left[last + 1] = weight


@kernel
def score_cuts(data: Rows, scoring: Scoring, node: Any, sums: np.ndarray, column: int, scratch: Scratch) -> float:
    """The best score of any cut in a number or date column. The cut after the last filled row is "blank or not"."""
    lane, x, left, batch = data.lane_of[column], data.values[column], scratch.left, scratch.batch
    rows = data.lanes[lane][node.start : node.start + node.rows]
    for side in range(2):
        scratch.curve[side][: len(rows)] = NO_SPLIT
    if np.isnan(x[rows[0]]) or x[rows[0]] == x[rows[len(rows) - 1]]:
        return NO_SPLIT
    left[:] = 0
    filled = len(rows)
    while np.isnan(x[rows[filled - 1]]):
        filled -= 1
        _tally_row(data, rows[filled], left)
    whole, best = node.weight, NO_SPLIT
    before = _group_purity(scoring, sums, whole)
    for side in range(BLANKS_LEFT if filled < len(rows) else BLANKS_RIGHT, 2):
        carried = int(left[len(left) - 1])
        first, stop = data.min_leaf - carried - 1, min(filled, len(rows) - carried - data.min_leaf)
        for begin in range(0, stop, _BATCH):
            size = min(_BATCH, stop - begin)
            moved = rows[begin : begin + size]
            # The same call, with constants, so that the usual criteria get loops without a branch.
            if scoring.criterion == SQUARES:
                _score_batch(data, Scoring(np.int64(SQUARES), scoring.x_log_x), moved, sums, whole, before, scratch)
            elif scoring.criterion == ENTROPY and len(scoring.x_log_x):
                _score_batch(data, Scoring(np.int64(ENTROPY), scoring.x_log_x), moved, sums, whole, before, scratch)
            else:
                _score_batch(data, scoring, moved, sums, whole, before, scratch)
            scores = batch[_SCORE][:size]
            scores[: max(first - begin, 0)] = NO_SPLIT
            if data.has_ties[lane]:
                value = x[rows[begin]]
                for slot, row in enumerate(rows[begin + 1 : begin + size + 1]):
                    scores[slot] = min(scores[slot], NO_SPLIT if x[row] == value else np.inf)
                    value = x[row]
            for score in scores:
                best = score if score > best else best
            kept = scratch.curve[side][begin : begin + size]
            for slot in range(len(kept)):
                kept[slot] = scores[slot]
        left[:] = 0
    return best


@kernel
def _take_cut(data: Rows, node: Any, column: int, curve: np.ndarray, bar: float, gap: np.ndarray) -> None:
    """Split `node` at the first cut whose score reaches `bar`, and note the values on either side of it in `gap`."""
    rows, x = data.lanes[data.lane_of[column]][node.start : node.start + node.rows], data.values[column]
    cut = -1
    for position in range(len(rows) - 1):
        if max(curve[BLANKS_LEFT, position], curve[BLANKS_RIGHT, position]) >= bar:
            if cut < 0 or data.tie_rank[rows[position + 1]] < data.tie_rank[rows[cut + 1]]:
                cut = position
            if not len(data.tie_rank):
                break
    gap[0], gap[1] = x[rows[cut]], x[rows[cut + 1]]
    node.kind = BLANKNESS if np.isnan(gap[1]) else THRESHOLD
    node.children = 2
    node.blank_branch = BLANKS_LEFT if curve[BLANKS_LEFT, cut] >= bar else BLANKS_RIGHT
    node.score = curve[node.blank_branch, cut]


@kernel
def _sort_levels(levels: np.ndarray, keys: np.ndarray) -> None:
    """Shell sort by key and then by level, in place, since these kernels cannot allocate."""
    step = len(levels)
    while step > 1:
        step = step // 3 if step > 12 else 1
        for position in range(step, len(levels)):
            level, place = levels[position], position
            while place >= step and (keys[levels[place - step]], levels[place - step]) > (keys[level], level):
                levels[place] = levels[place - step]
                place -= step
            levels[place] = level


@kernel
def _tally_levels(data: Rows, node: Any, column: int, scratch: Scratch) -> int:
    """Tally the node's rows by level, and list those levels in their sorted order. Return how many there are."""
    x, blank = data.values[column], len(scratch.tallies) - 1
    count = 0
    for row in data.members[node.start : node.start + node.rows]:
        level = np.uint32(np.int64(blank if np.isnan(x[row]) else x[row]))
        tally = scratch.tallies[level]
        if tally[len(tally) - 1] == 0 and level != blank:
            scratch.levels[count] = level
            scratch.shares[level] = 0
            count += 1
        _tally_row(data, row, tally)
    _sort_levels(scratch.levels[:count], scratch.shares)
    return count


@inlined
def _clear_tallies(scratch: Scratch, levels: np.ndarray) -> None:
    for level in levels:
        scratch.tallies[level][:] = 0
    scratch.tallies[len(scratch.tallies) - 1][:] = 0


@inlined
def _flip(scratch: Scratch, level: int) -> None:
    """Move a level, or the blanks, to the other side."""
    scratch.inside[level] = not scratch.inside[level]
    sign = 1.0 if scratch.inside[level] else -1.0
    for slot in range(len(scratch.left)):
        scratch.left[slot] += sign * scratch.tallies[level, slot]


@inlined
def _empty_left(scratch: Scratch, levels: np.ndarray) -> None:
    scratch.left[:] = 0
    scratch.inside[len(scratch.inside) - 1] = False
    for level in levels:
        scratch.inside[level] = False


@inlined
def _score_left(scoring: Scoring, node: Any, sums: np.ndarray, left: np.ndarray, before: float, min_leaf: int) -> float:
    if not min_leaf <= left[len(sums) + 1] <= node.rows - min_leaf:
        return NO_SPLIT
    left_terms, right_terms = _side_terms(scoring, left, sums)
    return _binary_score(scoring, left_terms, right_terms, left[len(sums)], node.weight, before)


@kernel
def score_rows(data: Rows, scoring: Scoring, node: Any, sums: np.ndarray, rows: np.ndarray, scratch: Scratch) -> float:
    """The score of sending just these of the node's rows to the left."""
    scratch.left[:] = 0
    for row in rows:
        _tally_row(data, row, scratch.left)
    return _score_left(scoring, node, sums, scratch.left, _group_purity(scoring, sums, node.weight), 1)


@kernel
def _score_subsets(
    data: Rows, scoring: Scoring, node: Any, sums: np.ndarray, levels: np.ndarray, scratch: Scratch, bar: float
) -> float:
    """The best score of any two sets of levels; or the first score to reach `bar`, with its left set `inside`.

    With two classes or a numeric target, the best left set is a run of the levels ordered by their mean. Otherwise,
    every set that holds the first level is tried, in binary counting order; past ten levels, the runs in the order
    of each class's share stand in for them.
    """
    width, blank = len(sums), len(scratch.tallies) - 1
    has_blanks = scratch.tallies[blank, width + 1] > 0
    before = _group_purity(scoring, sums, node.weight)
    classes = last_class = 0
    for label in range(width):
        if data.regression or sums[label] > 0:
            classes, last_class = classes + 1, label
    exhaustive = len(levels) <= MAX_EXHAUSTIVE_LEVELS and (classes > 2 or data.min_leaf > 1)
    best = NO_SPLIT
    for label in range(last_class if exhaustive or classes <= 2 else 0, last_class + 1):
        if not exhaustive:
            if not data.regression and sums[label] <= 0:
                continue
            unit = np.sqrt(node.impurity) if data.regression and node.impurity > 0 else 1.0
            for level in levels:
                # Rounded, so that equal means stay equal in whatever order their rows were summed.
                mean = scratch.tallies[level, label] / scratch.tallies[level, width]
                scratch.shares[level] = np.rint(mean / unit * 1e12)
            _sort_levels(levels, scratch.shares)
        _empty_left(scratch, levels)
        for candidate in range((1 << max(len(levels) - 1, 0)) - 1 if exhaustive else len(levels) - 1):
            moved = 1 if exhaustive and candidate else candidate
            while scratch.inside[levels[moved]]:
                _flip(scratch, levels[moved])
                moved += 1
            _flip(scratch, levels[moved])
            for _ in range(2 if has_blanks else 1):
                if has_blanks:
                    _flip(scratch, blank)
                best = max(best, _score_left(scoring, node, sums, scratch.left, before, data.min_leaf))
                if best >= bar:
                    return best
    _empty_left(scratch, levels)
    if has_blanks:
        for level in levels:
            _flip(scratch, level)
        best = max(best, _score_left(scoring, node, sums, scratch.left, before, data.min_leaf))
    return best


@kernel
def _score_branches(
    data: Rows, scoring: Scoring, node: Any, sums: np.ndarray, levels: np.ndarray, tallies: np.ndarray
) -> float:
    """The score of one branch for each level, and one for blanks."""
    width = len(sums)
    after = sizes = 0.0
    for position in range(len(levels) + 1):
        tally = tallies[levels[position] if position < len(levels) else len(tallies) - 1]
        if tally[width + 1] == node.rows or 0 < tally[width + 1] < data.min_leaf:
            return NO_SPLIT
        if tally[width + 1]:
            after += _group_purity(scoring, tally[:width], tally[width])
            sizes += _term(scoring, tally[width])
    return _score(scoring, after - _group_purity(scoring, sums, node.weight), sizes, node.weight)


@kernel
def _score_levels(
    data: Rows,
    scoring: Scoring,
    node: Any,
    sums: np.ndarray,
    column: int,
    scratch: Scratch,
    bar: float,
    routes: np.ndarray,
) -> float:
    """The best score in a category column. If it reaches `bar`, split `node` there and write its `routes`."""
    levels = scratch.levels[: _tally_levels(data, node, column, scratch)]
    blank = len(scratch.tallies) - 1
    if data.multiway:
        score = _score_branches(data, scoring, node, sums, levels, scratch.tallies)
    else:
        score = _score_subsets(data, scoring, node, sums, levels, scratch, bar)
    if score >= bar:
        for level in levels:
            scratch.shares[level] = 0
        _sort_levels(levels, scratch.shares)
        last_branch = 0
        for position, level in enumerate(levels):
            routes[position, 0] = level
            routes[position, 1] = position if data.multiway else int(not scratch.inside[level])
            last_branch = max(last_branch, routes[position, 1])
        node.score, node.route_count = score, len(levels)
        if data.multiway:
            has_blanks = scratch.tallies[blank, len(sums) + 1] > 0
            node.kind, node.children = MULTIWAY, len(levels) + has_blanks
            node.blank_branch = len(levels) if has_blanks else STAY
        else:
            node.kind, node.children = SUBSET if last_branch else BLANKNESS, 2
            node.blank_branch = BLANKS_LEFT if scratch.inside[blank] else BLANKS_RIGHT
    _clear_tallies(scratch, levels)
    return score


@kernel
def score_columns(
    data: Rows,
    scoring: Scoring,
    nodes: np.ndarray,
    sums: np.ndarray,
    columns: np.ndarray,
    scratch: Scratch,
    routes: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Replace each NaN in `scores[column, node]` with that column's best score in that node."""
    for column in columns:
        for index in range(len(nodes)):
            if not np.isnan(scores[column, index]):
                continue
            node = nodes[index]
            if data.lane_of[column] >= 0:
                scores[column, index] = score_cuts(data, scoring, node, sums[index], column, scratch)
            else:
                scores[column, index] = _score_levels(data, scoring, node, sums[index], column, scratch, np.inf, routes)


@kernel
def choose_splits(
    data: Rows,
    scoring: Scoring,
    nodes: np.ndarray,
    sums: np.ndarray,
    scores: np.ndarray,
    scratch: Scratch,
    routes: np.ndarray,
    routes_used: int,
    gaps: np.ndarray,
) -> int:
    """Give each node the first split that ties with its best. Return how many routes are now in use."""
    for index in range(len(nodes)):
        node, best = nodes[index], NO_SPLIT
        for column in range(len(scores)):
            best = max(best, scores[column, index])
        if best == NO_SPLIT:
            continue
        bar = best - TIE_TOLERANCE * node.impurity
        column = 0
        while scores[column, index] < bar:
            column += 1
        node.column, node.route_start = column, routes_used
        if data.lane_of[column] >= 0:
            score_cuts(data, scoring, node, sums[index], column, scratch)
            _take_cut(data, node, column, scratch.curve, bar, gaps[index])
        else:
            _score_levels(data, scoring, node, sums[index], column, scratch, bar, routes[routes_used:])
            routes_used += node.route_count
    return routes_used

"""Kernels that send rows down splits. Growth and prediction apply a split with the same function."""

from typing import Any

import numpy as np
from numba import njit

from core.tree.nodes import BLANKNESS, LEAF, MULTIWAY, STAY, THRESHOLD

kernel = njit(nogil=True, cache=True, error_model="numpy", _nrt=False)
inlined = njit(nogil=True, cache=True, error_model="numpy", _nrt=False, forceinline=True)


@inlined
def _branch(node: Any, routes: np.ndarray, value: float) -> int:
    if np.isnan(value):
        return node.blank_branch
    if node.kind == THRESHOLD:
        return int(value >= node.threshold)
    if node.kind == BLANKNESS:
        return 0
    place, span = node.route_start, node.route_count
    while span > 1:
        half = span >> 1
        place += half * (routes[np.uint32(place + half), 0] <= value)
        span -= half
    return routes[place, 1] if routes[place, 0] == value else node.unseen_branch


@kernel
def descend(nodes: np.ndarray, routes: np.ndarray, values: np.ndarray, first: int, ends: np.ndarray) -> None:
    """Fill `ends` with the node at which each row stops, from row `first` on."""
    for offset in range(len(ends)):
        index = 0
        while nodes[index].kind != LEAF:
            node = nodes[index]
            branch = _branch(node, routes, values[node.column, first + offset])
            if branch == STAY:
                break
            index = node.first_child + branch
        ends[offset] = index


@inlined
def _partition(
    source: np.ndarray, lane: np.ndarray, nodes: np.ndarray, node: Any, sides: np.ndarray, spare: np.ndarray
) -> None:
    """Regroup the node's range of `source` by child into `lane` (which may be the same array), keeping its order."""
    rows, into = source[node.start : node.start + node.rows], lane[node.start : node.start + node.rows]
    if node.children == 2:
        left = right = np.uint64(0)
        for position in range(len(rows)):
            # Written to both sides, so that no branch hangs on the row's side.
            row = rows[position]
            into[left] = spare[right] = row
            side = np.uint64(sides[row])
            left += np.uint64(1) - side
            right += side
        rest = into[left:]
    else:
        cursors = spare[len(rows) :]
        for branch in range(node.children):
            cursors[branch] = nodes[node.first_child + branch].start - node.start
        for row in rows:
            spare[cursors[sides[row]]] = row
            cursors[sides[row]] += 1
        rest = into
    for position in range(len(rest)):
        rest[position] = spare[position]


@kernel
def partition_lanes(
    source: np.ndarray,
    lanes: np.ndarray,
    chosen: np.ndarray,
    nodes: np.ndarray,
    parents: np.ndarray,
    leaves_too: bool,
    sides: np.ndarray,
    spare: np.ndarray,
) -> None:
    """Carry the `chosen` lanes' order into the children of `parents`, unless none of those will be searched."""
    for lane in chosen:
        for index in range(len(parents)):
            parent = parents[index]
            for child in range(parent.first_child, parent.first_child + parent.children):
                if leaves_too or nodes[child].splittable:
                    _partition(source[lane], lanes[lane], nodes, parent, sides, spare)
                    break


@kernel
def keep_rows(source: np.ndarray, kept: np.ndarray, lanes: np.ndarray) -> None:
    """Copy each lane's `kept` rows to the start of `lanes`, which has one place to spare."""
    for lane in range(len(source)):
        into, count = lanes[lane], np.uint64(0)
        for row in source[lane]:
            into[count] = row
            count += np.uint64(kept[row])


@inlined
def _mark_sides(
    node: Any, routes: np.ndarray, x: np.ndarray, rows: np.ndarray, sides: np.ndarray, table: np.ndarray
) -> tuple[bool, int]:
    """Note each row's branch in `sides`. Return whether any row is blank, and the sum of the branches."""
    by_level = node.kind != THRESHOLD and node.kind != BLANKNESS
    # Every level here has a route, so a table saves searching them for each row.
    for route in range(node.route_start, node.route_start + node.route_count):
        table[routes[route, 0]] = routes[route, 1]
    saw_blank, total = False, 0
    for row in rows:
        blank = np.isnan(x[row])
        side = table[np.uint64(np.int64(x[row]))] if by_level and not blank else _branch(node, routes, x[row])
        sides[row] = side
        saw_blank, total = saw_blank | blank, total + side
    return saw_blank, total


@kernel
def make_children(
    nodes: np.ndarray,
    first: int,
    count: int,
    routes: np.ndarray,
    values: np.ndarray,
    members: np.ndarray,
    sides: np.ndarray,
    spare: np.ndarray,
) -> int:
    """Apply the splits of `nodes[first:count]`, and append their children. Return the new count."""
    next_child = count
    for index in range(first, count):
        node = nodes[index]
        if node.kind == LEAF:
            continue
        node.first_child = next_child
        next_child += node.children
        x, sizes = values[node.column], spare[: node.children]
        rows = members[node.start : node.start + node.rows]
        node.saw_blank, rights = _mark_sides(node, routes, x, rows, sides, spare)
        if node.children == 2:
            sizes[0], sizes[1] = len(rows) - rights, rights
        else:
            sizes[:] = 0
            for row in rows:
                sizes[sides[row]] += 1
        start = node.start
        for branch in range(node.children):
            child = nodes[node.first_child + branch]
            child.parent, child.depth, child.start, child.rows = index, node.depth + 1, start, sizes[branch]
            start += child.rows
        _partition(members, members, nodes, node, sides, spare)
    return next_child


@kernel
def route_the_unseen(nodes: np.ndarray) -> None:
    """Send what a node never saw to its larger child (the left, if equal), or nowhere if it splits many ways."""
    for index in range(len(nodes)):
        node = nodes[index]
        if node.kind == MULTIWAY:
            node.unseen_branch = STAY
        elif node.kind != LEAF:
            node.unseen_branch = nodes[node.first_child + 1].weight > nodes[node.first_child].weight
            if not node.saw_blank:
                node.blank_branch = node.unseen_branch


@kernel
def sum_upward(parents: np.ndarray, amounts: np.ndarray) -> None:
    """Add each node's row of `amounts` to those of all the nodes above it."""
    for index in range(len(parents) - 1, 0, -1):
        for slot in range(amounts.shape[1]):
            amounts[parents[index], slot] += amounts[index, slot]

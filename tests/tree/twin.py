"""A decision tree by brute force in 60-digit arithmetic, sharing no code with the engine."""

from collections import Counter
from decimal import Decimal, getcontext
from functools import cache
from itertools import pairwise

getcontext().prec = 60
TIE = Decimal("1e-40")


@cache
def log2(n):
    return Decimal(n).ln() / Decimal(2).ln()


def entropy(sizes):
    whole = sum(sizes)
    return sum(Decimal(size) / whole * (log2(whole) - log2(size)) for size in sizes)


def impurity(y, criterion):
    if criterion == "variance":
        mean = sum(map(Decimal, y)) / len(y)
        return sum((Decimal(value) - mean) ** 2 for value in y) / len(y)
    counts = list(Counter(y).values())
    return 1 - sum((Decimal(c) / len(y)) ** 2 for c in counts) if criterion == "gini" else entropy(counts)


def score(parts, y, criterion):
    rows = [row for part in parts for row in part]
    after = sum(len(part) * impurity([y[row] for row in part], criterion) for part in parts) / len(rows)
    gain = impurity([y[row] for row in rows], criterion) - after
    return gain / entropy([len(part) for part in parts]) if criterion == "gain_ratio" else gain


def candidates(x, rows, is_category, multiway):
    """Each way to divide `rows` on one column, in the order in which ties are settled."""
    blanks = [row for row in rows if x[row] is None]
    filled = [row for row in rows if x[row] is not None]
    values = sorted({x[row] for row in filled})
    if is_category and multiway:
        yield [[row for row in filled if x[row] == value] for value in values] + ([blanks] if blanks else [])
        return
    if is_category:
        masks = range(2 ** max(len(values) - 1, 0) - 1)
        lefts = [{values[0], *(v for bit, v in enumerate(values[1:]) if mask >> bit & 1)} for mask in masks]
    else:
        lefts = [{value for value in values if value <= below} for below, _ in pairwise(values)]
    for chosen in lefts:
        left = [row for row in filled if x[row] in chosen]
        right = [row for row in filled if x[row] not in chosen]
        if blanks:
            yield [left + blanks, right]
        yield [left, right + blanks]
    yield [filled, blanks]


def best_splits(columns, y, rows, criterion, multiway, min_leaf):
    """Every split that ties for the best, as (score, column, parts), the winner first."""
    found = [
        (score(parts, y, criterion), position, [sorted(part) for part in parts])
        for position, (x, is_category) in enumerate(columns)
        for parts in candidates(x, rows, is_category, multiway)
        if len(parts) > 1 and min(map(len, parts)) >= min_leaf
    ]
    if not found or len({y[row] for row in rows}) == 1:
        return []
    best = max(entry[0] for entry in found)
    return [entry for entry in found if entry[0] >= best - TIE]

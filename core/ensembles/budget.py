"""How much of a large table the comparison uses, so that its time and memory stay bounded."""

import math
from dataclasses import replace

from core.data.dataset import Dataset
from core.data.problem import Problem
from core.data.sampling import sample_rows
from core.tree.nodes import NODE

_USUAL_CELLS = 150_000
_FEWEST_ROWS = 2_000
_BYTES_A_BAG = 250 * 2**20
# A member draws 63.2% of the rows, and has about two nodes for each leaf.
_MOST_NODES_A_ROW = 2 * 0.632


def quick_row_count(problem: Problem) -> int:
    """How many training rows every model can be fitted to in some seconds. Boosting grows a tree for each class."""
    schema = problem.schema
    cost_a_row = max(len(schema.columns), 10) * max(1, len(schema.classes) // 3)
    return min(len(problem.train), max(_FEWEST_ROWS, round(_USUAL_CELLS // cost_a_row, -3)))


def sampled(problem: Problem, most_rows: int, seed: int = 0) -> Problem:
    """The problem with at most `most_rows` random training rows, and at most as many test rows."""
    if max(len(problem.train), len(problem.test)) <= most_rows:
        return problem
    train, test = sample_rows(len(problem.train), most_rows, seed), sample_rows(len(problem.test), most_rows, seed)
    return replace(
        problem,
        train_rows=problem.train_rows[train],
        test_rows=problem.test_rows[test],
        train=problem.train.take(train),
        test=problem.test.take(test),
    )


def smallest_leaf(train: Dataset, members: int) -> int:
    """The fewest rows that a leaf may hold if a bag of trees is to fit in its share of memory, whatever the labels."""
    node_bytes = NODE.itemsize + 8 * (1 + len(train.schema.classes))
    return math.ceil(members * len(train) * _MOST_NODES_A_ROW * node_bytes / _BYTES_A_BAG)

"""The record that stands for one node, shared by the kernels and the finished tree."""

import numpy as np

LEAF, THRESHOLD, BLANKNESS, SUBSET, MULTIWAY = range(5)
"""A node's kind: no split; `x < t` to the left; filled to the left and blank to the right; two sets of levels; one
branch a level."""

STAY = -1
"""In place of a branch: the row takes this node's own prediction."""

NODE = np.dtype(
    [
        ("threshold", np.float64),
        ("weight", np.float64),
        ("mean", np.float64),  # of a numeric target
        ("impurity", np.float64),
        ("score", np.float64),  # the split's gain, or its gain ratio
        ("parent", np.int32),
        ("first_child", np.int32),  # children stand together, after their parent
        ("children", np.int32),
        ("depth", np.int32),
        ("start", np.int32),  # while growing, the node's rows are a range of every lane
        ("rows", np.int32),
        ("column", np.int32),
        ("kind", np.int32),
        ("blank_branch", np.int32),
        ("unseen_branch", np.int32),
        ("route_start", np.int32),  # the node's range of routes: (level, branch) pairs in the levels' order
        ("route_count", np.int32),
        ("saw_blank", np.bool_),
        ("splittable", np.bool_),
        ("forced", np.bool_),
    ],
    align=True,
)

"""The flagged rows as a group, described by the rules of a small tree."""

import numpy as np
import pandas as pd

from core.data.sampling import sample_rows
from core.tree.grower import grow_tree
from core.tree.rules import leaf_rules, rule_text

DEPTH = 4
ROWS_TO_LEARN_FROM = 50_000


def describe_flagged(frame: pd.DataFrame, flags: np.ndarray) -> pd.DataFrame:
    """Each `rule` whose rows are mostly flagged, with its `rows` and the `flagged` among them, most flagged first.

    The tree grows on a sample of a large table, but the counts are of all rows.
    """
    seen = sample_rows(len(frame), ROWS_TO_LEARN_FROM)
    smallest_leaf = max(1, int(flags[seen].sum()) // 20)
    tree = grow_tree(frame.iloc[seen], flags[seen], max_depth=DEPTH, min_leaf=smallest_leaf)
    ends = tree.apply(tree.schema.encode(frame))
    rows, flagged = (np.bincount(among, minlength=len(tree.nodes)) for among in (ends, ends[flags]))
    lines = [
        (rule_text(rule), rows[leaf], flagged[leaf])
        for leaf, rule in leaf_rules(tree).items()
        if 2 * flagged[leaf] > rows[leaf]
    ]
    return pd.DataFrame(sorted(lines, key=lambda line: -line[2]), columns=["rule", "rows", "flagged"])

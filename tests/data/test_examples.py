from collections import Counter, defaultdict

import numpy as np
import pytest

from core import commute_log, grow_tree, lookup_report
from core.data.examples import EXAMPLES
from core.data.table import ReadOptions


def test_one_seed_gives_one_commute_log_of_plain_values():
    X, y = commute_log(300, 4)
    assert (X, y) == commute_log(300, 4) != commute_log(300, 5)
    assert {tuple(map(type, row)) for row in X} == {(str, str, int)}
    assert set(y) == {"late", "on time"}


def test_commutes_end_either_way_yet_a_lookup_table_beats_the_majority():
    X, y = commute_log(5000, 0)
    outcomes = defaultdict(Counter)
    for row, label in zip(X, y, strict=True):
        outcomes[tuple(row)][label] += 1
    assert sum(len(seen) == 2 for seen in outcomes.values()) > len(outcomes) / 2
    _, lookup, majority, _ = lookup_report(X, y, *commute_log(5000, 1))
    assert lookup < majority - 0.1
    assert lookup_report(*commute_log(60, 0), X, y)[3] > 0


@pytest.mark.parametrize("name", [name for name, example in EXAMPLES.items() if example.irreducible_error])
def test_a_tree_with_plenty_of_rows_comes_close_to_the_irreducible_error(name):
    example = EXAMPLES[name]
    knobs = {knob.name: knob.default for knob in example.knobs} | {"rows": 60_000}
    train, test = (example.generate(**knobs, seed=seed) for seed in (0, 1))
    features = list(example.features or train.columns.drop(example.target))
    tree = grow_tree(train[features], train[example.target], min_leaf=12)
    error = np.mean(tree.predict(test) != test[example.target])
    assert -0.005 < error - example.irreducible_error(knobs) < 0.012


def test_titanic_splits_first_on_sex_once_tickets_are_left_out():
    table = EXAMPLES["titanic"].table({}, ReadOptions())
    assert not {"boat", "body"} & set(table.frame)
    assert {"name", "ticket", "cabin"} <= table.left_out.keys()
    features = [name for name in table.features if name != "survived"]
    first = grow_tree(table.frame[features], table.frame["survived"]).steps[0]
    assert (first.column, first.gain) == ("sex", pytest.approx(0.206, abs=1e-3))

import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError, commute_log, grow_tree, lookup_report

EXAMPLE = (
    [["sun", 8], ["sun", 8], ["rain", 8], ["sun", 9], ["rain", 8], ["sun", 8]],
    ["ok", "late", "late", "ok", "late", "ok"],
    [["sun", 8], ["rain", 9], ["rain", 8]],
    ["late", "ok", "late"],
)


def twin(X_train, y_train, X_test, y_test):
    """A dictionary of counters. A counter breaks ties by what it met first."""
    seen = {}
    for row, label in zip(X_train, y_train, strict=True):
        seen.setdefault(tuple(row), Counter())[label] += 1
    rule = {row: labels.most_common(1)[0][0] for row, labels in seen.items()}
    majority = Counter(y_train).most_common(1)[0][0]
    return (
        sum(labels.total() - max(labels.values()) for labels in seen.values()) / len(y_train),
        sum(rule.get(tuple(row), majority) != label for row, label in zip(X_test, y_test, strict=True)) / len(y_test),
        sum(label != majority for label in y_test) / len(y_test),
        sum(tuple(row) not in rule for row in X_test),
    )


def labelled_rows(columns, labels):
    rows = st.lists(st.tuples(st.tuples(*columns).map(list), labels), min_size=1, max_size=30)
    return rows.map(lambda pairs: [list(part) for part in zip(*pairs, strict=True)])


@st.composite
def tied_inputs(draw):
    pools = st.sampled_from([[8, "8"], ["a", "", None], [0, 1], [2**70, 2**70 + 1, -3], ["a\0b", "a\0c"]])
    columns = [st.sampled_from(pool) for pool in draw(st.lists(pools, min_size=1, max_size=3))]
    rows = labelled_rows(columns, st.sampled_from(["late", "ok", 1, "1", None]))
    return (*draw(rows), *draw(rows))


def test_the_worked_example_gives_plain_exact_numbers():
    report = lookup_report(*EXAMPLE)
    assert report == (1 / 6, 1 / 3, 2 / 3, 1)
    assert [type(part) for part in (report, *report)] == [tuple, float, float, float, int]


@given(tied_inputs())
def test_lists_arrays_and_frames_match_the_dictionary_twin(inputs):
    expected = twin(*inputs)
    assert lookup_report(*inputs) == expected
    assert lookup_report(*(np.array(part, object) for part in inputs)) == expected
    X, y, X_test, y_test = inputs
    assert lookup_report([np.array(row, object) for row in X], tuple(y), tuple(map(tuple, X_test)), y_test) == expected
    assert lookup_report(pd.DataFrame(X), pd.Series(y, dtype=object), pd.DataFrame(X_test), y_test) == expected
    assert lookup_report(pd.DataFrame(X), y, X_test, y_test) == expected


@given(
    labelled_rows([st.sampled_from(["a", "b", None]), st.sampled_from([1, 2, 3, None])], st.sampled_from("xyz")),
    st.booleans(),
    st.sampled_from(["entropy", "gain_ratio", "gini"]),
)
def test_a_full_trees_training_error_is_the_floor(rows, multiway, criterion):
    X, y = rows
    wrong = grow_tree(X, y, multiway=multiway, criterion=criterion).predict(X) != np.array(y, object)
    assert wrong.sum() / len(y) == lookup_report(X, y, X, y)[0]


@pytest.mark.parametrize(("width", "levels"), [(70, 2), (130, 3), (9, 256)])
def test_more_possible_combinations_than_64_bits_hold(width, levels):
    """Rows that differ in one column alone, which a number that wrapped round would lose."""
    dice = random.Random(width)
    bases = [[(level + column) % levels for column in range(width)] for level in range(levels)]
    rows = [list(dice.choice(bases[:3])) for _ in range(1_500)]
    for row in rows:
        row[dice.randrange(width)] = dice.randrange(levels)
    X, y = bases + rows, [dice.choice("ab") for _ in bases + rows]
    inputs = X[:-500], y[:-500], X[-500:], y[-500:]
    assert levels**width > 2**64
    assert lookup_report(*inputs) == lookup_report(*map(np.array, inputs)) == twin(*inputs)


def test_many_rows_with_thousands_of_labels():
    dice = random.Random(0)
    X = [[f"v{dice.randrange(40)}", 1_000 + dice.randrange(900)] for _ in range(90_000)]
    y = [f"c{dice.randrange(3_000)}" for _ in X]
    inputs = X[:70_000], y[:70_000], X[70_000:], y[70_000:]
    assert lookup_report(*inputs) == twin(*inputs)


def test_every_kind_of_blank_is_one_value():
    X = [[None], [float("nan")], [pd.NA], [""]]
    assert lookup_report(X, list("abbc"), [[float("nan")]], ["b"]) == (1 / 4, 0, 0, 0)


def test_long_whole_numbers_are_not_rounded_to_meet_a_column_of_floats():
    train, test = pd.DataFrame({"id": [2**53, 2**53 + 1]}), pd.DataFrame({"id": [2.0**53, np.nan]})
    assert lookup_report(train, ["a", "b"], test, ["a", "a"]) == (0, 0, 0, 1)


def test_frames_match_by_column_name_whatever_their_types():
    X, y, X_test, y_test = EXAMPLE
    train, test = (pd.DataFrame(rows, columns=["weather", "leave"]) for rows in (X, X_test))
    assert lookup_report(train.astype("category"), y, test[["leave", "weather"]], y_test) == twin(*EXAMPLE)
    with pytest.raises(InputError, match="different column names"):
        lookup_report(train, y, test.rename(columns={"leave": "hour"}), y_test)


def test_the_lookup_table_beats_the_majority_on_a_long_commute_log():
    inputs = (*commute_log(5_000, 1), *commute_log(2_000, 2))
    floor, lookup, majority, _ = report = lookup_report(*inputs)
    assert report == twin(*inputs)
    assert floor > 0.1 and lookup < majority - 0.1


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        (([], [], [[1]], ["a"]), "X_train has no rows"),
        (([[1]], ["a"], [], []), "X_test has no rows"),
        (([[]], ["a"], [[]], ["a"]), "rows of X_train are empty"),
        (([[1, 2], [1], [1, 2, 3]], list("abc"), [[1, 2]], ["a"]), r"X_train\[1\] has 1 value, but X_train\[0\] has 2"),
        (([[1]], ["a"], [[1]] * 2_500 + [[]], ["a"] * 2_501), r"X_test\[2500\] has 0 values"),
        (([[1, 2]], ["a"], [[1]], ["a"]), "Training rows have 2 values, but test rows have 1"),
        (([[1], [2]], ["a"], [[1]], ["a"]), "y_train has 1 label for 2 rows"),
        ((["sun", "fog"], ["a", "b"], [[1]], ["a"]), r"X_train\[0\] is not a list"),
        ((None, ["a"], [[1]], ["a"]), "X_train is not a table"),
        (([[1]], ["a"], [[1]], "a"), "y_test is not one column"),
        (([[[1]]], ["a"], [[1]], ["a"]), "A cell holds a list"),
    ],
)
def test_bad_input_is_refused_with_its_cause(inputs, message):
    with pytest.raises(InputError, match=message):
        lookup_report(*inputs)

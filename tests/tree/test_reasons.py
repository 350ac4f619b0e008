import numpy as np
import pandas as pd
import pytest

from core import InputError, grow_tree
from core.tree.reasons import end_of, example_row, row_reasons, typed_row, typed_text
from tests.tree.exports.awkward import awkward_case

X = pd.DataFrame({"sky": ["Fog", "Rain", "Sun", "Sun", "Sun", "Sun", "Sun"], "hour": [6, 7, 5, 7, 7, 9, 9]})
Y = list("aabccdd")


def said(tree, **row):
    return [reason[:3] for reason in row_reasons(tree, tree.schema.encode(pd.DataFrame([row]))[:, 0])]


def test_splits_in_one_column_make_one_reason():
    tree = grow_tree(X[["hour"]][2:], Y[2:])
    assert said(tree, hour=7.25) == [("hour", "7.25", "≥ 6 and < 8")]


def test_a_category_names_its_group_only_if_that_says_more():
    tree = grow_tree(X[["sky"]], Y)
    assert said(tree, sky="Sun") == [("sky", "Sun", "")]
    assert said(tree, sky="Fog") == [("sky", "Fog", "grouped with Rain")]


def test_what_a_split_never_saw_is_explained():
    larger = "never seen here, so it takes the larger branch: Sun"
    assert said(grow_tree(X[["sky"]], Y), sky="Hail") == [("sky", "a new category", larger)]
    assert said(grow_tree(X[["sky"]], Y), sky=None) == [("sky", "blank", larger)]
    stops = [("sky", "a new category", "never seen here, so the tree stops")]
    assert said(grow_tree(X[["sky"]], Y, multiway=True), sky="Hail") == stops


@pytest.mark.parametrize("multiway", [False, True])
def test_any_row_ends_where_it_is_predicted_and_survives_being_typed(multiway):
    for seed in range(15):
        tree, rows = awkward_case(seed, "classification", multiway)
        values = tree.schema.encode(rows[:12])
        for row, end in zip(values.T, tree.apply(values), strict=True):
            assert [0, *(reason.node for reason in row_reasons(tree, row))][-1] == end_of(tree, row) == end
            typed = {column.name: typed_text(column, x) for column, x in zip(tree.schema.columns, row, strict=True)}
            np.testing.assert_array_equal(typed_row(tree, example_row(tree), typed), row)


def test_a_typing_slip_names_its_column():
    tree = grow_tree(X, Y)
    with pytest.raises(InputError, match="“7,5” does not fit “hour”"):
        typed_row(tree, example_row(tree), {"hour": "7,5"})

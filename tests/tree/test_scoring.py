import numpy as np
import pandas as pd
import pytest

from core import InputError, grow_tree, read_table
from core.tree.new_rows import awaits_date_order, read_new_rows
from core.tree.scoring import score_rows

TRAINING = b"""sky,zip,hour,spare,late
Rain,007,7,1,yes
rain ,007,9,1,yes
Rain,007,8,1,yes
Rain,007,8,1,no
Rain,A12,8,1,no
Rain,A12,7,1,no
Sun,007,7,1,no
Sun,007,8,1,no
Sun,007,7,1,no
Sun,007,7,1,no
Sun,007,11,1,yes
"""


@pytest.fixture(scope="module")
def tree():
    frame = read_table(TRAINING).frame
    return grow_tree(frame.drop(columns="late"), frame["late"])


def scored(tree, text, **answers):
    return score_rows(tree, read_new_rows(tree.schema, text.encode(), **answers).frame)


def test_rows_come_back_with_prediction_shares_and_leaf(tree):
    # Alone, this zip column would read as numbers, and the two notes as one.
    result = scored(tree, "hour;note;zip;sky\n7;Call;007;rain \n8;CALL;007;Rain\n7,5;?;007;Sun\n")
    frame = result.frame()
    assert list(frame) == ["hour", "note", "zip", "sky", "prediction", "share of no", "share of yes", "leaf"]
    assert frame["prediction"].tolist() == ["yes", "yes", "no"] and frame["share of yes"].tolist() == [1, 0.5, 0]
    assert frame["note"].tolist() == ["Call", "CALL", "?"] and frame["hour"].tolist() == [7, 8, 7.5]
    assert tree.nodes["rows"][frame["leaf"]].tolist()[:2] == [1, 2]
    assert result.warnings == ["These rows lack “spare”, which this tree never asks about."]
    assert result.tally() == [("yes", 2), ("no", 1)] and result.error() is None


def test_the_training_file_scores_as_the_tree_does(tree):
    result = scored(tree, TRAINING.decode())
    assert result.frame()["prediction"].tolist() == tree.predict(read_table(TRAINING).frame).tolist()
    assert (result.error().value, result.error().rows, result.warnings) == (pytest.approx(1 / 11), 11, [])


def test_missing_columns_are_named(tree):
    with pytest.raises(InputError, match=r"lack “hour” and “zip”|lack “zip” and “hour”"):
        scored(tree, "sky,spare\nRain,1\nSun,2\n")


def test_unseen_categories_are_counted_and_new_spellings_are_matched(tree):
    skies = ["Fog", "Fog", "Hail", "RAIN", " sun", "?"]
    result = scored(tree, "sky,zip,hour,spare\n" + "".join(f"{sky},007,7,1\n" for sky in skies))
    assert result.values[0].tolist()[:5] == [-1, -1, -1, 0, 1] and np.isnan(result.values[0, 5])
    matched, unseen = result.warnings
    assert "“RAIN” as “Rain”, “ sun” as “Sun” and “?” as a blank" in matched
    assert unseen == "In 3 rows, “sky” is something that training never saw: “Fog” (2) and “Hail” (1)."


def test_words_in_a_column_of_numbers_are_reported(tree):
    result = scored(tree, "sky,zip,hour,spare\nRain,007,early,1\nSun,007,late,2\nSun,007,late,3\n")
    assert result.warnings == ["“hour” is blank in every row, or holds nothing that reads as a number."]


def test_one_row_is_enough_and_the_files_own_columns_are_not_overwritten(tree):
    frame = scored(tree, "sky,zip,hour,prediction\nRain,007,7,mine\n").frame()
    assert frame.loc[0, ["prediction", "prediction (tree)"]].tolist() == ["mine", "yes"]


def test_levels_and_classes_that_are_not_text():
    X = pd.DataFrame({"code": pd.Categorical([1, 2, 1, 2]), "ok": [True, True, False, False]})
    result = scored(grow_tree(X, pd.Series([0, 1, 2, 3], name="y")), "code,ok,y\n2.0,True,1.0\n1,FALSE,2\n")
    assert result.frame()["prediction"].tolist() == [1, 2] and result.error().value == 0


def test_dates_that_read_two_ways_wait_for_an_answer():
    tree = grow_tree(pd.DataFrame({"on": pd.to_datetime(["2024-01-01", "2024-06-01"])}), [1.0, 2.0], task="regression")
    text = "id,on\n1,02/11/2024\n2,03/12/2024\n"
    assert awaits_date_order(tree.schema, read_new_rows(tree.schema, text.encode()))
    assert scored(tree, text, day_first=True).frame()["prediction"].tolist() == [2, 2]
    assert scored(tree, text, day_first=False).frame()["prediction"].tolist() == [1, 1]
    settled_by_another_column = "paid,on\n25/01/2024,02/11/2024\n26/01/2024,03/12/2024\n"
    assert scored(tree, settled_by_another_column).frame()["prediction"].tolist() == [2, 2]

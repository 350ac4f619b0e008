"""Identifiers, the guessed target, and columns that give the target away."""

import numpy as np
import pandas as pd
import pytest

from core.data.profile import giveaway_columns
from core.data.roles import guess_target, guess_task
from core.data.table import Table

ROWS = 400
RNG = np.random.default_rng(0)
NOISE = RNG.normal(size=ROWS)
COIN = RNG.choice(["yes", "no"], ROWS)


def table(**columns):
    return Table.from_frame(pd.DataFrame(columns))


def test_a_small_tables_names_are_left_out_despite_a_blank_or_a_repeat():
    names = [f"name {row}" for row in range(20)]
    made = table(site=[None, *names[1:]], street=[names[1], *names[1:]], kind=list("abcde") * 4, y=COIN[:20])
    assert made.left_out == {"site": "an identifier", "street": "mostly rare values"}


def test_unusable_columns_are_left_out_with_their_reasons():
    made = table(
        counter=np.arange(501, 501 + ROWS),
        PassengerId=RNG.permutation(10_000)[:ROWS],
        name=[f"name {row}" for row in range(ROWS)],
        ticket=[f"t{row // 2}" for row in range(ROWS)],
        constant=["x"] * ROWS,
        nothing=[np.nan] * ROWS,
        measurement=NOISE,
        fnlwgt=RNG.permutation(100_000)[:ROWS],
        year=np.arange(1601, 1601 + ROWS),
        speciesID=RNG.integers(0, 5, ROWS),
        paid=RNG.permutation(10_000)[:ROWS],
        ticked=np.where(NOISE > 0, "x", None),
        day=pd.date_range("2020-01-01", periods=ROWS),
    )
    assert made.left_out == {
        **dict.fromkeys(["counter", "PassengerId", "name"], "an identifier"),
        "ticket": "mostly rare values",
        "constant": "the same in every row",
        "nothing": "blank in every row",
    }
    assert made.features == ["measurement", "fnlwgt", "year", "speciesID", "paid", "ticked", "day"]


def test_a_textbook_table_keeps_its_columns_but_not_its_row_names():
    made = table(day=[f"D{row}" for row in range(10)], hours=range(1, 11), sky=list("abcdeabcde"), play=COIN[:10])
    assert made.features == ["hours", "sky", "play"]


def test_the_only_feature_is_kept_even_if_it_counts():
    assert table(x=range(ROWS), label=COIN).features == ["x", "label"]


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ({"Survived": COIN, "class": COIN, "fare": NOISE}, "Survived"),
        ({"x": NOISE, "y": NOISE, "side": COIN}, "side"),
        ({"y": COIN, "age": NOISE}, "y"),
        ({"mpg": NOISE, "origin": RNG.choice(list("abc"), ROWS)}, "mpg"),
        ({"price": NOISE, "bought": COIN}, "bought"),
        ({"a": NOISE, "b": COIN, "day": pd.date_range("2020-01-01", periods=ROWS), "id": range(ROWS)}, "b"),
        ({"a": [1], "b": [1]}, "b"),
    ],
)
def test_the_guessed_target(columns, target):
    assert guess_target(table(**columns)) == target


@pytest.mark.parametrize(
    ("values", "task"),
    [
        (range(10), "classification"),
        (range(11), "regression"),
        ([0.0, 1.0, np.nan], "classification"),
        ([0.5, 1.0], "regression"),
        (COIN, "classification"),
    ],
)
def test_the_guessed_task(values, task):
    assert guess_task(pd.Series(values)) == task


def giveaways(task, target, **columns):
    return giveaway_columns(pd.DataFrame({**columns, "target": target}), "target", list(columns), task)


def test_columns_that_give_a_class_away():
    survived = np.sort(COIN) == "yes"
    mostly = survived ^ (np.arange(ROWS) % 40 == 0)
    assert giveaways(
        "classification",
        np.sort(COIN),
        row=range(ROWS),
        name=[f"name {row:03}" for row in range(ROWS)],
        boat=np.where(mostly, RNG.integers(1, 20, ROWS), np.nan),
        recoded=survived.astype(int),
        score=survived * 10 + NOISE,
        good=survived * 3 + NOISE,
        noise=NOISE,
    ) == ["boat", "recoded", "score"]


def test_columns_that_give_a_number_away():
    target = np.exp(3 * NOISE)
    related = NOISE + RNG.normal(size=ROWS) / 2
    assert giveaways("regression", target, copy=target, log=NOISE, related=related, coin=COIN) == ["copy", "log"]


def test_a_leak_of_a_rare_class_is_found_in_a_large_table():
    rare = np.arange(300_000) % 10_000 == 0
    assert giveaways("classification", rare, refund=rare * 5.0, noise=RNG.normal(size=len(rare))) == ["refund"]


def test_tiny_tables_and_constant_targets_have_no_giveaways():
    assert giveaways("classification", COIN[:14], copy=COIN[:14]) == []
    assert giveaways("regression", np.ones(ROWS), noise=NOISE) == []

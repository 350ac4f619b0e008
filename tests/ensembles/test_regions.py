import numpy as np
import pandas as pd
import pytest

from core import bagging
from core.data.dataset import build_dataset
from core.data.schema import Column
from core.ensembles.regions import Plane
from core.tree.axis import Axis
from tests.ensembles.tables import mixed


@pytest.mark.parametrize("count", [1, 5])
def test_each_row_lies_in_a_patch_of_the_answer_that_the_model_gives_it(count):
    random = np.random.default_rng(0)
    X = pd.DataFrame({"level": random.choice([*"pqr", None], 200), "n": random.choice([1, 2, 3, np.nan], 200)})
    y = random.integers(3, size=200)
    model, train = bagging(X, y, members=5), build_dataset(X, y)
    plane = Plane.of(train)
    patches = plane.patches(plane.answers(model)[count - 1])
    assert ((patches["x2"] - patches["x"]) * (patches["y2"] - patches["y"])).sum() == pytest.approx(1)
    places = zip(plane.across.scatter(train.values[0]), plane.up.scatter(train.values[1]), strict=True)
    under = [patches[(patches.x <= x) & (x < patches.x2) & (patches.y <= y) & (y < patches.y2)] for x, y in places]
    assert [patch["answer"].item() for patch in under] == model.first(count).predict(X).tolist()


def test_axes_are_labelled_in_the_columns_own_terms():
    train = build_dataset(*mixed())
    size, colour, day = (list(axis.ticks().values()) for axis in map(Axis.of, train.schema.columns, train.values))
    assert colour == ["blank", "blue", "green", "red"]
    assert {"blank", "-2", "0", "2"} <= set(size)
    assert pd.to_datetime(day[1:], format="%Y-%m-%d").year.tolist() == [2020] * 3


@pytest.mark.parametrize("values", [[0.0], [np.nan], [5e-324, 0], [np.inf, -1e308, 1], 1e15 + np.arange(20) / 8])
def test_extreme_columns_stay_on_their_axis(values):
    axis = Axis.of(Column("x", "number"), np.array(values))
    places = np.array([*axis.place(np.array(values)), *axis.ticks()])
    assert ((places >= 0) & (places <= 1)).all()

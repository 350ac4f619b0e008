"""What holds for every method."""

import os
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest

from core import InputError, adaboost, bagging, gradient_boosting, stacking
from core.data.dataset import build_dataset
from core.ensembles.comparison import ENSEMBLES, Choices, entrants
from tests.ensembles.tables import mixed, numbers

METHODS = {
    "bagging": partial(bagging, members=15),
    "forest": partial(bagging, members=15, max_features="sqrt"),
    "adaboost": partial(adaboost, rounds=20),
    "gradient": partial(gradient_boosting, rounds=20),
    "stacking": stacking,
}
every_method = pytest.mark.parametrize("fit", METHODS.values(), ids=METHODS)


@every_method
def test_learns_from_categories_dates_and_blanks_and_answers_in_the_users_labels(fit):
    model = fit(*mixed())
    X, y = mixed(seed=1)
    predicted = model.predict(X)
    assert (predicted == y).mean() > 0.87
    assert (model.predict(X[X.columns[::-1]].assign(extra=1)) == predicted).all()
    assert set(model.predict(X.assign(colour="mauve", size=np.inf))) <= {"yes", "no"}
    assert len(model.predict(X[:0])) == 0


@every_method
def test_shuffled_labels_are_not_learnt(fit):
    X, y = numbers(4_400)
    y = np.random.default_rng(1).permutation(y)
    accuracy = (fit(X[:400], y[:400]).predict(X[400:]) == y[400:]).mean()
    assert abs(accuracy - 0.5) < 3 * np.sqrt(0.25 / 4_000)


@every_method
def test_one_class_and_useless_columns(fit):
    X = pd.DataFrame({"same": [1.0] * 4, "blank": [np.nan] * 4, "vast": [1e308, -1e308, np.inf, 0]})
    assert fit(X, ["a"] * 4).predict(X).tolist() == ["a"] * 4


@pytest.mark.parametrize("name", ["bagging", "forest", "gradient", "stacking"])
def test_regression_is_indifferent_to_the_targets_unit(name):
    X, y = numbers(120, classes=0)
    plain = METHODS[name](X, y, task="regression").predict(X)
    assert np.sqrt(np.mean((plain - y) ** 2)) < 0.6 * y.std()
    assert METHODS[name](X, y * 2.0**100, task="regression").predict(X) / 2.0**100 == pytest.approx(plain)


_DIGEST = """
import hashlib
from tests.ensembles.tables import numbers
from tests.ensembles.test_methods import METHODS
import core.ensembles.stacking as stacking
stacking.FOREST_MEMBERS = stacking.BOOSTING_ROUNDS = 2
X, y = numbers(14_000, classes=3)
models = [fit(X, y) for fit in METHODS.values()] + [METHODS["stacking"](*numbers(14_000, 0), task="regression")]
print([hashlib.sha256(model.scores(model.schema.encode(X[:3_000])).tobytes()).hexdigest() for model in models])
"""


def test_one_seed_gives_the_same_bits_on_any_number_of_threads(pytestconfig):
    def digests(threads):
        limits = dict.fromkeys(["SPLITSCOPE_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], threads)
        command = [sys.executable, "-c", _DIGEST]
        return subprocess.check_output(command, env=os.environ | limits, cwd=pytestconfig.rootpath, text=True)

    assert digests("1") == digests("4") != ""


@pytest.mark.parametrize("name", ENSEMBLES)
def test_progress_rises_and_can_cancel(name):
    train = build_dataset(*numbers(60))
    entrant = next(one for one in entrants(train, Choices(members=10, rounds=10)) if one.name == name)
    shares = []

    def cancel_halfway(share):
        shares.append(share)
        if share >= 0.5:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        entrant.fit(train, cancel_halfway)
    assert shares == sorted(shares)
    assert 0.5 <= shares[-1] < 0.7


@pytest.mark.parametrize(
    ("fit", "cause"),
    [
        (partial(bagging, members=0), "members"),
        (partial(bagging, members=2.5), "members"),
        (partial(bagging, seed=-1), "seed"),
        (partial(bagging, max_features="half"), "max_features"),
        (partial(bagging, max_features=0), "max_features"),
        (partial(bagging, task="ranking"), "task"),
        (partial(adaboost, rounds=0), "rounds"),
        (partial(adaboost, max_depth=-1), "max_depth"),
        (partial(gradient_boosting, learning_rate=0), "learning_rate"),
        (partial(gradient_boosting, learning_rate=np.nan), "learning_rate"),
        (lambda X, y: stacking(X[:1], y[:1]), "two rows"),
    ],
)
def test_bad_settings_are_refused_by_name(fit, cause):
    with pytest.raises(InputError, match=cause):
        fit(*numbers(20))

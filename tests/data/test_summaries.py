"""Each column at a glance."""

import numpy as np
import pandas as pd
import pytest

from core.data.examples import SAMPLE_FOLDER
from core.data.reading import read_table
from core.data.summaries import MOST_BARS, distribution, information, summarise


def test_information_matches_the_textbook():
    frame = read_table(SAMPLE_FOLDER / "play_tennis.csv").frame
    told = information(frame, np.arange(14), ["humidity", "wind"], "play", "classification")
    assert told.whole == pytest.approx(0.940, abs=1e-3)
    assert told.gains.to_dict() == pytest.approx({"humidity": 0.151, "wind": 0.048}, abs=1e-3)


def test_information_on_a_number_is_the_variance_that_the_best_cut_removes_from_the_given_rows():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(size=60)}).assign(y=lambda rows: rows.x + rng.normal(size=60))
    y = frame[:40].sort_values("x").y.to_numpy()
    least = min(y[:cut].var() * cut + y[cut:].var() * (40 - cut) for cut in range(1, 40)) / 40
    assert information(frame, np.arange(40), ["x"], "y", "regression").shares["x"] == pytest.approx(1 - least / y.var())


def test_summaries():
    frame = pd.DataFrame(
        {"n": [1.5, np.nan, 3], "word": ["b", "a", "b"], "day": pd.date_range("2024-01-30", periods=3)}
    )
    assert summarise(frame).values.tolist() == [
        ["number", 1, "1.5 to 3"],
        ["category", 0, "b, a"],
        ["date", 0, "2024-01-30 to 2024-02-01"],
    ]


def test_bars_count_each_class_and_the_blanks():
    values, labels = pd.Series(["a", "b", "b", None, "b"]), pd.Series(["no", "yes", "no", "yes", None])
    spread = distribution(values, labels, "classification", ("no", "yes"))
    assert (spread.bars, spread.counts.tolist()) == (["b", "a", "(blank)"], [[1, 1], [1, 0], [0, 1]])


def test_ranges_hold_the_rows_that_they_name():
    values = pd.Series(np.arange(100.0))
    spread = distribution(values, values * 2, "regression", ())
    assert spread.bars == ["under 20", "20 to <40", "40 to <60", "60 to <80", "80 or more"]
    assert (spread.counts[:, 0].tolist(), spread.means.tolist()) == ([20] * 5, [19, 59, 99, 139, 179])


@pytest.mark.parametrize(
    "values",
    [
        np.r_[np.zeros(5_000), np.arange(20)],
        np.linspace(-1, 1, 50) * 1e308,
        1e15 + np.arange(50),
        np.arange(50) * 1e-320,
        [np.nan] * 3,
        pd.Series([None] * 3, dtype="str"),
        [f"name {number}" for number in range(50)],
        pd.date_range("1700-01-01", periods=50, freq="3000D", unit="us"),
        pd.date_range("2024-01-01", periods=50, freq="1min", unit="us"),
    ],
    ids=range(9),
)
def test_any_column_fits_in_a_few_distinct_bars(values):
    spread = distribution(pd.Series(values), None, "classification", ())
    assert len(set(spread.bars)) == len(spread.bars) <= MOST_BARS + 2
    assert spread.counts.sum() == len(values)

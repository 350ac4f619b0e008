"""Small seeded tables."""

import numpy as np
import pandas as pd

from core.data.problem import pose_problem


def numbers(rows=400, classes=2, seed=0, noise=1.0):
    """Four columns that float32 holds exactly, as scikit-learn's trees need. With no classes, a numeric target."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.normal(size=(rows, 4)).astype(np.float32).astype(float), columns=list("abcd"))
    signal = (2 * X["a"] - X["b"] + X["a"] * X["c"] + noise * random.normal(size=rows)).to_numpy()
    return X, np.digitize(signal, np.quantile(signal, np.arange(1, classes) / classes)) if classes else signal


def mixed(rows=300, seed=0):
    """Numbers, categories and dates, each with blanks, and labels that mostly follow “colour”."""
    random = np.random.default_rng(seed)
    colour = random.choice(["red", "green", "blue"], rows)
    X = pd.DataFrame(
        {
            "size": random.normal(size=rows),
            "colour": colour,
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(400, size=rows), "D"),
        }
    )
    return X.mask(random.random(X.shape) < 0.05), np.where(
        (colour == "red") ^ (random.random(rows) < 0.05), "yes", "no"
    )


def problem_of(X, y, task="classification", test_share=0.25):
    return pose_problem(X.assign(target=y), "target", list(X), task, test_share)

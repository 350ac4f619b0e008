"""Stacking's linear base model: logistic or ridge regression on scaled numbers and one flag for each level."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from core.data.dataset import Dataset
from core.data.sampling import sample_rows
from core.data.schema import Schema
from core.ensembles.model import Model, seen_classes
from core.ensembles.scaling import Scaling

MOST_ROWS = 50_000


@dataclass(frozen=True, eq=False)
class Linear(Model):
    scaling: Scaling
    coefficients: np.ndarray
    intercepts: np.ndarray

    def scores(self, values: np.ndarray) -> np.ndarray:
        sums = (_design(self.schema, self.scaling, values) @ self.coefficients + self.intercepts).T
        return sums if self.schema.is_regression else np.exp(sums - sums.max(axis=0))


def fit_linear(train: Dataset, seed: int) -> Linear:
    rows = train.take(sample_rows(len(train), MOST_ROWS, seed))
    scaling = Scaling.learn(rows)
    solve = _ridge if train.schema.is_regression else _logistic
    return Linear(train.schema, seen_classes(train), scaling, *solve(_design(train.schema, scaling, rows.values), rows))


def _design(schema: Schema, scaling: Scaling, values: np.ndarray) -> Any:
    """Sparse, so that many levels cost nothing and no product depends on BLAS's threads.

    Each column has a slot for its number or for each of its levels, and one for a blank; the last slot is a constant.
    """
    from scipy.sparse import csr_array

    widths = np.array([(len(column.levels) or 1) + 1 for column in schema.columns])
    starts, blank = np.cumsum(widths) - widths, np.isnan(values)
    entries = np.ones((len(values) + 1, values.shape[1]))
    entries[:-1][~scaling.is_category] = scaling.standard_scores(values)
    entries[:-1][scaling.is_category] = values[scaling.is_category] >= 0
    entries[:-1][blank] = 1
    slots = np.where(blank, widths[:, None] - 1, np.where(scaling.is_category[:, None], np.maximum(values, 0), 0))
    places = np.vstack([slots + starts[:, None], np.full(values.shape[1], widths.sum())]).astype(np.int32)
    row_starts = np.arange(values.shape[1] + 1) * len(entries)
    return csr_array((entries.T.ravel(), places.T.ravel(), row_starts), (values.shape[1], widths.sum() + 1))


def _ridge(design: Any, rows: Dataset) -> tuple[np.ndarray, np.ndarray]:
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import cg

    mean, unit = rows.target.mean(), rows.target.std() or 1.0
    normal = design.T @ design + eye_array(design.shape[1])
    coefficients, _ = cg(normal, design.T @ ((rows.target - mean) / unit), rtol=1e-9, maxiter=2_000)
    return unit * coefficients[:, None], np.array([mean])


def _logistic(design: Any, rows: Dataset) -> tuple[np.ndarray, np.ndarray]:
    from sklearn.linear_model import LogisticRegression

    present, classes = np.unique(rows.target), len(rows.schema.classes)
    coefficients, intercepts = np.zeros((design.shape[1], classes)), np.full(classes, -np.inf)
    intercepts[present] = 0
    if len(present) > 1:
        fitted = LogisticRegression(max_iter=2_000).fit(design, rows.target)
        scored = present[-len(fitted.coef_) :]
        coefficients[:, scored], intercepts[scored] = fitted.coef_.T, fitted.intercept_
    return coefficients, intercepts

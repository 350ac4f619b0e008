"""What every model here has in common: it scores encoded rows, and the highest score is its answer."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, Generic, Protocol, Self, TypeVar

import numpy as np

from core.data.dataset import Dataset
from core.data.schema import Schema
from core.errors import InputError
from core.evidence import losses
from core.tree.tree import Tree
from core.workers import Progress, in_parallel, part_of, unreported

Member = TypeVar("Member")

_ROWS_WORTH_THREADS = 2_000
_ROWS_AT_ONCE = 20_000
_SCORES_AT_ONCE = 4_000_000


class Answering(Protocol):
    def answer(self, values: np.ndarray) -> np.ndarray:
        """The class code or number for each encoded row."""


@dataclass(frozen=True, eq=False)
class Model(ABC):
    schema: Schema
    classes_as_seen: np.ndarray
    """The classes that training held. Equal scores go to the earliest of them."""

    @abstractmethod
    def scores(self, values: np.ndarray) -> np.ndarray:
        """One array row for each class, or one in all for a numeric target; one column for each encoded row."""

    def forecast(self, values: np.ndarray) -> np.ndarray:
        """The scores as class shares that sum to 1, or the predicted numbers."""
        scores = self.scores(values)
        return scores if self.schema.is_regression else scores / scores.sum(axis=0)

    def decide(self, scores: np.ndarray) -> np.ndarray:
        if self.schema.is_regression:
            return scores[0].copy()
        return self.classes_as_seen[scores[self.classes_as_seen].argmax(axis=0)]

    def answer(self, values: np.ndarray) -> np.ndarray:
        return self.decide(self.scores(values))

    def predict(self, X: Any) -> np.ndarray:
        """The label or number for each row of `X`, whose columns match by name."""
        return self.schema.decode(answers_in_pieces(self, self.schema.encode(X)))

    def no_scores(self, rows: int) -> np.ndarray:
        return np.zeros((len(self.schema.classes) or 1, rows))


@dataclass(frozen=True, eq=False)
class Ensemble(Model, Generic[Member]):
    """A model whose members were added one by one, so that its first few make a model too."""

    members: tuple[Member, ...]

    @abstractmethod
    def stages(self, values: np.ndarray) -> Iterator[np.ndarray]:
        """The scores after each member. The next stage may overwrite them."""

    def scores(self, values: np.ndarray) -> np.ndarray:
        return deque(self.stages(np.ascontiguousarray(values)), maxlen=1)[0]

    def first(self, count: int) -> Self:
        return replace(self, members=self.members[:count])


def seen_classes(dataset: Dataset) -> np.ndarray:
    return np.empty(0, np.intp) if dataset.schema.is_regression else dataset.classes_as_seen


def ask_each(
    question: Callable[[Tree, np.ndarray], np.ndarray], trees: Sequence[Tree], values: np.ndarray
) -> Iterator[np.ndarray]:
    """Each tree's reply for the encoded rows, in the trees' order."""
    each = in_parallel if values.shape[1] > _ROWS_WORTH_THREADS else map
    return each(lambda tree: question(tree, values), trees)


def answers_in_pieces(model: Answering, values: np.ndarray, progress: Progress = unreported) -> np.ndarray:
    """`model.answer(values)`, without holding every row's score for every class at once."""
    rows, pieces = values.shape[1], []
    size = _ROWS_AT_ONCE if isinstance(model, Model) else max(rows, 1)
    for first in range(0, max(rows, 1), size):
        progress(first / max(rows, 1))
        pieces.append(model.answer(np.ascontiguousarray(values[:, first : first + size])))
    return np.concatenate(pieces)


def in_pieces(rows: Dataset, progress: Progress = unreported) -> Iterator[tuple[Progress, np.ndarray, Dataset]]:
    """Runs of rows whose scores fit in memory: each one's share of `progress`, its positions and its rows."""
    size = _SCORES_AT_ONCE // (len(rows.schema.classes) or 1)
    runs = np.split(np.arange(len(rows)), range(size, len(rows), size))
    for done, run in enumerate(runs):
        yield part_of(progress, done, len(runs)), run, rows.take(run) if len(runs) > 1 else rows


def losses_on(model: Answering, rows: Dataset, progress: Progress = unreported) -> np.ndarray:
    if not len(rows):
        return np.empty(0)
    return losses(answers_in_pieces(model, rows.values, progress), rows.target, rows.schema.is_regression)


def add_votes(scores: np.ndarray, answers: np.ndarray, say: float) -> None:
    """Add `say` to the score of the class that each row was given."""
    scores[answers, np.arange(len(answers))] += say


def require_whole(name: str, value: Any, least: int) -> None:
    if not (isinstance(value, Integral) and int(value) >= least):
        raise InputError(f"{name} must be a whole number from {least} up.")

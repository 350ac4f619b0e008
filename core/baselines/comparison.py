"""The majority rule, the lookup table and a tree on the same rows, and what can be concluded."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core import wording
from core.baselines.binning import binned, continuous_columns
from core.baselines.lookup import Lookup, lookup_of
from core.data.dataset import Dataset
from core.data.schema import Schema
from core.evidence import Estimate, compare, estimate, losses
from core.tree.tree import Tree

_UNBALANCED_SHARE = 0.75
_RELATIONS = {-1: "clearly better than", 0: "within noise of", 1: "clearly worse than"}


def model_names(regression: bool) -> tuple[str, str, str]:
    return "Mean" if regression else "Majority rule", "Lookup table", "Tree"


def error_on(dataset: Dataset, answers: np.ndarray) -> Estimate:
    regression = dataset.schema.is_regression
    return estimate(losses(answers, dataset.target, regression), regression)


def floor_of(train: Dataset, lookup: Lookup) -> float:
    """No rule that gives each combination one answer errs less on the training rows than the lookup table."""
    return error_on(train, lookup.train_answers).value


def answer_label(schema: Schema, answer: float) -> str:
    return wording.rounded(answer) if schema.is_regression else wording.label(schema.classes[int(answer)])


class Standing(NamedTuple):
    name: str
    train: Estimate
    test: Estimate | None
    confusion: np.ndarray
    """Rows by true class and predicted class: the test rows, or else the training rows. Empty for numbers."""


@dataclass(frozen=True, eq=False)
class Comparison:
    schema: Schema
    majority: Standing
    lookup: Standing
    tree: Standing
    guess: str
    """The majority rule's one answer."""
    exact_floor: float
    binned_floor: float | None
    unseen: int
    lonely_share: float
    """The share of training rows that are alone in their exact combination."""
    continuous: list[str]
    tree_against: tuple[int, int]
    """How the tree's test errors compare with the majority rule's and the lookup table's: see `evidence.compare`."""

    @property
    def standings(self) -> tuple[Standing, Standing, Standing]:
        return self.majority, self.lookup, self.tree

    @property
    def floor(self) -> float:
        """The floor of the lookup table that is shown."""
        return self.exact_floor if self.binned_floor is None else self.binned_floor

    @property
    def floor_is_hollow(self) -> bool:
        """Whether the floor is low just because rows seldom repeat."""
        return self.lonely_share > 0.5

    @property
    def is_unbalanced(self) -> bool:
        is_mixed = not self.schema.is_regression and self.majority.train.value > 0
        return is_mixed and 1 - self.majority.train.value >= _UNBALANCED_SHARE

    @property
    def verdict(self) -> str:
        target, regression = self.schema.target, self.schema.is_regression
        guessing = f"always guessing the mean, {self.guess}" if regression else f"always guessing “{self.guess}”"
        tree = self.tree.test or self.tree.train
        result = (
            f"misses “{target}” by {tree.text} (RMSE)"
            if regression
            else f"gets “{target}” wrong {tree.text} of the time"
        )
        if not (self.majority.test and self.lookup.test):
            return (
                f"On its own {wording.count(tree.rows, 'training row')} the tree {result}, against "
                f"{self.majority.train.text} for {guessing}; only test rows can tell if that lasts."
            )
        first, second = (_RELATIONS[outcome] for outcome in self.tree_against)
        joint = "and" if first == second else f"and {second}"
        return (
            f"On {wording.count(tree.rows, 'test row')} the tree {result}: {first} {guessing} "
            f"({self.majority.test.text}) {joint} the lookup table ({self.lookup.test.text})."
        )


def compare_models(train: Dataset, test: Dataset, tree: Tree, bins: int | None = None) -> Comparison:
    """`bins` applies to the lookup table alone: the tree finds its own cuts in the exact numbers."""
    schema, regression = train.schema, train.schema.is_regression
    exact = lookup = lookup_of(train, test.values)
    if bins is not None:
        coarse_train, coarse_test = binned(train, test, bins)
        lookup = lookup_of(coarse_train, coarse_test.values)
    on_train = np.full(len(train), lookup.majority), lookup.train_answers, tree.answer(train.values)
    on_test = np.full(len(test), lookup.majority), lookup.test_answers, tree.answer(test.values)
    majority, table, grown = (
        Standing(name, error_on(train, fitted), error_on(test, predicted), _confusion(test, predicted))
        if len(test)
        else Standing(name, error_on(train, fitted), None, _confusion(train, fitted))
        for name, fitted, predicted in zip(model_names(regression), on_train, on_test, strict=True)
    )
    by_majority, by_lookup, by_tree = (losses(predicted, test.target, regression) for predicted in on_test)
    return Comparison(
        schema,
        majority,
        table,
        grown,
        guess=answer_label(schema, lookup.majority),
        exact_floor=floor_of(train, exact),
        binned_floor=None if bins is None else table.train.value,
        unseen=int(lookup.unseen.sum()),
        lonely_share=float((exact.rows == 1).sum() / len(train)),
        continuous=[schema.names[position] for position in continuous_columns(train)],
        tree_against=(compare(by_tree, by_majority, regression), compare(by_tree, by_lookup, regression)),
    )


def _confusion(dataset: Dataset, answers: np.ndarray) -> np.ndarray:
    if dataset.schema.is_regression:
        return np.empty((0, 0), int)
    size = len(dataset.schema.classes)
    return np.bincount(dataset.target.astype(np.intp) * size + answers, minlength=size * size).reshape(size, size)


def recalls(confusion: np.ndarray) -> dict[int, Estimate]:
    """For each class that has rows, the share of them that a model finds."""
    return {
        code: estimate(np.arange(row.sum()) < row[code], regression=False)
        for code, row in enumerate(confusion)
        if row.any()
    }

"""The majority rule, the lookup table and a tree on the same rows, and what can be concluded."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core import wording
from core.baselines.binning import continuous_columns
from core.baselines.lookup import Lookup, lookup_of
from core.data.dataset import Dataset
from core.data.schema import Schema
from core.evidence import Estimate, compare, estimate, losses
from core.tree.tree import Tree

_RELATIONS = {-1: "clearly better than", 0: "within noise of", 1: "clearly worse than"}


def model_names(regression: bool) -> tuple[str, str, str]:
    return "Mean" if regression else "Majority rule", "Lookup table", "Tree"


def error_on(dataset: Dataset, answers: np.ndarray) -> Estimate:
    regression = dataset.schema.is_regression
    return estimate(losses(answers, dataset.target, regression), regression)


def answer_label(schema: Schema, answer: float) -> str:
    return wording.rounded(answer) if schema.is_regression else wording.label(schema.classes[int(answer)])


class Standing(NamedTuple):
    name: str
    train: Estimate
    test: Estimate | None
    test_losses: np.ndarray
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
    unseen: int
    lonely_share: float
    continuous: list[str]
    is_binned: bool = False

    @property
    def standings(self) -> tuple[Standing, Standing, Standing]:
        return self.majority, self.lookup, self.tree

    @property
    def floor(self) -> float:
        """No rule that gives each combination one answer errs less on the training rows than the lookup table."""
        return self.lookup.train.value

    @property
    def floor_is_hollow(self) -> bool:
        """Whether the floor is low just because rows seldom repeat."""
        return self.lonely_share > 0.5

    @cached_property
    def tree_against(self) -> list[int]:
        """How the tree's test errors compare with the majority rule's and the lookup table's: see `compare`."""
        rivals = self.majority, self.lookup
        return [compare(self.tree.test_losses, rival.test_losses, self.schema.is_regression) for rival in rivals]

    def verdict(self, plain: Callable[[str], str] = str, strong: Callable[[str], str] = str) -> str:
        """One sentence. A page passes its ways to escape text, and to stress it."""
        target, guess = (plain(wording.clipped(text, 40)) for text in (self.schema.target, self.guess))
        tree = self.tree.test or self.tree.train
        if self.schema.is_regression:
            result, guessing = f"misses “{target}” by {strong(tree.text)} (RMSE)", "always guessing the mean"
        else:
            result, guessing = f"gets “{target}” wrong in {strong(tree.text)}", f"always guessing “{guess}”"
        if not (self.majority.test and self.lookup.test):
            return (
                f"The tree {result} {self._of_rows(tree, 'training')}, against {plain(self.majority.train.text)} "
                f"for {guessing}; only test rows can tell whether that lasts."
            )
        first, second = (strong(_RELATIONS[outcome]) for outcome in self.tree_against)
        return (
            f"The tree {result} {self._of_rows(tree, 'test')}: {first} {guessing} ({plain(self.majority.test.text)}) "
            f"{'and' if first == second else f'and {second}'} the lookup table ({plain(self.lookup.test.text)})."
        )

    def _of_rows(self, error: Estimate, kind: str) -> str:
        return f"{'on' if self.schema.is_regression else 'of'} {wording.count(error.rows, f'{kind} row')}"


def compare_models(train: Dataset, test: Dataset, tree: Tree) -> Comparison:
    schema, regression = train.schema, train.schema.is_regression
    lookup, names = lookup_of(train, test.values), model_names(regression)
    guesses = np.full(len(train), lookup.majority), np.full(len(test), lookup.majority)
    table = _standing(names[1], train, test, lookup.train_answers, lookup.test_answers)
    return Comparison(
        schema,
        majority=_standing(names[0], train, test, *guesses),
        lookup=table,
        tree=_standing(names[2], train, test, tree.answer(train.values), tree.answer(test.values)),
        guess=answer_label(schema, lookup.majority),
        exact_floor=table.train.value,
        unseen=int(lookup.unseen.sum()),
        lonely_share=lookup.lonely_share,
        continuous=[schema.names[position] for position in continuous_columns(train)],
    )


def with_binned_lookup(exact: Comparison, train: Dataset, test: Dataset, lookup: Lookup) -> Comparison:
    """Bins change the lookup table alone: the tree finds its own cuts in the exact numbers."""
    table = _standing(exact.lookup.name, train, test, lookup.train_answers, lookup.test_answers)
    return replace(
        exact, lookup=table, unseen=int(lookup.unseen.sum()), lonely_share=lookup.lonely_share, is_binned=True
    )


def _standing(name: str, train: Dataset, test: Dataset, fitted: np.ndarray, predicted: np.ndarray) -> Standing:
    on_train, regression = error_on(train, fitted), train.schema.is_regression
    test_losses = losses(predicted, test.target, regression)
    if not len(test):
        return Standing(name, on_train, None, test_losses, _confusion(train, fitted))
    return Standing(name, on_train, estimate(test_losses, regression), test_losses, _confusion(test, predicted))


def _confusion(dataset: Dataset, answers: np.ndarray) -> np.ndarray:
    if dataset.schema.is_regression:
        return np.empty((0, 0), int)
    size = len(dataset.schema.classes)
    return np.bincount(dataset.target.astype(np.intp) * size + answers, minlength=size * size).reshape(size, size)

"""The models in view. Each is fitted when it is first needed, and kept until something that it depends on changes."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

from core.data.problem import Problem
from core.ensembles.comparison import BAGGING, FOREST, Entrant, Fitted, Result, cross_validate, examine
from core.ensembles.curves import Curves, bagging_curves, boosting_curves
from core.workers import Progress
from pages.parts.cache import computed, is_cached

Value = TypeVar("Value")


@dataclass(frozen=True)
class Contest:
    problem: Problem
    """Of a large table, a sample."""
    key: Hashable
    entrants: dict[str, Entrant]
    seed: int
    cross_validated: bool

    def key_of(self, name: str) -> Hashable:
        return self.key, self.entrants[name]

    def derived(self, what: str, name: str, label: str, build: Callable[[Progress], Value], *more: Hashable) -> Value:
        """Something that follows from one model, and from `more`."""
        return computed(f"ensembles-{what}-{name}", (self.key_of(name), *more), label, build, keep=1)

    def model(self, name: str) -> Any:
        return self._fitted(name).model

    def has_result(self, name: str) -> bool:
        return is_cached(f"ensembles-{'folds' if self.cross_validated else 'fit'}-{name}", (self.key_of(name),))

    def result(self, name: str) -> Result:
        if not self.cross_validated:
            return self._fitted(name).result
        entrant, train = self.entrants[name], self.problem.train
        return self.derived(
            "folds",
            name,
            f"Cross-validating: {name}",
            lambda progress: cross_validate(entrant, train, self.seed, progress),
        )

    def curves(self, name: str) -> Curves:
        trace, model = bagging_curves if name in (BAGGING, FOREST) else boosting_curves, self.model(name)
        rows = self.problem.train, self.problem.test
        return self.derived("curves", name, "Measuring tree by tree", lambda progress: trace(model, *rows, progress))

    def _fitted(self, name: str) -> Fitted:
        entrant, rows = self.entrants[name], (self.problem.train, self.problem.test)
        return self.derived("fit", name, f"Fitting: {name}", lambda progress: examine(entrant, *rows, progress))

"""What a user decides about a tree."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Literal, get_args

from core.errors import InputError

Criterion = Literal["entropy", "gain_ratio", "gini", "variance"]
Order = Literal["depth", "breadth", "best"]

NodePath = tuple[int, ...]
"""The branches that lead from the root to a node."""


@dataclass(frozen=True)
class TreeSettings:
    criterion: Criterion = "entropy"
    """A numeric target always uses variance."""
    multiway: bool = False
    order: Order = "depth"
    max_depth: int | None = None
    min_leaf: int = 1

    def __post_init__(self) -> None:
        for name, choices in (("criterion", get_args(Criterion)), ("order", get_args(Order))):
            if getattr(self, name) not in choices:
                raise InputError(f"There is no {name} “{getattr(self, name)}”. Use one of: {', '.join(choices)}.")
        if self.max_depth is not None and not (isinstance(self.max_depth, Integral) and self.max_depth >= 0):
            raise InputError("max_depth must be a whole number from 0 up, or None for no limit.")
        if not (isinstance(self.min_leaf, Integral) and self.min_leaf >= 1):
            raise InputError("min_leaf must be a whole number from 1 up.")


@dataclass(frozen=True)
class ForcedSplit:
    """A choice made for a node, in place of the greedy one.

    Without a column the node is a leaf. With only a column it takes that column's best split. A threshold or a set of
    levels that leaves one side empty makes a leaf too.
    """

    column: int | None = None
    threshold: float | None = None
    left_levels: frozenset[int] | None = None


ForcedSplits = Mapping[NodePath, ForcedSplit]

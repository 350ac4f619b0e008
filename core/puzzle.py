"""The beetle puzzle: which pupa is the last to divide a group?

`python -m core.puzzle` reads a puzzle from standard input and prints the answer, or -1.
"""

import re
import sys
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from core import wording
from core.data.dataset import Dataset, build_dataset
from core.data.limits import MAX_CELLS
from core.errors import InputError
from core.tree.grower import grow
from core.tree.settings import TreeSettings
from core.tree.tree import Tree
from core.workers import Progress, unreported

_WHOLE_NUMBER = re.compile(r"[+-]?[0-9]{1,4000}")
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,9})?")


class Pupa(NamedTuple):
    horn: Decimal
    """Exact, so that horns that a float would merge stay apart."""
    number: int
    """The puzzle's index."""
    species: int


def read_pupae(text: str) -> list[Pupa]:
    """The pupae of "N, then N lines of `index hornSize speciesID`". Empty lines are skipped, but counted."""
    numbered = enumerate(text.removeprefix("\ufeff").splitlines(), 1)
    lines = [(line, fields) for line, content in numbered if (fields := content.split())]
    if not lines:
        raise InputError("Line 1: the input is empty. Give the number of pupae, then one line for each.")
    (first, head), *rows = lines
    if not _WHOLE_NUMBER.fullmatch(head[0]) or len(head) > 1 or int(head[0]) < 0:
        raise _refusal(first, " ".join(head), "is not a number of pupae. Begin with that number, alone on its line")
    promised, pupae, line_of = int(head[0]), [], dict[int, int]()
    for line, fields in rows[:promised]:
        pupa = _read_pupa(line, fields)
        if line_of.setdefault(pupa.number, line) != line:
            raise _refusal(line, fields[0], f"is already the index on line {line_of[pupa.number]}. Give each its own")
        pupae.append(pupa)
    if len(rows) != promised:
        line = rows[promised][0] if len(rows) > promised else lines[-1][0] + 1
        raise InputError(
            f"Line {line}: line {first} gives the number of pupae as {wording.clipped(head[0], 30)}, but the input "
            f"has {len(rows):,}. Make the two agree."
        )
    return pupae


def _read_pupa(line: int, fields: list[str]) -> Pupa:
    if len(fields) != 3:
        raise _refusal(line, " ".join(fields), "is not three values. Write index, hornSize and speciesID, with spaces")
    index, horn, species = fields
    if not _WHOLE_NUMBER.fullmatch(index) or int(index) < 0:
        raise _refusal(line, index, "is not an index. Use a whole number from 0 up")
    if not _NUMBER.fullmatch(horn):
        raise _refusal(line, horn, "is not a horn size. Use a number, such as 12 or 3.5")
    if not _WHOLE_NUMBER.fullmatch(species):
        raise _refusal(line, species, "is not a speciesID. Use a whole number")
    return Pupa(Decimal(horn), int(index), int(species))


def _refusal(line: int, found: str, complaint: str) -> InputError:
    return InputError(f"Line {line}: “{wording.clipped(found, 30)}” {complaint}.")


@dataclass(frozen=True, eq=False)
class Solution:
    pupae: list[Pupa]
    """By horn and then by index, so that every group is a range of them and begins with its separator."""
    dataset: Dataset
    """Its one column is the horn's rank, which orders the pupae exactly as the horn does."""
    tree: Tree

    def group(self, node: int) -> slice:
        record = self.tree.nodes[node]
        return slice(int(record["start"]), int(record["start"] + record["rows"]))

    def separator(self, node: int) -> Pupa:
        return self.pupae[self.group(self.tree.children(node)[1]).start]

    @cached_property
    def answer(self) -> int | None:
        order = self.tree.split_order
        return self.separator(order[-1]).number if len(order) else None

    def candidates(self, node: int) -> pd.DataFrame:
        """Every pupa of a group as its separator, by horn: the size and entropy of both sides, and the weighted sum."""
        group = self.group(node)
        ranks, species = self.dataset.values[0, group], self.dataset.target[group]
        smaller = np.searchsorted(ranks, ranks)
        others = len(ranks) - smaller
        left, right = _entropy_of_first(species)[smaller], _entropy_of_first(species[::-1])[others]
        return pd.DataFrame(
            {
                "smaller": smaller,
                "smaller_entropy": left,
                "others": others,
                "others_entropy": right,
                "weighted": (smaller * left + others * right) / len(ranks),
            }
        )


def _entropy_of_first(species: np.ndarray) -> np.ndarray:
    """For each k, the entropy of the first k pupae: (k·log₂k − Σ c·log₂c) / k, where c counts a species."""
    sizes = np.arange(len(species) + 1)
    x_log_x = sizes * np.log2(np.maximum(sizes, 1))
    earlier = pd.Series(species).groupby(species).cumcount().to_numpy()
    growth = np.diff(x_log_x)
    return np.concatenate([[0.0], (growth - growth[earlier]).cumsum() / sizes[1:]])


def solve(pupae: list[Pupa], progress: Progress = unreported) -> Solution:
    """Divide one or more pupae until no group can be divided, the smaller horns first."""
    pupae = sorted(pupae)
    horns, numbers, species = (np.fromiter(column, object) for column in zip(*pupae, strict=True))
    is_new_horn = np.concatenate([[True], horns[1:] != horns[:-1]])
    ranks, kinds = is_new_horn.cumsum() - 1, len(set(species))
    # The tree counts every species in each of its nodes, and it has up to two nodes for each horn size.
    if 2 * (ranks[-1] + 1) * kinds > MAX_CELLS or kinds > np.iinfo(np.uint16).max:
        raise InputError(
            f"{kinds:,} species among {wording.count(ranks[-1] + 1, 'horn size')} would not fit in memory. "
            "Use fewer species or fewer pupae."
        )
    dataset = build_dataset(pd.DataFrame({"hornSize": ranks}), pd.Series(species, name="speciesID"), max_classes=kinds)
    # Pupae with one horn size make the same cut, and the first of them has the smallest index.
    tie_rank = numbers[is_new_horn].argsort().argsort()[ranks]
    return Solution(pupae, dataset, grow(dataset, TreeSettings(order="depth"), tie_rank=tie_rank, progress=progress))


def last_separator(text: str) -> int | None:
    """The index of the last separator, or None if no group was divided.

    The separator is the pupa with the lowest weighted entropy and, on a tie, the smaller index. Strictly smaller horns
    go one way and are finished first.
    """
    pupae = read_pupae(text)
    return solve(pupae).answer if pupae else None


def main() -> None:
    try:
        answer = last_separator(sys.stdin.buffer.read().decode(errors="replace"))
    except InputError as refusal:
        sys.exit(str(refusal))
    print(-1 if answer is None else answer)


if __name__ == "__main__":
    main()

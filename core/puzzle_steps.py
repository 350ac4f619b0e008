"""A solved beetle puzzle as its page tells it: the tree, a sentence for each group, and every candidate."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

import numpy as np
import pandas as pd

from core import wording
from core.data.generators import beetle_table
from core.puzzle import Pupa, Solution
from core.tree.search import TIE_TOLERANCE
from core.tree.tree import Tree


def example_puzzles() -> dict[str, str]:
    pupae = beetle_table(rows=20, species=4, seed=13)
    puzzles = {
        "Four species": pupae.to_csv(sep=" ", index=False, header=False).splitlines(),
        "One clean cut": ["0 1 1", "1 2 1", "2 3 2", "3 4 2"],
        "A cut that gains nothing": ["0 1 1", "1 1 2", "2 2 1", "3 2 2"],
        "A tie goes by index": ["2 1 1", "1 2 2", "0 3 1"],
        "A tie that rounding hides": ["0 2 2", "1 4 2", "2 11 1", "3 14 4", "4 47 2", "5 50 1", "6 77 1"],
    }
    return {title: "\n".join([str(len(lines)), *lines]) for title, lines in puzzles.items()}


def pupa_name(pupa: Pupa) -> str:
    return f"pupa {wording.clipped(str(pupa.number), 24)}"


def horn_text(pupa: Pupa) -> str:
    return wording.clipped(str(pupa.horn), 40)


@dataclass(frozen=True, eq=False)
class Steps:
    solution: Solution

    @cached_property
    def separators(self) -> dict[int, Pupa]:
        return {node: self.solution.separator(node) for node in self.solution.tree.split_order.tolist()}

    @cached_property
    def shows_ranks(self) -> bool:
        """Whether some separator's horn has more digits than a threshold can print."""
        return any(Decimal(repr(float(pupa.horn))) != pupa.horn for pupa in self.separators.values())

    @cached_property
    def tree(self) -> Tree:
        """The tree for the player, cut at each separator's own horn, or else at its rank from 1."""
        solution = self.solution
        nodes, schema = solution.tree.nodes.copy(), solution.tree.schema
        # "species 1" says more on a node than "1", as long as it fits there.
        if all(0 <= species < 100 for species in schema.classes):
            schema = replace(schema, target="Pupae of", classes=tuple(f"species {kind}" for kind in schema.classes))
        if self.shows_ranks:
            nodes["threshold"] = np.ceil(nodes["threshold"]) + 1
            schema = replace(schema, columns=(replace(schema.columns[0], name="horn’s rank"),))
        else:
            nodes["threshold"][list(self.separators)] = [float(pupa.horn) for pupa in self.separators.values()]
        return replace(solution.tree, nodes=nodes, schema=schema)

    @cached_property
    def questions(self) -> dict[int, str]:
        return {node: pupa_name(pupa) for node, pupa in self.separators.items()}

    @cached_property
    def captions(self) -> dict[int, str]:
        tree = self.solution.tree
        groups = zip(tree.nodes["start"].tolist(), tree.nodes["rows"].tolist(), tree.nodes["impurity"], strict=True)
        captions = {}
        for node, (start, size, entropy) in enumerate(groups):
            pupae, first = wording.count(size, "pupa", "pupae"), self.solution.pupae[start]
            if pupa := self.separators.get(node):
                captions[node] = (
                    f"{pupa_name(pupa).capitalize()}, with horn {horn_text(pupa)}, divides {pupae}: its weighted "
                    f"entropy, {max(entropy - tree.gains[node], 0):.4f}, is the lowest."
                )
            elif entropy:
                captions[node] = f"These {pupae} all have horn {horn_text(first)}, so they stay together."
            else:
                captions[node] = f"This group of {pupae} is all species {first.species}, so it is finished."
        return captions

    def candidates(self, node: int) -> pd.DataFrame:
        """`Solution.candidates` of a divided group, with each pupa's own values and what became of it."""
        pupae, table = self.solution.pupae[self.solution.group(node)], self.solution.candidates(node)
        record, winner = self.solution.tree.nodes[node], pupae.index(self.separators[node])
        tied = table["weighted"] <= table["weighted"][winner] + TIE_TOLERANCE * record["impurity"]
        outcome = np.select(
            [table.index == winner, table["smaller"] == 0, tied],
            ["separator", "separates nothing", "tied, larger index"],
            "",
        )
        own = {
            "pupa": [str(pupa.number) for pupa in pupae],
            "horn": [horn_text(pupa) for pupa in pupae],
            "species": [str(pupa.species) for pupa in pupae],
        }
        return pd.DataFrame(own).join(table).assign(outcome=outcome)


def best_first(candidates: pd.DataFrame) -> pd.DataFrame:
    outcome = candidates["outcome"]
    order = np.lexsort((candidates["weighted"].round(10), outcome == "separates nothing", outcome != "separator"))
    return candidates.take(order)

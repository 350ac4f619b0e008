"""A split's sum written out term by term, as homework would show it."""

from typing import NamedTuple

from core import wording
from core.tree.explain import Group, SplitSum
from core.tree.narration import amount_text, impurity_name
from core.tree.settings import TreeSettings

MOST_TERMS = 24


class Line(NamedTuple):
    name: str
    terms: str
    result: str


def _joined(terms: list[str], sign: str) -> str:
    return f" {sign} ".join(terms if len(terms) <= MOST_TERMS else [*terms[:MOST_TERMS], "…"])


def impurity_terms(settings: TreeSettings, group: Group) -> str:
    """Such as "−9/14·log₂(9/14) − 5/14·log₂(5/14)"."""
    if settings.criterion == "variance":
        return f"Σ (y − {wording.rounded(group.mean)})² / {group.weight:.0f}"
    shares = [f"{count:.0f}/{group.weight:.0f}" for count in sorted(group.counts, reverse=True) if count]
    if settings.criterion == "gini":
        return "1 − " + _joined([f"({share})²" for share in shares], "−")
    return "−" + _joined([f"{share}·log₂({share})" for share in shares], "−")


def working(settings: TreeSettings, total: SplitSum) -> list[Line]:
    def amount(value: float) -> str:
        return amount_text(settings, value)

    parent, measure = total.parent, impurity_name(settings)
    groups = [parent._replace(name="Before the split"), *total.children[:MOST_TERMS]]
    weighted = [f"{child.weight:.0f}/{parent.weight:.0f}·{amount(child.impurity)}" for child in total.children]
    lines = [
        *(Line(group.name, impurity_terms(settings, group), amount(group.impurity)) for group in groups),
        Line(f"Weighted {measure} after", _joined(weighted, "+"), amount(total.weighted)),
        Line("Gain", f"{amount(parent.impurity)} − {amount(total.weighted)}", amount(total.gain)),
    ]
    if settings.criterion == "gain_ratio":
        information = total.split_information
        lines += [
            Line(
                "Split information", impurity_terms(settings, parent._replace(counts=total.sizes)), amount(information)
            ),
            Line("Gain ratio", f"{amount(total.gain)} / {amount(information)}", amount(total.gain / information)),
        ]
    return lines

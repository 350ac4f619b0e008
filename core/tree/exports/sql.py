"""A tree as one standard SELECT, with one flat CASE."""

import datetime
import math
from collections.abc import Callable, Iterable
from fractions import Fraction

from core import wording
from core.data.schema import Column
from core.tree.exports.values import Plain, other_spellings, plain, plain_answers, plain_levels, plain_threshold
from core.tree.nodes import LEAF, MULTIWAY
from core.tree.rules import Condition, node_rules
from core.tree.tree import Tree

# Whole numbers up to here are exact in every numeric type, single precision included.
_LARGEST_BARE_NUMBER = 2**24


def to_sql(tree: Tree, table: str) -> str:
    """The first rule that holds wins, so a multiway split's own answer follows the rules of the leaves below it."""
    rules, answers, kinds = node_rules(tree), plain_answers(tree), tree.nodes["kind"].tolist()
    spell = _literal if _share_a_type(tree.schema.classes) else lambda label: _string(wording.label(label))
    tests = {column.name: _tests_of(column) for column in tree.schema.columns}
    *cases, last = [node for node in _children_first(tree) if kinds[node] in (LEAF, MULTIWAY)]
    # Leaves share most of their conditions, and each is written only once.
    shared = {id(condition): condition for node in cases for condition in rules[node]}
    written = {key: tests[condition.column.name](condition) for key, condition in shared.items()}
    lines = [f"    WHEN {' AND '.join(written[id(c)] for c in rules[n])} THEN {spell(answers[n])}" for n in cases]
    prediction = (
        "\n".join(["CASE", *lines, f"    ELSE {spell(answers[last])}", "  END"]) if cases else spell(answers[last])
    )
    return f"SELECT\n  t.*,\n  {prediction} AS prediction\nFROM {_identifier(table)} AS t\n"


def _children_first(tree: Tree) -> list[int]:
    order, waiting = [], [0]
    while waiting:
        order.append(waiting.pop())
        waiting.extend(tree.children(order[-1]))
    return order[::-1]


def _tests_of(column: Column) -> Callable[[Condition], str]:
    # Qualified, because SQLite takes a bare name that the table lacks for a string, and would say nothing.
    cell = f"t.{_identifier(column.name)}"
    return _level_tests(column, cell) if column.kind == "category" else lambda condition: _range_test(condition, cell)


def _range_test(condition: Condition, cell: str) -> str:
    limits = ((">=", condition.low), ("<", condition.high))
    bounds = [_bound(cell, sign, plain_threshold(condition.column, cut)) for sign, cut in limits if cut is not None]
    filled = " AND ".join(bounds) or f"{cell} IS NOT NULL"
    return _any_of([filled] * condition.filled + [f"{cell} IS NULL"] * condition.blank)


def _bound(cell: str, sign: str, cut: float | datetime.datetime) -> str:
    if isinstance(cut, float):
        return f"{cell} {sign} {int(cut) if cut.is_integer() and abs(cut) <= _LARGEST_BARE_NUMBER else _double(cut)}"
    if cut.time() == datetime.time():
        return f"{cell} {sign} '{cut.date()}'"
    # Without its trailing zeros, the text sorts at or before every spelling of the same moment.
    text = str(cut).rstrip("0") if cut.microsecond else str(cut).removesuffix(":00")
    return f"REPLACE({_as_text(cell)}, 'T', ' ') {sign} '{text}'"


def _level_tests(column: Column, cell: str) -> Callable[[Condition], str]:
    blanks, one_type = other_spellings(column, [None]), _share_a_type([*column.levels, *column.spellings])
    subject = cell if one_type else _as_text(cell)

    def among(values: list[Plain], *, negated: bool = False) -> str:
        literals = [_literal(value) for value in (values if one_type else _texts(values))]
        if len(literals) == 1:
            return f"{subject} {'<>' if negated else '='} {literals[0]}"
        return f"{subject} {'NOT IN' if negated else 'IN'} ({', '.join(literals)})"

    def spelled(codes: Iterable[int]) -> list[Plain]:
        levels = plain_levels(column, codes)
        return [*levels, *other_spellings(column, levels)]

    def test(condition: Condition) -> str:
        if condition.filled and condition.allowed is None:
            barred = [*spelled(condition.barred), *blanks * (not condition.blank)]
            options = [among(barred, negated=True) if barred else f"{cell} IS NOT NULL"]
        else:
            allowed = [*spelled(condition.allowed or ()) * condition.filled, *blanks * condition.blank]
            options = [among(allowed)] if allowed else []
        return _any_of(options + [f"{cell} IS NULL"] * condition.blank)

    return test


def _any_of(options: list[str]) -> str:
    return f"({' OR '.join(options)})" if len(options) > 1 else "".join(options) or "1 = 0"


def _share_a_type(values: Iterable[object]) -> bool:
    """Whether they are all text, all truth values or all numbers. Any others are compared as text."""
    types = {type(plain(value)) for value in values}
    return types <= {int, float} or types in ({str}, {bool})


def _texts(values: list[Plain]) -> list[str]:
    """The ways in which a database may have written these values in a column of text."""
    texts = []
    for value in values:
        texts.append(str(value))
        if isinstance(value, datetime.date):
            texts += [wording.label(value), value.isoformat()]
        elif isinstance(value, bool | float):
            texts.append(wording.exact(value))
    return list(dict.fromkeys(texts))


def _as_text(cell: str) -> str:
    return f"CAST({cell} AS VARCHAR(4000))"


def _identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _string(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _literal(value: Plain) -> str:
    if isinstance(value, str):
        return _string(value)
    return _double(value) if isinstance(value, float) else str(value).upper()


def _double(value: float) -> str:
    """With an exponent, which makes it a float and not a DECIMAL."""
    if math.isinf(value):
        return "9E999" if value > 0 else "-9E999"
    text = repr(value)
    # SQLite rounds twice, and can misread a decimal that lies almost halfway between two floats.
    if abs(Fraction(text) - Fraction(value)) > 0.48 * math.ulp(math.nextafter(value, 0)):
        text = f"{value:.17e}"
    return text.upper() if "e" in text else f"{text}E0"

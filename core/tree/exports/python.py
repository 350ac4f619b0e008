"""A tree as a Python module with no dependencies."""

import datetime
import math

import numpy as np

from core import wording
from core.tree.exports.values import Plain, plain, plain_answers, plain_levels, plain_threshold
from core.tree.nodes import LEAF, MULTIWAY
from core.tree.routing import sum_upward
from core.tree.rules import Condition, branch_conditions
from core.tree.tree import Tree

_OPENING = '''\
"""A decision tree grown by Splitscope. It needs nothing but Python.

`predict(row)` takes a dict from column names to values. None and NaN are blanks.
"""
'''

_IS_BLANK = """\
def _is_blank(value):
    return value is None or type(value).__name__ == "NAType" or value != value
"""

_READERS = {
    "number": """\
def _number(value):
    return None if _is_blank(value) or value == "" or _is_blank(float(value)) else float(value)
""",
    "date": """\
def _date(value):
    if _is_blank(value) or str(value) == "":
        return None
    return datetime.datetime.fromisoformat(str(value)).replace(tzinfo=None)
""",
    "category": """\
def _category(value, spellings=None):
    return None if _is_blank(value) else (spellings or {}).get(value, value)
""",
}


def to_python(tree: Tree) -> str:
    used = [tree.schema.columns[i] for i in np.unique(tree.nodes["column"][tree.nodes["kind"] != LEAF])]
    readings = []
    for column in used:
        pairs = ", ".join(f"{text!r}: {_literal(level)}" for text, level in column.spellings.items())
        spellings = f", {{{pairs}}}" if pairs else ""
        readings.append(f"        {column.name!r}: _{column.kind}(row[{column.name!r}]{spellings}),")
    inputs = ["    x = {", *readings, "    }"] if used else []
    body = ["def predict(row):", f"    # Returns {tree.schema.target!r}.", *inputs, *_decisions(tree), ""]
    kinds = {column.kind for column in used}
    helpers = [source for kind, source in _READERS.items() if kind in kinds] + [_IS_BLANK] * bool(used)
    code = "\n\n".join(["\n".join(body), *helpers])
    return _OPENING + ("\nimport datetime\n" if "datetime." in code else "") + "\n\n" + code


def _decisions(tree: Tree) -> list[str]:
    """Smaller branches are indented and return; the largest carries on below them.

    So the indentation grows with the logarithm of the tree's size, and stays within Python's limit at any depth.
    """
    answers, rows, kinds = plain_answers(tree), tree.nodes["rows"].tolist(), tree.nodes["kind"].tolist()
    sizes = np.ones((len(rows), 1))
    sum_upward(np.ascontiguousarray(tree.nodes["parent"]), sizes)
    lines: list[str] = []
    waiting: list[tuple[int | str, int]] = [(0, 1)]
    while waiting:
        item, indent = waiting.pop()
        if isinstance(item, str):
            lines.append("    " * indent + item)
            continue
        answer = f"return {_literal(answers[item])}"
        if kinds[item] == LEAF:
            waiting.append((f"{answer}  # leaf {item}: {wording.count(rows[item], 'training row')}", indent))
            continue
        tests = dict(zip(tree.children(item), map(_test, branch_conditions(tree, item)), strict=True))
        largest = max(reversed(tests), key=lambda child: sizes[child, 0])
        last_test = tests.pop(largest)
        block: list[tuple[int | str, int]] = []
        for child, test in tests.items():
            block += [(f"if {test}:", indent), (child, indent + 1)]
        if kinds[item] == MULTIWAY:
            block += [(f"if not ({last_test}):", indent), (f"{answer}  # never seen at this split", indent + 1)]
        waiting += [(largest, indent), *reversed(block)]
    return lines


def _test(branch: Condition) -> str:
    """One branch of one split, so at most one bound or one set."""
    column, cell = branch.column, f"x[{branch.column.name!r}]"
    cut = branch.high if branch.low is None else branch.low
    if not branch.filled:
        return f"{cell} is None"
    if cut is not None:
        test = f"{cell} {'<' if branch.low is None else '>='} {_literal(plain_threshold(column, cut))}"
    elif levels := plain_levels(column, branch.allowed or branch.barred):
        members = ", ".join(map(_literal, levels))
        one, many = ("==", "in") if branch.allowed else ("!=", "not in")
        test = f"{cell} {one} {members}" if len(levels) == 1 else f"{cell} {many} {{{members}}}"
        if branch.blank != bool(branch.allowed):
            return test
    else:
        return f"{cell} is not None"
    return f"{cell} is None or {test}" if branch.blank else f"{cell} is not None and {test}"


def _literal(value: Plain | None) -> str:
    value = None if value is None else plain(value)
    if isinstance(value, datetime.date):
        return f"datetime.{type(value).__name__}.fromisoformat({wording.label(value)!r})"
    return f"float('{value}')" if isinstance(value, float) and math.isinf(value) else repr(value)

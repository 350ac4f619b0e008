"""Which of the comparison's differences are real."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core import wording
from core.ensembles.comparison import ENSEMBLES, FULL_TREE, PRUNED_TREE, Result
from core.evidence import error_name, paired_p_value

_LEVEL = 0.05
_FEW_ROWS, _RARE_MISTAKES = 100, 0.25
_IN_A_SENTENCE = {"Random forest": "the random forest", "AdaBoost": "AdaBoost"}


class Verdict(NamedTuple):
    claim: str
    figures: str
    detail: str


def standings(results: Sequence[Result], rival: Result, comparisons: int | None = None) -> dict[str, int]:
    """By name: -1 where a result is really better than `rival`, 1 where it is worse, and 0 within noise.

    Holm's correction keeps the chance of any false claim to 5%, among `comparisons` that might have been made.
    """
    others, regression = [result for result in results if result is not rival], rival.training.regression
    p_values = [paired_p_value(result.test_losses, rival.test_losses, regression) for result in others]
    standing = dict.fromkeys((result.name for result in others), 0)
    for rank, position in enumerate(np.argsort(p_values)):
        if p_values[position] * ((comparisons or len(others)) - rank) >= _LEVEL:
            break
        standing[others[position].name] = -1 if others[position].test.value < rival.test.value else 1
    return standing


def against_the_tree(results: Sequence[Result]) -> dict[str, int]:
    """Each model's standing against the pruned tree. The ensembles are one family of tests, and the rest another."""
    tree = _named(results, PRUNED_TREE)
    simple = [result for result in results if result.name not in ENSEMBLES]
    return standings(simple, tree) | standings(_ensembles(results), tree)


def verdict(results: Sequence[Result], cross_validated: bool) -> Verdict:
    """`results` begins with the constant guess, and holds both trees and the ensembles."""
    guess, tree, ensembles = results[0], _named(results, PRUNED_TREE), _ensembles(results)
    regression, target_rows = tree.training.regression, "cross-validated row" if cross_validated else "test row"
    evidence = f"{error_name(regression)} on {wording.count(len(tree.test_losses), target_rows)}"
    if -1 not in standings(results, guess).values():
        return Verdict(
            f"No model clearly beats always guessing the {guess.name.lower()}",
            f"{guess.test.text} {evidence}.",
            _why_none_wins(guess),
        )
    standing = against_the_tree(results)
    better, worse = ([one for one in ensembles if standing[one.name] == side] for side in (-1, 1))
    if better:
        who = "Every ensemble" if len(better) == len(ensembles) else _names(better)
        verb = "beats" if len(better) in (1, len(ensembles)) else "beat"
        claim = f"{who} {verb} one pruned tree"
    else:
        claim = "No ensemble clearly beats one pruned tree"
    figures = f"{_span(better or ensembles)} against {tree.test.text} {evidence}."
    details = [f"{_names(worse)} {_verb(worse, 'does', 'do')} worse than that tree."] if worse else []
    if not better:
        over_full = standings(ensembles, _named(results, FULL_TREE))
        if ahead := [one for one in ensembles if over_full[one.name] < 0]:
            who = "all of them" if len(ahead) == len(ensembles) else _names(ahead)
            details.append(f"{who} {_verb(ahead, 'does', 'do')} beat one full tree, which overfits.")
    details.append(_among(ensembles))
    return Verdict(_capitalised(claim), figures, " ".join(map(_capitalised, details)))


def _why_none_wins(guess: Result) -> str:
    if guess.test.rows < _FEW_ROWS:
        return "So few rows can show only a large difference."
    if not guess.test.regression and guess.test.value < _RARE_MISTAKES:
        return "Most rows have one answer, so guessing is hard to beat. Baselines compares class by class."
    return "These columns say little about it."


def _among(ensembles: Sequence[Result]) -> str:
    lowest = min(ensembles, key=lambda result: result.test.value)
    # The lowest was picked after looking, so every pair counts as a comparison.
    standing = standings(ensembles, lowest, len(ensembles) * (len(ensembles) - 1) // 2)
    behind = [one for one in ensembles if standing.get(one.name)]
    if not behind:
        return "The ensembles are within noise of each other."
    if len(behind) == len(ensembles) - 1:
        return f"{_names([lowest])} beats every other ensemble."
    return f"{_names(behind)} {_verb(behind, 'trails', 'trail')} {_names([lowest])}; the rest are within noise of it."


def _named(results: Sequence[Result], name: str) -> Result:
    return next(result for result in results if result.name == name)


def _ensembles(results: Sequence[Result]) -> list[Result]:
    return [result for result in results if result.name in ENSEMBLES]


def _names(results: Sequence[Result]) -> str:
    return wording.listing([_IN_A_SENTENCE.get(result.name, result.name.lower()) for result in results])


def _verb(subjects: Sequence[Result], singular: str, plural: str) -> str:
    return singular if len(subjects) == 1 else plural


def _span(results: Sequence[Result]) -> str:
    errors = sorted(result.test for result in results)
    return " to ".join(dict.fromkeys([errors[0].text, errors[-1].text]))


def _capitalised(sentence: str) -> str:
    return sentence[0].upper() + sentence[1:]

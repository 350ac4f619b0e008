import math
import random
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest

from core import InputError, last_separator
from core.puzzle import read_pupae, solve


def lines(text):
    return text.replace(" / ", "\n")


def two_to_the_entropy_sum(group):
    """2^(n·H) = nⁿ / Π cᶜ, a fraction, so that weighted entropies compare without rounding."""
    counts = Counter(species for _, _, species in group).values()
    return Fraction(len(group) ** len(group), math.prod(count**count for count in counts))


def sides(group, horn):
    return [pupa for pupa in group if pupa[1] < horn], [pupa for pupa in group if pupa[1] >= horn]


def twin_separators(group):
    """The puzzle's statement, word for word, on (index, horn, species)."""
    candidates = [
        (math.prod(map(two_to_the_entropy_sum, sides(group, horn))), index, horn)
        for index, horn, _ in group
        if sides(group, horn)[0]
    ]
    if len({species for _, _, species in group}) < 2 or not candidates:
        return []
    _, index, horn = min(candidates)
    smaller, others = sides(group, horn)
    return [index, *twin_separators(smaller), *twin_separators(others)]


def random_puzzle(seed):
    dice = random.Random(seed)
    size, horns, species = dice.randint(1, 28), dice.choice([3, 8, 40]), dice.randint(1, 5)
    spell = dice.choice([str, lambda horn: f"{horn / 4 - 3}", lambda horn: str(10**30 + horn)])
    rows = [(i, spell(dice.randrange(horns)), dice.randrange(species)) for i in dice.sample(range(99), size)]
    text = "\n".join([str(size), *(" ".join(map(str, row)) for row in rows)])
    return text, [(index, Fraction(horn), kind) for index, horn, kind in rows]


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("4 / 0 1 1 / 1 2 1 / 2 3 2 / 3 4 2", 2),
        ("2 / 0 0 1 / 1 2 2", 1),
        ("3 / 0 1 1 / 1 2 2 / 2 3 1", 2),
        ("4 / 0 1 1 / 1 1 2 / 2 2 1 / 3 2 2", 2),
        ("7 / 0 2 2 / 1 4 2 / 2 11 1 / 3 14 4 / 4 47 2 / 5 50 1 / 6 77 1", 5),
        ("3 / 2 1 1 / 1 2 2 / 0 3 1", 1),
        ("0", None),
        ("1 / 0 5 1", None),
        ("2 / 0 1 7 / 1 2 07", None),
        ("3 / 0 5 1 / 1 5.0 2 / 2 0.5e1 3", None),
        ("2 / 0 0.1 1 / 1 0.10000000000000000001 2", 1),
        ("2 / 0 1e999 1 / 1 -1e999 2", 0),
        (f"3 / {10**20 + 1} 1 1 / {10**20 + 3} 2 {10**25} / {10**20 + 2} 3 1", 10**20 + 3),
        ("\ufeff2\r\n\r\n 0\t0  1\r\n1 2 2\r\n\r\n", 1),
    ],
)
def test_known_answers(text, answer):
    assert last_separator(lines(text)) == answer


def test_every_separator_matches_the_exact_twin():
    for seed in range(600):
        text, pupae = random_puzzle(seed)
        solution, expected = solve(read_pupae(text)), twin_separators(pupae)
        assert [solution.separator(node).number for node in solution.tree.split_order] == expected, text
        assert solution.answer == (expected[-1] if expected else None)


def test_every_candidate_of_every_step_matches_the_twin():
    for seed in range(40):
        text, pupae = random_puzzle(seed)
        solution = solve(read_pupae(text))
        for node in solution.tree.split_order:
            members = solution.pupae[solution.group(node)]
            group = [pupa for pupa in pupae if members[0].horn <= pupa[1] <= members[-1].horn]
            assert len(group) == len(members)
            for pupa, row in zip(members, solution.candidates(node).itertuples(), strict=True):
                smaller, others = sides(group, pupa.horn)
                bits = [math.log2(two_to_the_entropy_sum(side)) for side in (smaller, others)]
                assert (row.smaller, row.others) == (len(smaller), len(others))
                assert [row.smaller * row.smaller_entropy, row.others * row.others_entropy] == pytest.approx(bits)
                assert row.weighted == pytest.approx(sum(bits) / len(group))


def test_the_first_example_scores_as_stated():
    scores = solve(read_pupae(lines("4 / 0 1 1 / 1 2 1 / 2 3 2 / 3 4 2"))).candidates(0)["weighted"]
    assert scores.round(4).tolist()[1:] == [0.6887, 0, 0.6887]


def puzzle_of(species):
    return "\n".join([str(len(species)), *(f"{index} {index} {kind}" for index, kind in enumerate(species))])


def test_a_chain_deeper_than_python_can_recurse():
    assert last_separator(puzzle_of([index % 2 for index in range(2_000)])) == 1_999


def test_more_species_than_a_target_may_have_classes():
    assert last_separator(puzzle_of(range(512))) == 511


def test_a_puzzle_too_large_for_memory_is_refused():
    with pytest.raises(InputError, match="6,000 species among 6,000 horn sizes would not fit"):
        last_separator(puzzle_of(range(6_000)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "Line 1: the input is empty"),
        ("two / 0 1 1", "Line 1: “two” is not a number of pupae"),
        ("-1", "Line 1: “-1” is not a number of pupae"),
        ("0 1 1 / 1 2 2", "Line 1: “0 1 1” is not a number of pupae"),
        ("2 / 0 1 1 / 1 2", "Line 3: “1 2” is not three values"),
        ("2 /  / 0 1 1 / 1 nan 2", "Line 4: “nan” is not a horn size"),
        ("1 / 0 1,5 1", "Line 2: “1,5” is not a horn size"),
        ("1 / -1 1 1", "Line 2: “-1” is not an index"),
        ("1 / 0 1 stag", "Line 2: “stag” is not a speciesID"),
        ("2 / 4 1 1 / 4 2 2", "Line 3: “4” is already the index on line 2"),
        ("3 / 0 1 1 / 1 2 2", "Line 4: line 1 gives the number of pupae as 3, but the input has 2"),
        ("1 / 0 1 1 / 1 2 2", "Line 3: line 1 gives the number of pupae as 1, but the input has 2"),
        (f"{10**30} / 0 1 1", "Line 3: line 1 gives"),
    ],
)
def test_malformed_input_names_its_line(text, message):
    with pytest.raises(InputError, match=message):
        last_separator(lines(text))


@pytest.mark.parametrize(
    ("given", "printed", "complaint"),
    [
        (b"2\n0 0 1\n1 2 2\n", "1", ""),
        (b"1\n0 0 1\n", "-1", ""),
        (b"1\n0 x 1\n", "", "Line 2: “x” is not a horn size. Use a number, such as 12 or 3.5."),
    ],
)
def test_the_command_line(given, printed, complaint):
    command = [sys.executable, "-X", "utf8", "-m", "core.puzzle"]
    done = subprocess.run(command, input=given, capture_output=True, cwd=Path(__file__).parents[1])
    assert (done.stdout.decode().strip(), done.stderr.decode().strip()) == (printed, complaint)
    assert done.returncode == bool(complaint)

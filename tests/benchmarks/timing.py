"""What every benchmark shares: a way to time rivals side by side, and a row of the results table."""

import time
from typing import NamedTuple


class Result(NamedTuple):
    work: str
    seconds: float
    peer: str
    peer_seconds: float
    target: float | None
    """The least `peer_seconds / seconds` that is aimed at."""
    note: str = ""


def race(*rivals, rounds=3, budget=8.0):
    """Each function's best time in seconds. They take turns; one that has used its `budget` sits the rest out."""
    times = [[] for _ in rivals]
    for _ in range(rounds):
        for rival, taken in zip(rivals, times, strict=True):
            if sum(taken) < budget:
                start = time.perf_counter()
                rival()
                taken.append(time.perf_counter() - start)
    return [min(taken) for taken in times]

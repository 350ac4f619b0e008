"""Which columns matter: how much worse a model does on held-out rows when one column is shuffled."""

import numpy as np
import pandas as pd

from core import wording
from core.data.dataset import Dataset
from core.data.sampling import sample_rows
from core.ensembles.model import Answering, losses_on
from core.evidence import error_name, error_text, losses, mean_error
from core.workers import Progress, unreported

MOST_ROWS = 2_000
MOST_SHUFFLES = 10
_SHUFFLED_ROWS = 6_000


def permutation_importance(
    model: Answering, held_out: Dataset, seed: int = 0, progress: Progress = unreported
) -> pd.DataFrame:
    """For each `column`, most important first: the `rise` in error, and its 95% interval from `low` to `high`."""
    from scipy.special import stdtrit

    rows = held_out.take(sample_rows(len(held_out), MOST_ROWS, seed))
    count, regression, random = len(rows), rows.schema.is_regression, np.random.default_rng(seed)
    shuffles = min(MOST_SHUFFLES, _SHUFFLED_ROWS // count)
    before, values = losses_on(model, rows), np.tile(rows.values, shuffles)
    usual, multiplier = mean_error(before.sum(), count, regression), stdtrit(max(count - 1, 1), 0.975)
    found = []
    for column, original in enumerate(rows.values):
        progress(column / len(values))
        values[column] = np.concatenate([random.permutation(original) for _ in range(shuffles)])
        extra = (losses(model.answer(values).reshape(shuffles, count), rows.target, regression) - before).mean(axis=0)
        values[column] = np.tile(original, shuffles)
        reach = multiplier * extra.std() / np.sqrt(max(count - 1, 1))
        totals = before.sum() + extra.sum() + count * np.array([0, -reach, reach])
        found.append(mean_error(totals, count, regression) - usual)
    frame = pd.DataFrame(found, columns=["rise", "low", "high"]).assign(column=rows.schema.names, rows=count)
    return frame.sort_values("rise", ascending=False, kind="stable", ignore_index=True)


def importance_sentence(importances: pd.DataFrame, regression: bool) -> str:
    real, name = importances[importances["low"] > 0], error_name(regression)
    if real.empty:
        return f"Shuffling any one column changes the {name} by no more than noise."
    top, *others = (f"“{column}”" for column in real["column"])
    rise = error_text(real["rise"].iloc[0], regression).replace("%", " points")
    also = f" {wording.listing(others, most=3)} {'matters' if len(others) == 1 else 'matter'} too." if others else ""
    return f"Shuffling {top} adds {rise} to the {name}.{also}"

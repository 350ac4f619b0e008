"""Where stacking's base models go wrong together. A blend can only mend what some of them get right."""

import numpy as np

from core import wording
from core.ensembles.stacking import Stacking

_WORST_SHARE = 0.2


def mistakes(model: Stacking) -> np.ndarray:
    """By base model and training row, out of fold: a wrong class, or a miss among the worst fifth of all misses."""
    bar = np.quantile(model.fold_losses, 1 - _WORST_SHARE) if model.schema.is_regression else 0
    return model.fold_losses > bar


def shared_mistakes(model: Stacking) -> np.ndarray:
    """For each pair of base models, how many rows both get wrong. A model's own count is on the diagonal."""
    wrong = mistakes(model).astype(np.int64)
    return wrong @ wrong.T


def overlap_sentence(model: Stacking) -> str:
    wrong = mistakes(model)
    by_all, by_any = wrong.all(axis=0).sum(), wrong.any(axis=0).sum()
    if not by_any:
        return "No base model makes a mistake, so there is nothing to mend."
    verb = "miss badly on" if model.schema.is_regression else "are wrong on"
    rows = wording.count(by_all, "row")
    return f"All five {verb} {rows}. On {by_any - by_all:,} more, only some: there a blend can help."

"""The two ends of a model's scale: always guessing the majority, and a lookup table of every combination."""

from core.baselines.lookup import lookup_predictions, majority_prediction
from core.baselines.report import lookup_report

__all__ = ["lookup_predictions", "lookup_report", "majority_prediction"]

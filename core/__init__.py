"""Splitscope's logic. Nothing here imports Streamlit."""

from core.anomalies.scores import anomaly_scores
from core.anomalies.thresholds import flag_anomalies
from core.data.generators import commute_log
from core.data.reading import read_table
from core.errors import InputError
from core.tree.grower import grow_tree

__all__ = ["InputError", "anomaly_scores", "commute_log", "flag_anomalies", "grow_tree", "read_table"]

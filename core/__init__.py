"""Splitscope's logic. Nothing here imports Streamlit."""

from core.anomalies.scores import anomaly_scores
from core.anomalies.thresholds import flag_anomalies
from core.errors import InputError

__all__ = ["InputError", "anomaly_scores", "flag_anomalies"]

"""Splitscope's logic. Nothing here imports Streamlit.

Each public name is imported when it is first used, so that a page loads only what it needs.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "InputError": "core.errors",
    "read_table": "core.data.reading",
    "commute_log": "core.data.generators",
    "grow_tree": "core.tree.grower",
    "last_separator": "core.puzzle",
    "lookup_report": "core.baselines",
    "bagging": "core.ensembles.bagging",
    "adaboost": "core.ensembles.adaboost",
    "gradient_boosting": "core.ensembles.gradient",
    "stacking": "core.ensembles.stacking",
    "anomaly_scores": "core.anomalies.scores",
    "flag_anomalies": "core.anomalies.thresholds",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'core' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)

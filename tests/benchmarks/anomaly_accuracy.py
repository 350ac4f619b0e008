"""Print each detector's ROC-AUC beside the published one: python -m tests.benchmarks.anomaly_accuracy FOLDER"""

import sys
from pathlib import Path

import pandas as pd
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import minmax_scale

from core import anomaly_scores
from core.anomalies.scores import METHODS
from tests.benchmarks.anomalies import peer_scores

# Han and others (2022), ADBench, Table D4.
PUBLISHED = {
    "thyroid": {"knn": 95.9, "lof": 86.9, "isolation": 98.3},
    "breastw": {"knn": 97.0, "lof": 40.6, "isolation": 98.3},
    "pima": {"knn": 73.4, "lof": 65.7, "isolation": 72.9},
}


def main(folder):
    print("| File | Detector | Splitscope | scikit-learn, whole file | Published |\n|---|---|--:|--:|--:|")
    for file, published in PUBLISHED.items():
        X = pd.read_csv(folder / f"{file}.csv")
        truth = X.pop("label")
        for method, name in METHODS.items():
            others = "– | –"
            if method in published:
                others = f"{100 * roc_auc_score(truth, peer_scores(minmax_scale(X), method)):.1f} | {published[method]}"
            print(f"| {file} | {name} | {100 * roc_auc_score(truth, anomaly_scores(X, method)):.1f} | {others} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Print each detector's time and peak memory as rows grow: python -m tests.benchmarks.anomaly_scaling"""

import time
import tracemalloc

import numpy as np

from core import anomaly_scores
from core.anomalies.scores import METHODS
from tests.benchmarks.anomalies import clusters


def measure(X, method):
    """Seconds in all, the longest wait between two reports of progress, and the peak of memory in MB."""
    moments = [time.perf_counter()]
    anomaly_scores(X, method, progress=lambda share: moments.append(time.perf_counter()))
    seconds = time.perf_counter() - moments[0]
    tracemalloc.start()  # it slows the work, so memory has a run of its own
    anomaly_scores(X, method)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, np.diff(moments).max(), peak / 1e6


def main():
    X, _ = clusters(1_000_000, 20)
    print("| Detector | Rows × 20 | Seconds | Longest wait for progress | Peak MB |\n|---|--:|--:|--:|--:|")
    for method, name in METHODS.items():
        anomaly_scores(X[:100], method)
        for rows in 250_000, 1_000_000:
            print("| {} | {:,} | {:.2f} | {:.2f} | {:.0f} |".format(name, rows, *measure(X[:rows], method)), flush=True)


if __name__ == "__main__":
    main()

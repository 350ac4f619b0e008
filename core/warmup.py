"""Load the tree's kernels while the browser is still opening. Without a cache on disk, that compiles them."""

import threading
from functools import cache

import numpy as np

from core.data.dataset import Dataset
from core.data.schema import Column, Schema
from core.tree.explain import gain_curve
from core.tree.grower import grow
from core.tree.history import error_by_step
from core.tree.settings import ForcedSplit, TreeSettings


@cache
def kernels_loaded() -> threading.Event:
    """The first call starts the loading."""
    loaded = threading.Event()

    def load() -> None:
        try:
            schema = Schema((Column("x", "number"),), "y", "classification", (0, 1))
            dataset = Dataset(schema, np.array([[0.0, 1.0, 2.0]]), np.array([0, 1, 0], np.uint16))
            # A forced split takes the steps one by one, as a large table does.
            error_by_step(grow(dataset, TreeSettings(), forced={(): ForcedSplit(0)}), dataset)
            gain_curve(dataset, TreeSettings(), np.arange(2), 0)
        finally:
            loaded.set()

    threading.Thread(target=load, name="splitscope-kernels", daemon=True).start()
    return loaded

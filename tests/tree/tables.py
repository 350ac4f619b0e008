"""Small random tables, full of ties, duplicates and blanks."""

import numpy as np
import pandas as pd


def random_table(seed, classes=None, most_rows=36):
    """The frame, the same columns as (values, is_category) with None for blanks, and a target."""
    random = np.random.default_rng(seed)
    size = int(random.integers(2, most_rows))
    columns = []
    for _ in range(random.integers(1, 5)):
        is_category = random.random() < 0.45
        codes = random.integers(random.choice([2, 3, 6] if is_category else [2, 4, 30]), size=size)
        values = ["fbdace"[code] if is_category else code * 0.7 - 2 for code in codes]
        blank = random.random(size) < random.choice([0, 0, 0.25])
        columns.append(([None if gone else value for value, gone in zip(values, blank, strict=True)], is_category))
    if random.random() < 0.3:
        columns.append(columns[0])
    frame = pd.DataFrame(
        {f"c{i}": pd.Series(x, dtype="str" if is_category else float) for i, (x, is_category) in enumerate(columns)}
    )
    return frame, columns, random.integers(classes or random.integers(2, 6), size=size).tolist()

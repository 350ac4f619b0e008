"""Two classes of points in the plane, with planted outliers, so that the truth is known."""

import numpy as np
import pandas as pd

FEATURES = ["width", "height"]
CLASS, PLANTED = "class", "planted"
MIDDLE, HALF_FIELD = 10.0, 7.0
FARTHEST_CENTRE = 3.5  # from the middle, along each axis
CLEARING = 2.5  # no outlier is planted this close to a class centre


def planted_outliers(
    size: int = 200, spread: float = 1.0, overlap: float = 0.2, share: float = 0.05, seed: int = 0
) -> pd.DataFrame:
    """`size` points, of which `share` are strewn evenly over the field, clear of both class centres.

    The others are normal around their class's centre, with standard deviation `spread`. The centres draw together as
    `overlap` goes from 0 to 1. One seed gives the same points throughout, so they glide as a setting changes.
    """
    normal, strewn = np.random.default_rng(seed).spawn(2)
    centres = MIDDLE + (1 - overlap) * FARTHEST_CENTRE * np.array([[-1, -1], [1, 1]])
    classes = np.arange(size) % 2
    points = centres[classes] + spread * normal.normal(size=(size, 2))

    planted = np.arange(size) >= size - round(share * size)
    spots = MIDDLE + strewn.uniform(-HALF_FIELD, HALF_FIELD, (4 * size + 100, 2))
    clear = np.linalg.norm(spots[:, None] - centres, axis=2).min(axis=1) > CLEARING
    points[planted] = spots[clear][: planted.sum()]

    frame = pd.DataFrame(points.round(4), columns=FEATURES)
    return frame.assign(**{CLASS: np.array(["A", "B"])[classes], PLANTED: np.where(planted, "yes", "no")})

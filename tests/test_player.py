import numpy as np
import pandas as pd

from core import grow_tree, palette, wording
from core.data.limits import MAX_CLASSES
from core.player.data import player_data


def test_no_two_classes_share_a_colour():
    colours = palette.class_colours(MAX_CLASSES)
    assert len({*colours, palette.MUTED}) == MAX_CLASSES + 1
    assert palette.class_colours(3) == colours[:3]


def test_the_legend_names_each_leafs_own_class():
    rows = np.arange(26)
    data = player_data(grow_tree(pd.DataFrame({"x": rows}), [chr(ord("A") + row) for row in rows]))
    named = dict(data["legend"])
    leaves = [node for node in data["nodes"] if not node["step"]]
    assert len(leaves) == 26
    assert all(named[leaf["mix"][0][0]] == leaf["answer"] for leaf in leaves)


def test_numbers_stay_apart_and_short():
    assert [wording.share_of(0.38, name) for name in ("died", "1")] == ["38% died", "38% “1”"]
    assert [wording.short(value) for value in (999_999, 6_311_111_264)] == ["999,999", "6.31×10⁹"]
    assert wording.elided("measurement_number_12", 11) == "measu…er_12"

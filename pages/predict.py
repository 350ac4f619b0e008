"""Use the tree: follow one row, score a file, or take the tree home."""

from pages.parts import view
from pages.parts.predict import new_rows, one_row, take_home
from pages.parts.predict.tree_in_use import offer_saved_tree, tree_in_use

TABS = {
    "Score a file": new_rows.draw,
    "Rules": take_home.draw_rules,
    "Take it home": take_home.draw_downloads,
    "Open a saved tree": offer_saved_tree,
}

model = tree_in_use()
one_row.draw(model)
label, tab = view.tabs("predict_tab", list(TABS))
with tab:
    TABS[label](model)

"""Whether many trees beat one on this table, and how bagging, boosting and stacking combine them."""

from pages.parts import view
from pages.parts.ensembles import bagging, boosting, columns, comparison, regions, stacking

VIEWS = {
    "Bagging": bagging.draw,
    "Boosting": boosting.draw,
    "Stacking": stacking.draw,
    "Decision regions": regions.draw,
    "Columns that matter": columns.draw,
}

contest = comparison.draw()
labels = list(VIEWS)
if len(contest.problem.schema.columns) == 2:
    labels.sort(key=lambda label: VIEWS[label] is not regions.draw)
label, tab = view.tabs("ensemble", labels)
with tab:
    VIEWS[label](contest)

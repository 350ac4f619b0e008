"""A growing tree's arrays, and the kernel calls that take its deepest nodes one level further."""

from collections.abc import Callable

import numpy as np

from core.data.dataset import Dataset
from core.errors import InputError
from core.tree import routing, search
from core.tree.impurity import summarise
from core.tree.levels import Plan, draw_columns, grow_levels, no_scores_yet
from core.tree.nodes import NODE
from core.tree.settings import TreeSettings
from core.tree.thresholds import place_thresholds
from core.workers import share_out, threads_at_hand

_CELLS_WORTH_THREADS = 60_000
_CRITERIA = {"entropy": search.ENTROPY, "gain_ratio": search.GAIN_RATIO}
_EMPTY = np.empty(0)


def _scoring(criterion: int, weights: np.ndarray, whole_weights: bool) -> search.Scoring:
    total = weights.sum()
    if criterion == search.SQUARES or not whole_weights or total > 4 * len(weights):
        return search.Scoring(criterion, _EMPTY)
    counts = np.arange(total + 1)
    counts[1:] *= np.log2(counts[1:])
    return search.Scoring(criterion, counts)


def _enlarged(array: np.ndarray, length: int) -> np.ndarray:
    if length <= len(array):
        return array
    larger = np.zeros((2 * length, *array.shape[1:]), array.dtype)
    larger.view(np.uint8)[: len(array.view(np.uint8))] = array.view(np.uint8)
    return larger


class Frontier:
    """The nodes `first:count` are the deepest so far. Their rows are ranges of `members` and of every lane."""

    def __init__(
        self,
        dataset: Dataset,
        settings: TreeSettings,
        weights: np.ndarray | None = None,
        numeric_target: np.ndarray | None = None,
        tie_rank: np.ndarray | None = None,
        max_features: int | None = None,
        seed: int = 0,
    ) -> None:
        size, columns = len(dataset), dataset.schema.columns
        regression = numeric_target is not None or dataset.schema.is_regression
        target = dataset.target if numeric_target is None else np.array(numeric_target, np.float64)
        row_weights = np.ones(size) if weights is None else np.array(weights, np.float64)
        members = np.arange(size, dtype=np.uint32)
        lanes, lane_of, has_ties = dataset.sorted_rows
        # The dataset's order is shared, and stays as it is: the first partition writes to these lanes instead.
        if weights is None or row_weights.all():
            own_lanes = np.empty_like(lanes)
        else:
            kept = row_weights > 0
            members = members[kept]
            own_lanes = np.empty((len(lanes), len(members) + 1), np.uint32)
            routing.keep_rows(lanes, kept, own_lanes)
            lanes = own_lanes
        if not len(members):
            raise InputError("Every row has a weight of 0. Give at least one row some weight.")
        self.data = search.Rows(
            values=dataset.values,
            members=members,
            lanes=lanes,
            lane_of=lane_of,
            has_ties=has_ties,
            labels=np.zeros(size, np.uint16) if regression else target,
            amounts=np.empty(size) if regression else row_weights,
            weights=row_weights,
            tie_rank=_EMPTY if tie_rank is None else np.array(tie_rank, np.float64),
            weighted=weights is not None,
            regression=regression,
            multiway=bool(settings.multiway),
            min_leaf=min(int(settings.min_leaf), size),
        )
        criterion = search.SQUARES if regression else _CRITERIA.get(settings.criterion, search.SQUARES)
        self.scoring = _scoring(criterion, row_weights, weights is None or np.asarray(weights).dtype.kind in "biu")

        self._own_data = self.data._replace(lanes=own_lanes)

        width, levels = 1 if regression else len(dataset.schema.classes), max(len(c.levels) for c in columns)
        self._plan = Plan(
            numbers=target if regression else _EMPTY,
            is_date=np.array([column.kind == "date" for column in columns]),
            sides=np.empty(size, np.uint32 if settings.multiway and levels > 254 else np.uint8),
            lottery=np.random.SeedSequence(seed).generate_state(1, np.uint64),
            max_features=max_features or len(columns),
            max_depth=size if settings.max_depth is None else min(int(settings.max_depth), size),
            most_children=max(levels + 1 if settings.multiway else 0, 2),
            most_levels=levels,
        )
        self._threads = threads_at_hand() if len(members) * len(columns) > _CELLS_WORTH_THREADS else 1
        self._spares = np.empty((self._threads, len(members) + levels + 2), np.uint32)
        self._scratches = [search.new_scratch(width, levels, 0) for _ in range(self._threads)]
        self.scratch = search.new_scratch(width, levels, len(members))

        room = min(2 * len(members), 2 << min(self._plan.max_depth, 11))
        self.nodes, self.sums = np.zeros(room, NODE), np.zeros((room, width))
        self.routes, self.routes_used = np.zeros((min(room * levels, 4096), 2), np.int32), 0
        self.nodes[0]["parent"], self.nodes[0]["rows"] = -1, len(members)
        self.first, self.count, self._open_rows = 0, 1, 0
        self._summarise()

    @property
    def deepest(self) -> np.ndarray:
        return self.nodes[self.first : self.count]

    @property
    def deepest_sums(self) -> np.ndarray:
        return self.sums[self.first : self.count]

    @property
    def depth(self) -> int:
        return int(self.nodes[self.first]["depth"])

    def is_open(self) -> bool:
        return self._open_rows > 0

    def is_worth_threads(self) -> bool:
        return self._threads_for(len(self.data.values)) > 1

    def grow_alone(self) -> None:
        """Take as many levels as one kernel call may, on this thread."""
        self._reserve()
        scratches, extent = (
            (self._scratches[0], self.scratch),
            (self.first, self.count, self.routes_used, self._open_rows),
        )
        arrays = self._spares[0], self.nodes, self.sums, self.routes
        self.first, self.count, self.routes_used, self._open_rows = grow_levels(
            self.data, self._own_data, self.scoring, self._plan, scratches, *arrays, extent
        )
        self.data = self._own_data

    def score(self, narrow: Callable[[np.ndarray], None] | None = None) -> np.ndarray:
        """The best score by column and node. `narrow` may change which columns each node tries."""
        nodes, sums = self.deepest, self.deepest_sums
        scores, untried = no_scores_yet(nodes, len(self.data.values))
        if narrow:
            narrow(untried)
        # Numbers and categories take different times, so each thread is dealt its share of both.
        threads, by_kind = self._threads_for(len(scores)), self.data.lane_of.argsort()

        def score_share(share: int) -> None:
            columns, scratch = by_kind[share::threads].copy(), self._scratches[share]
            search.score_columns(self.data, self.scoring, nodes, sums, columns, scratch, self.routes, scores)

        while draw_columns(scores, untried, self._plan.max_features, self._plan.lottery):
            share_out(score_share, range(threads))
        return scores

    def choose(self, scores: np.ndarray) -> None:
        self._reserve()
        nodes, gaps = self.deepest, np.empty((len(self.deepest), 2))
        self.routes_used = search.choose_splits(
            self.data, self.scoring, nodes, self.deepest_sums, scores, self.scratch, self.routes, self.routes_used, gaps
        )
        place_thresholds(nodes, gaps, self._plan.is_date)

    def advance(self, *, keep_sorted: bool = False) -> None:
        """Apply the chosen splits; their children become the deepest nodes."""
        data, parents, sides = self.data, self.deepest, self._plan.sides
        self.first, self.count = (
            self.count,
            routing.make_children(
                self.nodes, self.first, self.count, self.routes, data.values, data.members, sides, self._spares[0]
            ),
        )
        self._summarise()
        lanes, threads = self._own_data.lanes, self._threads_for(len(data.lanes))

        def partition_share(share: int) -> None:
            chosen, spare = np.arange(share, len(lanes), threads), self._spares[share]
            routing.partition_lanes(data.lanes, lanes, chosen, self.nodes, parents, keep_sorted, sides, spare)

        share_out(partition_share, range(threads))
        self.data = self._own_data

    def finished(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        nodes = self.nodes[: self.count].view(np.uint8).copy().view(NODE)
        return nodes, self.sums[: self.count].copy(), self.routes[: self.routes_used].copy()

    def _reserve(self) -> None:
        """Make room for the next level, however its nodes split."""
        width, rows = self.count - self.first, len(self.data.members)
        nodes = self.count + min(width * self._plan.most_children, rows)
        self.nodes, self.sums = _enlarged(self.nodes, nodes), _enlarged(self.sums, nodes)
        self.routes = _enlarged(self.routes, self.routes_used + min(width * self._plan.most_levels, rows))

    def _threads_for(self, tasks: int) -> int:
        return min(self._threads, tasks) if self._open_rows * tasks > _CELLS_WORTH_THREADS else 1

    def _summarise(self) -> None:
        data, plan, gini = self.data, self._plan, self.scoring.criterion == search.SQUARES
        self._open_rows = summarise(
            self.deepest,
            self.deepest_sums,
            data.members,
            data.labels,
            plan.numbers,
            data.weights,
            data.amounts,
            gini,
            plan.max_depth,
        )

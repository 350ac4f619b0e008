"""A growing tree's arrays, and the kernel calls that take its deepest nodes one level further."""

import numpy as np

from core.data.dataset import Dataset
from core.errors import InputError
from core.tree import routing, search
from core.tree.impurity import summarise_classes, summarise_numbers
from core.tree.nodes import NODE
from core.tree.settings import TreeSettings
from core.tree.thresholds import place_thresholds
from core.workers import THREADS, share_out

_CELLS_WORTH_THREADS = 40_000
_CRITERIA = {"entropy": search.ENTROPY, "gain_ratio": search.GAIN_RATIO}
_EMPTY = np.empty(0)


def _scoring(settings: TreeSettings, weights: np.ndarray, whole_weights: bool) -> search.Scoring:
    criterion = _CRITERIA.get(settings.criterion, search.SQUARES)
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
    ) -> None:
        size, columns = len(dataset), dataset.schema.columns
        regression = numeric_target is not None or dataset.schema.is_regression
        self.settings = settings
        self._target = dataset.target if numeric_target is None else np.array(numeric_target, np.float64)
        row_weights = np.ones(size) if weights is None else np.array(weights, np.float64)
        members = np.arange(size, dtype=np.uint32)
        lanes, lane_of, has_ties = dataset.sorted_rows
        # The dataset's order is shared, and stays as it is: the first partition writes to these lanes instead.
        if weights is None or row_weights.all():
            self._own_lanes = np.empty_like(lanes)
        else:
            kept = row_weights > 0
            members = members[kept]
            self._own_lanes = np.empty((len(lanes), len(members) + 1), np.uint32)
            routing.keep_rows(lanes, kept, self._own_lanes)
            lanes = self._own_lanes
        if not len(members):
            raise InputError("Every row has a weight of 0. Give at least one row some weight.")
        self.data = search.Rows(
            values=dataset.values,
            members=members,
            lanes=lanes,
            lane_of=lane_of,
            has_ties=has_ties,
            labels=np.zeros(size, np.uint16) if regression else self._target,
            amounts=np.empty(size) if regression else row_weights,
            weights=row_weights,
            tie_rank=_EMPTY if tie_rank is None else np.array(tie_rank, np.float64),
            weighted=weights is not None,
            regression=regression,
            multiway=bool(settings.multiway),
            min_leaf=min(int(settings.min_leaf), size),
        )
        self.scoring = _scoring(settings, row_weights, weights is None or np.asarray(weights).dtype.kind in "biu")

        width, self._levels = 1 if regression else len(dataset.schema.classes), max(len(c.levels) for c in columns)
        self._is_date = np.array([column.kind == "date" for column in columns])
        self._sides = np.empty(size, np.uint32 if settings.multiway and self._levels > 254 else np.uint8)
        self._threads = THREADS if len(members) * len(columns) > _CELLS_WORTH_THREADS else 1
        self._spares = np.empty((self._threads, len(members) + self._levels + 2), np.uint32)
        self._scratches = [search.new_scratch(width, self._levels, 0) for _ in range(self._threads)]
        self.scratch = search.new_scratch(width, self._levels, len(members))

        self.nodes, self.sums = np.zeros(256, NODE), np.zeros((256, width))
        self.routes, self.routes_used = np.zeros((0, 2), np.int32), 0
        self.nodes[0]["parent"], self.nodes[0]["rows"] = -1, len(members)
        self.first, self.count, self.depth = 0, 1, 0
        self._summarise()

    @property
    def deepest(self) -> np.ndarray:
        return self.nodes[self.first : self.count]

    @property
    def deepest_sums(self) -> np.ndarray:
        return self.sums[self.first : self.count]

    def is_open(self) -> bool:
        return self._open_rows > 0

    def unscored(self) -> np.ndarray:
        """Scores by column and node: NaN, which asks for a search, wherever the node may be split."""
        scores = np.empty((len(self.data.values), self.count - self.first))
        scores[:] = np.where(self.deepest["splittable"], np.nan, search.NO_SPLIT)
        return scores

    def score(self, scores: np.ndarray) -> None:
        threads, nodes, sums = self._threads_for(len(scores)), self.deepest, self.deepest_sums

        def score_share(share: int) -> None:
            columns, scratch = np.arange(share, len(scores), threads), self._scratches[share]
            search.score_columns(self.data, self.scoring, nodes, sums, columns, scratch, self.routes, scores)

        share_out(score_share, range(threads))

    def choose(self, scores: np.ndarray) -> None:
        nodes = self.deepest
        self.reserve_routes(min(len(nodes) * self._levels, len(self.data.members)))
        gaps = np.empty((len(nodes), 2))
        self.routes_used = search.choose_splits(
            self.data, self.scoring, nodes, self.deepest_sums, scores, self.scratch, self.routes, self.routes_used, gaps
        )
        place_thresholds(nodes, gaps, self._is_date)

    def reserve_routes(self, count: int) -> None:
        self.routes = _enlarged(self.routes, self.routes_used + count)

    def advance(self, *, keep_sorted: bool = False) -> None:
        """Apply the chosen splits; their children become the deepest nodes."""
        total = self.count + int(self.deepest["children"].sum())
        self.nodes, self.sums = _enlarged(self.nodes, total), _enlarged(self.sums, total)
        data = self.data
        routing.make_children(
            self.nodes, self.first, self.count, self.routes, data.values, data.members, self._sides, self._spares[0]
        )
        first_parent, self.first, self.count, self.depth = self.first, self.count, total, self.depth + 1
        self._summarise()
        if len(data.lanes) and (self._open_rows or keep_sorted):
            self._partition(self.nodes[first_parent : self.first], keep_sorted)

    def finished(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        nodes = self.nodes[: self.count].view(np.uint8).copy().view(NODE)
        return nodes, self.sums[: self.count].copy(), self.routes[: self.routes_used].copy()

    def _threads_for(self, tasks: int) -> int:
        return min(self._threads, tasks) if self._open_rows * tasks > _CELLS_WORTH_THREADS else 1

    def _partition(self, parents: np.ndarray, leaves_too: bool) -> None:
        source, lanes = self.data.lanes, self._own_lanes
        threads = self._threads_for(len(lanes))

        def partition_share(share: int) -> None:
            chosen, spare = np.arange(share, len(lanes), threads), self._spares[share]
            routing.partition_lanes(source, lanes, chosen, self.nodes, parents, leaves_too, self._sides, spare)

        share_out(partition_share, range(threads))
        if source is not lanes:
            self.data = self.data._replace(lanes=lanes)

    def _summarise(self) -> None:
        nodes, sums, data = self.deepest, self.deepest_sums, self.data
        if data.regression:
            summarise_numbers(nodes, sums, data.members, self._target, data.weights, data.amounts)
        else:
            summarise_classes(nodes, sums, data.members, data.labels, data.weights, self.settings.criterion == "gini")
        limit = self.settings.max_depth
        if limit is not None and self.depth >= limit:
            nodes["splittable"] = False
        self._open_rows = int(nodes["rows"] @ nodes["splittable"])

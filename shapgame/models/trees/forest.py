"""A problem's model and rows in the form that the kernels take."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from operator import call
from typing import Any, TypeAlias

import numpy as np

from shapgame.errors import require
from shapgame.exact.vector import Array
from shapgame.models.libraries.readers import find_reader
from shapgame.models.libraries.sklearn_pipeline import trace
from shapgame.models.maskers.tabular import Problem, UnsupportedModelError
from shapgame.models.methods import self_check as checking
from shapgame.models.trees import cost_model as costs
from shapgame.models.trees.compiled.flat_trees import Grove, plant

Run: TypeAlias = Callable[[Iterable[Callable[[], Any]]], Iterator[Any]]


class Forest:
    """The explained outputs of a tree model: `offset` plus the sum of its groves over `divisor`.

    Attributes
    ----------
    groves : list of (slice of the outputs, Grove)
    players : the player of each encoded column
    """

    def __init__(self, problem: Problem) -> None:
        self.problem, model = problem, problem.model
        reader = find_reader(model)
        self.players = trace(model.steps, problem.owners)
        self._ensemble = ensemble = reader(model.estimator)
        kept, sign, _ = model.choice(len(ensemble.offset))
        self.offset, self.divisor = model.select(ensemble.offset), int(sign) * ensemble.divisor
        self.rows = self._encode(problem.rows) if len(problem.rows) else np.empty((0, 0))

        if ensemble.width > 1:
            kinds = [(slice(None), np.arange(len(ensemble.sizes), dtype=np.int64))]
        else:
            wanted = enumerate(range(len(ensemble.offset))[kept])
            kinds = [(slice(i, i + 1), np.flatnonzero(ensemble.outputs == k)) for i, k in wanted]
        places, tasks = [], []
        for place, trees in kinds if len(self.rows) else []:
            worthwhile = ensemble.sizes[trees].sum() // costs.GROVE_NODES
            parts = min(max(min(costs.GROVES // len(kinds), worthwhile), 1), len(trees))
            for part in np.array_split(trees, parts) if parts else []:
                places.append(place)
                tasks.append(partial(self._plant, part, kept if ensemble.width > 1 else slice(1)))
        with self.workers() as run:
            self.groves = list(zip(places, run(tasks), strict=True))
        self._magnitude = abs(self.total(lambda grove: grove.magnitude))

    def slack(self, _: Array, outputs: Array) -> Array:
        """Return how far the library's rounding may take it from these outputs.

        Its partial sums run from the offset to the output, and may stray on the way.
        """
        sizes = np.maximum(abs(self.offset), abs(outputs)) + self._magnitude / 16
        return np.asarray(
            checking.rounding(len(self._ensemble.sizes), self._ensemble.single) * sizes
        )

    def expect_predictions(self, outputs: Array, own: Array) -> None:
        """Refuse outputs for the explained rows that are not the model's own."""
        checking.expect_same(outputs, own, self.slack(self.rows, outputs), "row")

    def _plant(self, trees: Array, outputs: slice) -> Grove:
        nodes = self._ensemble.read(trees)
        # The kernels do not check their indices.
        if (needed := nodes.column.max(initial=0, where=nodes.left >= 0) + 1) > len(self.players):
            raise UnsupportedModelError(f"The model reads {needed:,} columns or more; X has fewer.")
        return plant(nodes, self.players, outputs)

    def _encode(self, rows: Any) -> Array:
        with checking.model_may_fail():
            encoded = self._ensemble.encode(self.problem.model.transform(rows))
        if encoded.shape != (len(rows), len(self.players)):
            raise UnsupportedModelError(
                f"The Pipeline makes {encoded.shape[1]:,} columns where {len(self.players):,} were "
                "traced to yours."
            )
        return encoded

    def background(self) -> Array:
        """Return the background, encoded as the rows are."""
        return self._encode(self.problem.background)

    @contextmanager
    def workers(self) -> Iterator[Run]:
        """Give a function that runs tasks on the problem's threads and yields results in order."""
        tables = self.problem.rows, self.problem.background
        steps = int(self._ensemble.sizes.sum()) * sum(len(t) for t in tables if t is not None)
        threads = require("joblib", "The tree method").effective_n_jobs(self.problem.n_jobs)
        if threads == 1 or steps < costs.THREADED_STEPS:
            yield partial(map, call)
            return
        pool = ThreadPoolExecutor(threads)
        try:
            yield partial(pool.map, call)
        finally:
            pool.shutdown(cancel_futures=True)

    def total(self, part: Callable[[Grove], Array], *leading: int) -> Array:
        """Add up something linear in the trees, whose last axis is a grove's outputs."""
        total = np.zeros((*leading, len(self.offset)), dtype=np.float64)
        for place, grove in self.groves:
            total[..., place] += part(grove)
        return total / self.divisor

    def predict(self, rows: Array) -> Array:
        """Return the outputs for encoded rows."""
        return self.offset + self.total(lambda grove: grove.predict(rows), len(rows))

    def consult(self, background: Array | None) -> tuple[Array, Array | None]:
        """Return the model's own outputs for the rows, and for a background too long to sample."""
        problem = self.problem
        if background is None:
            return checking.predictions(problem, problem.rows), None
        tables = self.rows, background
        own = checking.check_sample(problem, self.predict, self.slack, self.players, *tables)
        if len(self.rows) > checking.SAMPLE:
            own = checking.predictions(problem, problem.rows)
        if len(background) <= checking.SAMPLE:
            return own, None
        return own, checking.predictions(problem, problem.background)

    def base(self, outputs: Array | None, own: Array | None) -> Array:
        """Return v(∅) from the outputs for the background, if they are the model's `own`."""
        if outputs is None:
            return np.asarray(self.offset + self.total(lambda grove: grove.mean))
        if own is not None:
            checking.expect_same(outputs, own, self.slack(outputs, outputs), "background row")
        return np.asarray(np.average(outputs, axis=0, weights=self.problem.weights))

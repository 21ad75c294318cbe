"""Evaluating coalitions piece by piece, so that a slow game can be watched, shared and resumed.

A function of one coalition gives the same values however the work is cut, so its pieces grow while
they are quick. The last bit of a batch function can depend on its batch, as a matrix product's
does. Its pieces therefore follow from the number of coalitions alone, never from a timing or from
the number of workers.
"""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from shapgame.exact.vector import Array, Vector
from shapgame.games.evaluation.jobs import Job, aside, job
from shapgame.games.evaluation.workers import count_workers, in_workers
from shapgame.games.functions import BatchFunction, Coalitions, Function

BLOCK = 2**16  # coalitions whose values are read together
_BATCHES = 16  # that a batch function's coalitions are cut into, after the first few
_LEAST_BATCH = 4
_MOST_SINGLES = 512  # in a piece, in case the function turns slow halfway through
_PIECE_SECONDS = 0.1
_QUICK = 1e-5  # seconds for a coalition that is as soon evaluated again as saved

WORKERS_ADVICE = "Inside `with joblib.parallel_config(n_jobs=-1):` all cores share the work."


def _evaluate(function: Function, piece: Coalitions, start: int) -> tuple[int, Any, float]:
    """Do one worker's task. Returns its place, the values, and the seconds that they took."""
    parts: list[Any] = []
    began = perf_counter()
    with aside():
        function.call(piece, parts)
    return start, parts[0], perf_counter() - began


class Evaluator:
    """Evaluates a game's function, and holds the values that need not be computed again.

    Attributes
    ----------
    memory : dict
        Each known coalition, as packed bits, with what the function returned. If `remember` is
        false, only an interruption puts anything there.
    """

    def __init__(self, function: Function, memory: dict[bytes, Any], remember: bool) -> None:
        self.function, self.memory, self.remember = function, memory, remember

    def known(self) -> tuple[Array, list[Any]]:
        """Return the coalitions in memory as a boolean matrix, and their values."""
        n = len(self.function.players)
        packed = np.frombuffer(b"".join(self.memory), dtype=np.uint8).reshape(-1, (n + 7) // 8)
        return np.unpackbits(packed, axis=1, count=n).view(bool), list(self.memory.values())

    def _keys(self, coalitions: Coalitions) -> list[bytes]:
        packed = np.ascontiguousarray(np.packbits(self.function.matrix(coalitions), axis=1))
        keys: list[bytes] = packed.view(f"V{packed.shape[1]}").ravel().tolist()
        return keys

    def save(self, coalitions: Coalitions, values: Any) -> None:
        """Remember the values of some coalitions, or of the first few."""
        keys = self._keys(coalitions[: len(values)])
        self.memory.update(zip(keys, _one_by_one([values]), strict=True))

    def values(self, coalitions: Coalitions, advice: str) -> Vector:
        """Return the values of some coalitions. `advice` is what would shorten a long job."""
        count = len(coalitions)
        if not count:
            return Vector.from_integers([])
        with job(count, advice) as work:
            run = _Run(self, work, count)
            blocks = (coalitions[start : start + BLOCK] for start in range(0, count, BLOCK))
            return Vector.concatenate([self._block(block, run) for block in blocks])

    def _block(self, coalitions: Coalitions, run: "_Run") -> Vector:
        if not self.remember and not self.memory:
            return self.function.read(coalitions, run.evaluate(coalitions))
        keys = self._keys(coalitions)
        unknown = {key: place for place, key in enumerate(keys) if key not in self.memory}
        run.work.advance(len(keys) - len(unknown), recalled=True)
        wanted = coalitions
        if len(unknown) < len(keys):
            wanted = self.function.matrix(coalitions)[list(unknown.values())]
        fresh = dict(zip(unknown, _one_by_one(run.evaluate(wanted)), strict=True))
        values = [fresh[key] if key in fresh else self.memory[key] for key in keys]
        return self.function.read(coalitions, values if isinstance(values[0], Vector) else [values])


def _one_by_one(parts: list[Any]) -> Iterator[Any]:
    """Yield each value in some parts. One of a `Vector` stays a `Vector`, to stay measured."""
    for part in parts:
        if isinstance(part, Vector):
            yield from (part.take([place]) for place in range(len(part)))
        else:
            yield from part


class _Run:
    """One call of an evaluator: it cuts the pieces, has them evaluated, and records each."""

    def __init__(self, evaluator: Evaluator, work: Job, count: int) -> None:
        self.evaluator, self.function, self.work = evaluator, evaluator.function, work
        self._singles, self._cut = 1, work.done
        self._largest_batch = _LEAST_BATCH * max(count // (_BATCHES * _LEAST_BATCH), 1)

    def _size(self, most_singles: int) -> int:
        """Return the size of the next piece. The first are small, so that the pace shows early."""
        if not isinstance(self.function, BatchFunction):
            return min(self._singles, most_singles)
        size = min(max(3 * self._cut, _LEAST_BATCH), self._largest_batch, self.function.most)
        self._cut += size
        return size

    def _keep(self, piece: Coalitions, values: Any, seconds: float) -> None:
        """See that finished values outlive an interruption."""
        if self.evaluator.remember:
            self.evaluator.save(piece, values)
        elif self.work.total and (self.work.done < BLOCK or seconds > _QUICK * len(piece)):
            self.work.rescues.append(partial(self.evaluator.save, piece, values))

    def _record(self, piece: Coalitions, values: Any, seconds: float) -> None:
        self._keep(piece, values, seconds)
        if seconds > _PIECE_SECONDS / 10:  # a value that is no number must not wait for the rest
            self.function.read(piece, [values])
        growth = 2 if seconds < _PIECE_SECONDS / 2 else _PIECE_SECONDS / seconds
        self._singles = max(int(len(piece) * growth), 1)
        self.work.seconds += seconds
        self.work.advance(len(piece))

    def _here(self, piece: Coalitions) -> Any:
        parts: list[Any] = []
        began = perf_counter()
        try:
            self.function.call(piece, parts)
        except BaseException:
            if parts:
                self._keep(piece, parts[0], perf_counter() - began)
            raise
        self._record(piece, parts[0], perf_counter() - began)
        return parts[0]

    def _shared(self, coalitions: Coalitions, workers: int) -> list[Any]:
        def tasks() -> Iterator[Any]:
            start = 0
            while start < len(coalitions):
                # Towards the end the pieces shrink, so that the workers finish together.
                stop = start + self._size(max((len(coalitions) - start) // (4 * workers), 1))
                yield partial(_evaluate, self.function, coalitions[start:stop], start)
                start = stop

        parts = {}
        self.work.start_workers()
        with closing(in_workers(tasks(), self.work.n_jobs)) as results:
            for start, values, seconds in results:
                self._record(coalitions[start : start + len(values)], values, seconds)
                parts[start] = values
        return [parts[start] for start in sorted(parts)]

    def evaluate(self, coalitions: Coalitions) -> list[Any]:
        """Return the function's values for some coalitions, in parts."""
        parts: list[Any] = []
        work, start = self.work, 0
        workers = count_workers(work.n_jobs) if len(coalitions) > 1 else 1
        with aside():
            while start < len(coalitions):
                # Workers that were only configured, not asked for, are spared a cheap game.
                if workers > 1 and (work.n_jobs or work.seconds > _PIECE_SECONDS):
                    return parts + self._shared(coalitions[start:], workers)
                stop = start + self._size(_MOST_SINGLES)
                parts.append(self._here(coalitions[start:stop]))
                start = stop
        return parts

"""A job: the coalitions that one table or one estimate needs, however many calls they take.

The games that do the work may lie deep inside the one that was asked, as in a subgame or a sum.
So the job is found through a context variable, and is not passed from call to call.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from shapgame.display.progress import Progress


class Job:
    """Counts the coalitions that are done.

    Attributes
    ----------
    total, done : int
    n_jobs : int or None
        The workers asked for. With None, `joblib.parallel_config` decides.
    seconds : float
        The time that evaluations have taken so far.
    rescues : list of function
        Each saves some finished evaluations, and is called if the job is interrupted.
    """

    def __init__(self, total: int, n_jobs: int | None, progress: Progress | None) -> None:
        self.total, self.done, self.seconds = total, 0, 0.0
        self.n_jobs, self._progress = n_jobs, progress
        self._shared = False
        self.rescues: list[Callable[[], None]] = []

    def advance(self, count: int, recalled: bool = False) -> None:
        """Count more coalitions as done. Those recalled from memory say nothing of the pace."""
        count = min(count, self.total - self.done)
        if count <= 0:
            return
        self.done += count
        if self._progress is None:
            return
        if recalled:
            self._progress.skip(count / self.total)
        else:
            self._progress.advance(count / self.total)

    def start_workers(self) -> None:
        """Keep the wait for the workers' first result out of the pace."""
        if self._progress is not None and not self._shared:
            self._progress.forget_pace()
        self._shared = True

    def reach(self, done: int) -> None:
        """Note that so many are done in all, whether or not the game has counted them."""
        self.advance(done - self.done)


_current: ContextVar[Job | None] = ContextVar("job", default=None)


@contextmanager
def job(total: int, advice: str, n_jobs: int | None = None) -> Iterator[Job]:
    """Join the job under way, or start one of `total` coalitions. `advice` would shorten it."""
    if (running := _current.get()) is not None:
        yield running
        return
    with Progress(advice, "Evaluating coalitions") as progress:
        started = Job(total, n_jobs, progress)
        token = _current.set(started)
        try:
            yield started
        except KeyboardInterrupt:
            for rescue in started.rescues:
                rescue()
            raise
        finally:
            _current.reset(token)


@contextmanager
def aside() -> Iterator[None]:
    """Keep out of the job whatever games a user's function solves on its way to one value."""
    token = _current.set(Job(0, 1, None))
    try:
        yield
    finally:
        _current.reset(token)

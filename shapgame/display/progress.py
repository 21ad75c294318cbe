"""A progress bar that appears only for long work, and only in a terminal or a notebook."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import Any, Self

_PATIENCE = 1.0  # seconds before a bar appears
_PACE = 3.0  # seconds of work from which the rest is judged
_LONG = 60.0  # seconds of work that are announced


class Progress:
    """Counts the share of a job that is done. Leaving its `with` block takes the bar away.

    Given `advice` on how to shorten the job, it announces a long one from the pace so far.
    """

    def __init__(self, advice: str = "", title: str = "Explaining") -> None:
        self._start, self._done, self._whole = monotonic(), 0.0, 1.0
        self._title = title
        self._show: Callable[[float], None] | None = None
        self._cleanup = ExitStack()
        self._announced = False
        self._first: tuple[float, float] | None = None
        self._waited = False  # for workers to start, which says nothing of the pace
        self._advice = advice

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return Progress, ()  # a worker has no use for the caller's bar

    def skip(self, share: float) -> None:
        """Take out of the job a share that needs no work, and so must not flatter the pace."""
        self._whole -= share

    def forget_pace(self) -> None:
        """Judge the pace anew after the next step, as when workers have yet to start."""
        self._first, self._waited = None, True

    def advance(self, share: float) -> None:
        """Record that another share of the whole job, between 0 and 1, is done."""
        self._done += share
        now = monotonic()
        # The pace is taken after the first step, which may include compiling or starting workers.
        if self._first is None:
            self._first = now, self._done
        since, before = self._first
        if now - self._start > _LONG / 2 and not self._waited:  # the start no longer misleads
            since, before = self._start, 0.0
        left = max(self._whole - self._done, 0)
        if self._advice and now - since > _PACE and self._done > before:
            self.announce((now - since) * left / (self._done - before), self._advice)
        if self._show is None and now - self._start > _PATIENCE and left > 0.1 * self._whole:
            self._show = self._cleanup.enter_context(_bar(self._title))
        if self._show is not None:
            self._show(1 - left)

    def announce(self, seconds: float, advice: str) -> None:
        """Say once, on the `shapgame` logger, that a job will take a minute or more."""
        if seconds >= _LONG and not self._announced:
            self._announced = True
            span = f"{seconds / 3600:,.0f} hours" if seconds >= 7200 else f"{seconds / 60:.0f} min"
            logging.getLogger("shapgame").warning("This will take about %s. %s", span, advice)


@contextmanager
def _bar(title: str) -> Iterator[Callable[[float], None]]:
    """Give a function that shows the share done."""
    if sys.platform == "emscripten":  # the browser has neither a terminal nor rich
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    console = Console(stderr=True)
    if console.is_terminal or console.is_jupyter:
        with Bar(console=console, transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(title, total=1)
            yield lambda done: bar.update(task, completed=done)
    else:
        yield lambda done: None

"""Sparing the garbage collector work that can find nothing."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Put off collections while many lasting objects are made, as by a large import or file.

    Each full collection walks every object in the process, and took a quarter of such steps.
    """
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()

"""Turning off a network's dropout for a while, whether it stands alone or inside a pipeline."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

_MODE = threading.RLock()  # one thread must not turn dropout back on under another


@contextmanager
def evaluating(
    module: Any, at_risk: Callable[[Any], Iterable[Any]] = lambda module: ()
) -> Iterator[None]:
    """Put a module in evaluation mode, and afterwards leave it exactly as it was.

    `at_risk(module)` gives the tensors that a change of mode may alter.
    """
    with _MODE:
        modes = [(part, part.training) for part in module.modules() if hasattr(part, "training")]
        if not any(training for _, training in modes):
            yield
            return
        saved = [(t, t.detach().clone(), t.requires_grad) for t in at_risk(module)]
        try:
            with suppress(NotImplementedError):  # an exported module has one mode only
                module.eval()
            yield
        finally:
            for part, training in modes:  # a parent comes before its parts, whose modes it sets
                if part.training != training:
                    part.train(training)
            for tensor, values, requires_grad in saved:
                tensor.data.copy_(values)
                tensor.requires_grad = requires_grad

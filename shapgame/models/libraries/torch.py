"""PyTorch's modules, which are called and never read."""

import sys
from functools import partial
from typing import Any

import numpy as np

from shapgame.models.class_names import is_a
from shapgame.models.libraries.base import Library, own_method
from shapgame.models.libraries.modes import evaluating
from shapgame.models.libraries.outputs import ModelOutput


def _at_risk(module: Any) -> list[Any]:
    """Return the tensors that a `train` of the module's own may merge, and part with rounding."""
    parts = (part for part in module.modules() if hasattr(part, "training"))
    if any(own_method(part, ("torch", "builtins"), ("train", "eval")) for part in parts):
        return [*module.parameters(), *module.buffers()]
    return []


def _exported_input(module: Any) -> Any:
    """Return the example that a module was exported with, which has a shape and a dtype."""
    if not is_a(module, "torch", "GraphModule"):
        return None
    return next((n.meta.get("val") for n in module.graph.nodes if n.op == "placeholder"), None)


def _in_fixed_batches(module: Any, size: int, batch: Any) -> Any:
    """Call a module that takes exactly `size` rows. The last batch is filled with repeats."""
    torch = sys.modules["torch"]
    filled = batch[torch.arange(len(batch) + -len(batch) % size) % len(batch)]
    return torch.cat([module(part) for part in filled.split(size)])[: len(batch)]


def _dtypes(module: Any, batch: Any, weight: Any) -> list[Any]:
    """Return the dtypes that a module may want, the likeliest first. None drops a fraction."""
    torch = sys.modules["torch"]
    floats = [torch.float32, torch.float64, torch.bfloat16, torch.float16]
    if weight is not None:
        floats.insert(0, weight.dtype)
    own = [batch.dtype] if batch.is_floating_point() else [batch.dtype, torch.int64]
    embeds = any(is_a(part, "torch", "Embedding", "EmbeddingBag") for part in module.modules())
    if weight is None or (embeds and not batch.is_floating_point()):
        return list(dict.fromkeys(own + floats))
    return list(dict.fromkeys(floats[:1] + own + floats))


def _forward(module: Any, rows: Any) -> Any:
    """Run a module for inference. It does not say which dtype it takes, so each is tried."""
    torch = sys.modules["torch"]
    rows = rows.toarray() if hasattr(rows, "toarray") else rows
    batch = torch.from_numpy(np.require(rows, requirements=["C", "W"]))
    weight = next((p for p in module.parameters() if p.is_floating_point()), None)
    device = batch.device if weight is None else weight.device
    call, example = module, _exported_input(module)
    if example is not None and isinstance(example.shape[0], int):
        call = partial(_in_fixed_batches, module, example.shape[0])
    errors = []
    with torch.no_grad(), evaluating(module, _at_risk):
        for dtype in _dtypes(module, batch, weight):
            try:
                return call(batch.to(device, dtype, copy=True))
            except (RuntimeError, TypeError, IndexError, AssertionError) as error:
                errors.append(error)
    raise errors[0]


TORCH = Library(
    "PyTorch",
    matches=lambda model: is_a(model, "torch", "Module"),
    raw_output=lambda module: ModelOutput(partial(_forward, module), "model output"),
)

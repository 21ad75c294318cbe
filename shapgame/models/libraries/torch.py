"""PyTorch's modules, which are called and never read."""

import sys
import threading
from functools import partial
from typing import Any

import numpy as np

from shapgame.models.class_names import is_a
from shapgame.models.libraries.base import Library, ModelOutput

_TORCH_MODE = threading.RLock()  # one thread must not turn dropout back on under another


def _forward(module: Any, rows: Any) -> Any:
    """Run a torch module for inference, and leave each of its parts in the mode it was in."""
    torch = sys.modules["torch"]
    batch = torch.from_numpy(np.require(rows, requirements=["C", "W"]))
    weight = next((p for p in module.parameters() if p.is_floating_point()), None)
    if weight is not None:
        embeds = any(is_a(part, "torch", "Embedding", "EmbeddingBag") for part in module.modules())
        keep = embeds and not batch.is_floating_point()
        batch = batch.to(weight.device, batch.dtype if keep else weight.dtype)
    with _TORCH_MODE, torch.no_grad():
        training = [part for part in module.modules() if part.training]
        try:
            return module.eval()(batch)
        finally:
            for part in training:
                part.training = True


TORCH = Library(
    "PyTorch",
    matches=lambda model: is_a(model, "torch", "Module"),
    raw_output=lambda module: ModelOutput(partial(_forward, module), "model output"),
)

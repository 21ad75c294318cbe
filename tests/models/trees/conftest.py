import numpy as np
import pytest

from shapgame.models.trees import cost_model


@pytest.fixture(params=["walk", "patterns"])
def algorithm(request, monkeypatch):
    """Make the cost model choose one interventional algorithm wherever it can."""
    price = 1.0 if request.param == "walk" else 1e300
    monkeypatch.setattr(cost_model, "walk_cycles", lambda splits, *_: np.full(len(splits), price))
    monkeypatch.setattr(cost_model, "CYCLES_PER_SECOND", np.inf)
    return request.param

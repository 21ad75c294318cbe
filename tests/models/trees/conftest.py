import numpy as np
import pytest

from shapgame.models.trees import cost_model

COSTS = {"walk": "walk_cycles", "patterns": "pattern_cycles", "groups": "group_cycles"}


@pytest.fixture(params=list(COSTS))
def algorithm(request, monkeypatch):
    """Make the cost model choose one interventional algorithm wherever it can."""
    for name, cost in COSTS.items():
        if name != request.param:
            price = 1e300 if name == "walk" else np.inf
            monkeypatch.setattr(
                cost_model, cost, lambda splits, *_, price=price: np.full(len(splits), price)
            )
    monkeypatch.setattr(cost_model, "CYCLES_PER_SECOND", np.inf)
    return request.param

import numpy as np
import pytest

from shapgame.models.trees import cost_model as costs


@pytest.fixture(params=["cohorts", "patterns"])
def algorithm(request, monkeypatch):
    """Make the cost model choose one interventional algorithm wherever it can."""
    price = 1.0 if request.param == "cohorts" else 1e300
    monkeypatch.setattr(costs, "cohort_cycles", lambda splits, *_: np.full(len(splits), price))
    monkeypatch.setattr(costs, "CYCLES_PER_SECOND", np.inf)
    return request.param

import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import shapgame as sg

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def work_game():
    return sg.Game({"A": 5, "B": 3, "C": 2, "A,B": 10, "A,C": 8, "B,C": 7, "A,B,C": 15})


@pytest.fixture(scope="session")
def shared():
    """The folder of reference cases and data beside the checkout, where there is one."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "cases").is_dir():
        pytest.skip("no reference cases beside this checkout")
    return folder


@pytest.fixture(scope="session")
def published(shared):
    return json.loads((shared / "cases" / "published.json").read_text(encoding="utf-8"))

import re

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


def pytest_addoption(parser):
    parser.addoption(
        "--expected-skips",
        metavar="PATTERN",
        help="Fail on any skip whose reason does not match this regular expression.",
    )


def refuse_unexpected_skip(report, config):
    expected = config.getoption("--expected-skips")
    if (
        report.skipped
        and expected is not None
        and not re.search(expected, str(report.longrepr[-1]))
    ):
        report.outcome, report.longrepr = "failed", f"Not expected: {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return refuse_unexpected_skip((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return refuse_unexpected_skip((yield), collector.config)

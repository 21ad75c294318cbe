"""A rule that may go wrong by chance, however rarely, is not proved."""

import functools
import logging
import random
import time
from datetime import datetime
from time import perf_counter

import numpy as np
import pandas as pd
import pytest

import shapgame as sg

GENERATOR = np.random.default_rng(0)
RARELY = 1e-12  # no number of runs would show it


def local_import():
    import secrets

    return secrets.randbelow(10**12) == 0


def helper():
    return GENERATOR.random()


class Coin:
    def __init__(self):
        self.generator = random.Random(0)

    def toss(self):
        return self.generator.random() < RARELY


class Calendar:
    @staticmethod
    def is_over():
        return datetime.now().year > 3000


def unless(accident):
    return lambda game: [0] * game.n if accident() else sg.shapley(game)


@pytest.mark.parametrize(
    "accident",
    [
        lambda: random.random() < RARELY,
        lambda: np.random.rand() < RARELY,  # noqa: NPY002
        lambda: pd.Series([1, 2]).sample().empty,  # only the global state shows this one
        lambda: random.Random().random() < RARELY,
        lambda: np.random.default_rng().random() < RARELY,
        lambda: GENERATOR.random() < RARELY,
        lambda: any(helper() < RARELY for _ in range(2)),
        lambda generator=GENERATOR: generator.random() < RARELY,
        functools.partial(lambda draw: draw() < RARELY, GENERATOR.random),
        functools.wraps(sg.shapley)(lambda: helper() < RARELY),
        Coin().toss,
        local_import,
        lambda: time.time() < 0,
        lambda: perf_counter() < 0,
        lambda: Calendar.is_over(),
    ],
)
def test_chance_and_the_clock_leave_a_rule_undecided(accident):
    report = sg.prove(unless(accident), 3)
    assert report.verdict == "undecided"
    assert "random numbers or the clock" in report.message


def test_a_rule_is_not_blamed_for_the_libraries_that_it_uses():
    weights, log = pd.Series([2, 2, 2]), logging.getLogger("rule")

    def rule(game):
        log.debug("solving")
        return sg.weighted_shapley(game, np.asarray(weights))

    assert sg.prove(rule, 3).ok
    assert sg.prove(unless(lambda: False), 3).ok

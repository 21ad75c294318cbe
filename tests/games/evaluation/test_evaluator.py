"""Slow games: their memory, their workers, their bar, and what an interruption keeps."""

import logging
import os
import pickle
import threading
from collections import Counter
from contextlib import contextmanager

import joblib
import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import shapgame as sg
from shapgame.display import progress
from shapgame.exact.subsets import membership
from shapgame.games.evaluation import evaluator
from shapgame.games.evaluation.jobs import job


class Counted:
    """v(S) = (sum of S)², which counts its calls and can be interrupted once."""

    def __init__(self, stop_at=None):
        self.calls, self.stop_at = Counter(), stop_at

    def __call__(self, coalition):
        if self.stop_at is not None and self.calls.total() >= self.stop_at:
            self.stop_at = None
            raise KeyboardInterrupt
        self.calls[coalition] += 1
        return sum(coalition) ** 2

    def batch(self, present):
        if self.stop_at is not None and self.calls.total() >= self.stop_at:
            self(None)
        coalitions = [frozenset((np.flatnonzero(row) + 1).tolist()) for row in present]
        self.calls.update(coalitions)
        return [sum(coalition) ** 2 for coalition in coalitions]


class Own(sg.Game):
    def __init__(self, n, f):
        super().__init__(players=n)
        self.f = f

    def compute(self, present):
        return self.f(present)


KINDS = {
    "function": lambda n, f, **options: sg.Game.from_function(n, f, **options),
    "batch": lambda n, f, **options: sg.Game.from_batch(n, f.batch, **options),
    "subclass": lambda n, f: Own(n, f.batch),
}


def squares_shapley(n):
    return {i: i * n * (n + 1) // 2 for i in range(1, n + 1)}


@pytest.fixture
def clock(monkeypatch):
    """A clock that moves only when told to, and the list of shares that a bar has shown."""

    class Clock:
        now = 0.0

    @contextmanager
    def bar(title):
        yield Clock.shown.append

    Clock.shown = []
    monkeypatch.setattr(progress, "monotonic", lambda: Clock.now)
    monkeypatch.setattr(evaluator, "perf_counter", lambda: Clock.now)
    monkeypatch.setattr(progress, "_bar", bar)
    return Clock


@pytest.mark.parametrize("kind", ["function", "batch"])
@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(st.lists(st.integers(0, 63), max_size=30), max_size=4))
def test_a_game_that_remembers_evaluates_nothing_twice(kind, requests):
    f = Counted()
    game = KINDS[kind](6, f, remember=True)
    for masks in requests:
        present = membership(masks, 6)
        assert game.values(present).tolist() == ((present @ np.arange(1, 7)) ** 2).tolist()
    assert sg.shapley(game) == squares_shapley(6)
    assert len(f.calls) == 64 and set(f.calls.values()) == {1}


def test_by_default_nothing_is_remembered():
    f = Counted()
    game = sg.Game.from_function(30, f)
    assert game[1, 2] == game[1, 2] == 9 and f.calls.total() == 2


def test_remembered_values_keep_their_kind_and_survive_pickling():
    b = sympy.Symbol("b")
    values = [0, "1/3", 0.1, b]
    game = sg.Game.from_function(2, lambda S: values[sum(S)], remember=True)
    assert (game[1], game[2]) == (sympy.Rational(1, 3), sympy.Rational(1, 10))
    assert game.table.tolist() == [0, sympy.Rational(1, 3), sympy.Rational(1, 10), b]
    game = sg.Game.from_function(30, Counted(), remember=True)
    assert game[1, 2] == 9
    copy = pickle.loads(pickle.dumps(game))
    assert copy[1, 2] == 9 and copy.evaluator.function.function.calls.total() == 1


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("through", [lambda game: game, lambda game: sg.subgame(game, range(1, 9))])
def test_an_interruption_loses_no_finished_value(kind, through):
    f = Counted(stop_at=101)
    game = through(KINDS[kind](8, f))
    with pytest.raises(KeyboardInterrupt):
        sg.shapley(game)
    assert 101 <= f.calls.total() < 256
    assert sg.shapley(game) == squares_shapley(8)
    assert f.calls.total() == len(f.calls) == 256


def test_a_table_past_the_first_run_of_subsets_is_in_binary_order():
    game = sg.Game.from_function(range(14), lambda S: sum(1 << i for i in S))
    assert game.table.tolist() == list(range(2**14))


@pytest.mark.parametrize("backend", ["threading", "loky", "multiprocessing"])
def test_workers_give_the_same_bits(backend):
    weights = np.random.default_rng(0).random(9)

    def games():
        yield sg.Game.from_function(9, lambda S: float(sum(sorted(S))) ** 0.5)
        yield sg.Game.from_batch(
            9, lambda present: np.sqrt(present @ weights) + len(present) * 1e-9
        )

    for alone, shared in zip(games(), games(), strict=True):
        with joblib.parallel_config(backend), job(512, "", n_jobs=2):
            table = shared.table
        assert table.equals(alone.table)


def test_a_dask_cluster_shares_the_coalitions():
    from distributed import Client

    threads = sg.Game.from_function(5, lambda S: threading.get_ident())
    with (
        Client(processes=False, n_workers=1, threads_per_worker=2, dashboard_address=None),
        joblib.parallel_config("dask"),
        job(160, "", n_jobs=2),
    ):
        assert sg.shapley(sg.Game.from_function(7, lambda S: sum(S) ** 2)) == squares_shapley(7)
        assert threading.get_ident() not in threads.table.tolist()


@pytest.mark.parametrize(("seconds", "shared"), [(0, False), (1, True)])
def test_configured_workers_get_a_slow_game_and_not_a_cheap_one(clock, seconds, shared):
    def where(coalition):
        clock.now += seconds
        return threading.get_ident()

    with joblib.parallel_config("threading", n_jobs=2):
        used = set(sg.Game.from_function(5, where).table.tolist())
    assert (used != {threading.get_ident()}) == shared


def test_a_failure_in_another_process_names_the_coalition():
    game = sg.Game.from_function("ABC", lambda S: os.getpid() / ({"A", "C"} != S))
    with pytest.raises(ZeroDivisionError) as caught, job(8, "", n_jobs=2):
        sg.shapley(game)
    assert "{A, C}" in caught.value.__notes__[0]


@pytest.mark.parametrize("kind", KINDS)
def test_a_long_job_shows_a_bar_and_is_announced_early(kind, clock, caplog):
    class Slow(Counted):
        def __call__(self, coalition):
            clock.now += 10
            return 0

        def batch(self, present):
            clock.now += 10 * len(present)
            return np.zeros(len(present))

    caplog.handler.addFilter(lambda record: setattr(record, "at", clock.now) or True)
    with caplog.at_level(logging.WARNING, "shapgame"):
        sg.shapley(KINDS[kind](10, Slow()))
    (record,) = caplog.records
    assert "about 3 hours" in record.message and record.at < 60
    assert "estimate_shapley" in record.message and "parallel_config" in record.message
    assert len(clock.shown) > 15 and clock.shown == sorted(clock.shown)
    assert clock.shown[-1] == pytest.approx(1)


def test_a_cheap_game_shows_nothing(clock, caplog):
    sg.shapley(sg.Game.from_function(10, len))
    assert not clock.shown and not caplog.records


def test_what_is_remembered_does_not_flatter_the_pace(clock, caplog):
    def slow(coalition):
        clock.now += 60
        return 0

    game = sg.Game.from_function(7, slow, remember=True)
    game.values(membership(range(98), 7))
    caplog.clear()
    sg.shapley(game)
    assert "about 29 min" in caplog.text  # 30 were left, and one has been timed


def test_the_wait_for_workers_does_not_inflate_the_forecast(clock, caplog, monkeypatch):
    def slow_to_start(tasks, n_jobs):
        clock.now += 9
        yield from (task() for task in tasks)

    def f(coalition):
        clock.now += 0.06
        return 0

    monkeypatch.setattr(evaluator, "in_workers", slow_to_start)
    with joblib.parallel_config("threading", n_jobs=2):
        sg.shapley(sg.Game.from_function(12, f))
    assert "about 4 min" in caplog.text


def test_games_inside_a_function_are_not_counted_as_progress(clock):
    def solves_another(coalition):
        clock.now += 2
        return sg.shapley(sg.Game.from_function(4, len)).total

    assert sg.Game.from_function(2, solves_another).table.tolist() == [4] * 4
    assert clock.shown == [0.25, 0.5, 0.75, 1]


def test_a_slow_function_that_returns_no_number_fails_at_once(clock):
    def slow(coalition):
        clock.now += 1
        return None if coalition == {2} else 0

    with pytest.raises(sg.ShapgameError, match=r"value of \{2\}"):
        sg.shapley(sg.Game.from_function(12, slow))
    assert clock.now == 3


def test_a_function_cannot_cut_its_table_short():
    with pytest.raises(sg.InputError, match="StopIteration"):
        sg.shapley(sg.Game.from_function(2, lambda S: next(iter(S - {2})) if S else 0))

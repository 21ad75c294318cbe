import pickle
import subprocess
import sys
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import shapgame as sg


def test_every_constructor_builds_the_same_game(work_game):
    table = work_game.to_dict()
    binary = np.array([0, 5, 3, 10, 2, 8, 7, 15])
    games = [
        sg.Game(table),
        sg.Game({tuple(key): value for key, value in table.items()}, players="CBA"),
        sg.Game.from_array(binary, "ABC", order="binary"),
        sg.Game.from_array(binary[1:].astype(float), "ABC", order="binary"),
        sg.Game.from_array([5, 3, 2, 10, 8, 7, 15], "ABC", order="lexicographic"),
        sg.Game.from_function("ABC", table.get),
        sg.Game.from_batch("ABC", lambda present: binary[present @ [1, 2, 4]]),
    ]
    for game in games:
        assert game["C, A"] == game[{"A", "C"}] == game["A", "C"] == 8
        assert game == work_game
    assert pickle.loads(pickle.dumps(work_game)) == work_game
    assert work_game != 2 * work_game


def test_players_keep_their_order_and_type():
    assert sg.Game({"B": 1, "A": 2, "A,B": 3}).players == ("B", "A")
    assert sg.Game({"1,2": 3, 1: 1, 2: 1}).players == (1, 2)
    assert sg.Game.from_array([1, 2, 3], order="binary").players == (1, 2)
    assert sg.Game({"Smith, J": 1}, players=["Smith, J"])["Smith, J"] == 1


def test_a_game_does_not_share_its_array():
    for values in (np.array([0, 1, 2, 3]), np.random.default_rng(0).random(2**13)):
        game = sg.Game.from_array(values, order="binary")
        before = game[1]
        values[1] = 99
        assert game[1] == before
    with pytest.raises(AttributeError):
        game.players = (3, 4)


def test_default_fills_gaps_but_not_the_baseline():
    game = sg.Game({"A,B": 9}, default=2)
    assert (game[()], game["A"], game["A,B"]) == (0, 2, 9)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: sg.Game({"A": 1, "B": 2}), r"\{A, B\} is missing"),
        (lambda: sg.Game({"A": 1, "B": 2, "A,B": 3, "B,A": 4}), r"\{A, B\} is given twice"),
        (lambda: sg.Game({"A": 1, "B": 2, "AB": 3}, default=0), "'A,B'"),
        (lambda: sg.Game({"A": 1, "A,A": 2}), "twice"),
        (lambda: sg.Game({"A": 1, "B": np.nan, "A,B": 3}), r"value of \{B\}"),
        (lambda: sg.Game({"A": 1, "Z": 1}, players="AB"), "'Z' is not a player"),
        (lambda: sg.Game({}), "at least one player"),
        (lambda: sg.Game([1, 2, 3]), "from_array"),
        (lambda: sg.Game(dict.fromkeys(range(40), 1), default=0), "28 players"),
        (lambda: sg.Game.from_array([1] * 5, order="binary"), "5 values"),
        (lambda: sg.Game.from_array([1] * 3, "ABC", order="binary"), "2 players, but 3"),
        (lambda: sg.Game.from_array([1] * 3, "AA", order="binary"), "twice"),
        (lambda: sg.Game.from_array([1] * 3, order="size"), "lexicographic"),
        (lambda: sg.Game.from_array([1, 1, np.inf] + [1] * 4, order="lexicographic"), r"\{3\}"),
        (lambda: sg.Game.from_function("AB", lambda s: None).table, "value of ∅"),
        (lambda: sg.Game.from_function("AB", max).table, "fails for the empty coalition"),
        (lambda: sg.Game.from_function(10**9, len), "past the limit"),
        (lambda: sg.Game.from_batch("AB", lambda rows: [1]).table, "one number for each row"),
    ],
)
def test_bad_games_name_the_cause(build, message):
    with pytest.raises(sg.ShapgameError, match=message):
        build()


def test_a_function_is_called_on_demand():
    calls = []
    game = sg.Game.from_function(100, lambda s: calls.append(s) or len(s) / 10)
    assert "100 players" in str(game)
    assert calls == []
    assert (3 * game + game.reorder(range(100, 0, -1)) - 1)[1, 100] == Fraction(-1, 5)
    assert calls == [{1, 100}] * 2


def test_a_function_is_read_alike_singly_and_as_a_table():
    def f(coalition):
        return 0.1 if len(coalition) == 1 else (sum(coalition) + 2) ** 0.5

    game = sg.Game.from_function(13, f)
    singly = [game[13], game[2, 3]]
    assert singly == [Fraction(1, 10), Fraction(7**0.5)]
    assert [game.table[1 << 12], game.table[6]] == singly


def test_algebra(work_game):
    other = sg.Game.from_array([1, 0, 0, 0, 0, 0, 0], "CBA", order="binary")
    assert (work_game + other)["C"] == 3
    assert (np.int64(2) * work_game - other / 3)["C"] == Fraction(11, 3)
    assert sum([work_game, -work_game]) == 0 * work_game
    assert sg.shapley(work_game + 7) == sg.shapley(work_game)
    t = sympy.Symbol("t")
    assert (t * work_game).subs({t: 0.5}) == work_game / 2
    with pytest.raises(sg.InputError, match="cost game"):
        work_game + sg.Game(work_game.to_dict(), cost=True)
    with pytest.raises(sg.InputError, match="same players"):
        work_game + sg.Game({"A": 1})


@given(st.lists(st.sampled_from([0, 0, 0, 1]), min_size=16, max_size=16), st.sampled_from([1, 0.1]))
def test_roles_follow_their_definitions(dividends, unit):
    table = [unit * sum(d for t, d in enumerate(dividends) if t & s == t) for s in range(16)]
    game = sg.Game.from_array(np.array(table), range(4), order="binary", floats="binary")
    v = list(map(Fraction, table))

    def adds(i):
        return {v[s | 1 << i] - v[s] for s in range(16) if not s >> i & 1}

    def symmetric(i, j):
        return all(v[s | 1 << i] == v[s | 1 << j] for s in range(16) if not s & (1 << i | 1 << j))

    assert sg.null_players(game) == tuple(i for i in range(4) if adds(i) == {0})
    assert sg.dummy_players(game) == tuple(i for i in range(4) if len(adds(i)) == 1)
    pairs = {pair for group in sg.symmetry_classes(game) for pair in combinations(group, 2)}
    assert pairs == {pair for pair in combinations(range(4), 2) if symmetric(*pair)}


def test_roles_look_at_the_whole_of_a_large_table():
    table = np.zeros(2**12, dtype=np.int64)
    assert len(sg.null_players(sg.Game.from_array(table, order="binary"))) == 12
    table[-2] = 1
    game = sg.Game.from_array(table, order="binary")
    assert sg.dummy_players(game) == ()
    assert sg.symmetry_classes(game) == ((1,), tuple(range(2, 13)))


def test_import_loads_only_numpy_and_sympy():
    script = (
        "import sys, numpy, sympy; before = set(sys.modules); from shapgame import *;"
        "print(*{m.split('.')[0] for m in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    # Python's own record of its build is not among `stdlib_module_names`.
    names = {name for name in loaded.stdout.split() if not name.startswith("_sysconfigdata")}
    assert names - {"numpy", "sympy"} == {"shapgame"}


def test_no_control_character_reaches_the_terminal():
    table = sg.Game({("\x1b[31mA",): 1})
    vote = sg.simple_game([["\x1b[31mA"]])
    for result in (table, vote, vote & vote, sg.dividends(table), sg.voter_roles(vote)):
        assert "\x1b" not in repr(result) + str(result)


def test_a_name_may_hold_half_a_bracket():
    assert sg.Game({"1) Ann": 1, "2) Bo": 2}, default=0).players == ("1) Ann", "2) Bo")
    with pytest.raises(sg.InputError, match="player of its own"):
        sg.Game({"A": 1, "B": 2, "{A,B}": 5}, default=0)

"""Counts, seeds and tolerances mean the same in every check."""

import pytest

import shapgame as sg
from shapgame import testing

GAME = sg.Game({"A": 5, "B": 3, "A,B": 10})


@pytest.mark.parametrize("tolerance", [-1, "much", float("nan")])
@pytest.mark.parametrize(
    "check",
    [
        lambda **options: sg.check_axioms(GAME, [6, 4], **options),
        lambda **options: sg.check_core(GAME, [6, 4], **options),
        lambda **options: sg.check_nucleolus(GAME, [6, 4], **options),
        lambda **options: sg.check_rule(sg.shapley, **options),
    ],
)
def test_a_bad_tolerance_is_refused(check, tolerance):
    with pytest.raises(sg.InputError, match="tolerance must be a number of at least 0"):
        check(tolerance=tolerance)


@pytest.mark.parametrize(
    "call",
    [
        lambda k: sg.check_rule(sg.banzhaf, games=k).to_json(),
        lambda k: sg.check_rule(sg.banzhaf, games=9, seed=k).to_json(),
        lambda k: sg.check_rule(sg.banzhaf, games=9, max_players=k).to_json(),
        lambda k: sg.prove(sg.banzhaf, k).to_json(),
        lambda k: sg.solve_axioms(k).to_json(),
        lambda k: sg.random_game(3, seed=k),
        lambda k: repr(sg.Axiom("any", list, games=k).games),
        lambda k: testing.games_with_dummy(min_players=k).validate(),
    ],
)
def test_a_whole_number_may_be_a_float_and_nothing_else(call):
    assert call(3.0) == call(3)
    for bad in (-1, 2.5, True):
        with pytest.raises(sg.ShapgameError, match="must be a whole number"):
            call(bad)

import json
from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shapgame as sg
from shapgame.solutions.families.division_rules import division_rules_by_definition

CLASSICAL = [
    sg.constrained_equal_awards,
    sg.constrained_equal_losses,
    sg.proportional_division,
    sg.talmud,
]


@st.composite
def bankruptcies(draw):
    claims = draw(st.lists(st.fractions(0, 12, max_denominator=3), min_size=1, max_size=6))
    return sg.bankruptcy(sum(claims) * Fraction(draw(st.integers(0, 12)), 12), claims)


@pytest.mark.parametrize(
    ("estate", "claims", "awards"),
    [
        # Aumann and Maschler (1985)
        (200, [100, 200, 300], ["200/3 200/3 200/3", "0 50 150", "100/3 200/3 100", "50 75 75"]),
        # tutorsglobe.com, "Describing a solution concept to bankruptcy problems"
        (100, [80, 140], ["50 50", "20 80", "400/11 700/11", "40 60", "40 60"]),
        # york.cuny.edu/~malk/modeling/practice-bankruptcy.html
        (120, [150, 90], ["60 60", "90 30", "75 45", "75 45", "75 45"]),
        (210, [150, 90], ["120 90", "135 75", "525/4 315/4", "135 75", "135 75"]),
        (100, [150, 90], ["50 50", "80 20", "125/2 75/2", "55 45", "55 45"]),
    ],
)
def test_questions_from_courses(estate, claims, awards):
    game = sg.bankruptcy(estate, claims)
    table = sg.division_rules(game)
    for rule, expected in zip([*CLASSICAL, sg.shapley], awards, strict=False):
        assert rule(game) == table[rule.__name__] == dict(enumerate(expected.split(), 1))


@given(bankruptcies())
def test_each_rule_has_the_form_that_defines_it(game):
    claims = game.claims
    awards, losses, shares, _ = results = [list(rule(game).values()) for rule in CLASSICAL]
    assert all(sum(result) == game.estate for result in results)
    assert awards == [min(claim, max(awards)) for claim in claims]
    loss = max(claim - award for claim, award in zip(claims, losses, strict=True))
    assert losses == [max(0, claim - loss) for claim in claims]
    assert [share * sum(claims) for share in shares] == [claim * game.estate for claim in claims]


@given(bankruptcies())
def test_the_talmud_rule_is_the_nucleolus_and_settles_each_pair_as_a_garment(game):
    x, claim = sg.talmud(game), dict(zip(game.players, game.claims, strict=True))
    assert x == sg.nucleolus(game) == sg.nucleolus(sg.Game.from_vector(game.table, game.players))
    for i, j in combinations(game.players, 2):
        garment = x[i] + x[j]
        assert x[i] - max(0, garment - claim[j]) == x[j] - max(0, garment - claim[i])


@given(bankruptcies())
def test_every_rule_equals_its_definition_and_is_in_the_core(game):
    assert dict(sg.division_rules(game)) == division_rules_by_definition(game)
    assert all(awards in sg.core(game) for awards in sg.division_rules(game).values())


def test_the_table():
    table = sg.division_rules(sg.bankruptcy(100, {"<A>": 80, "B": 140}))
    lines = [line.split() for line in str(table).splitlines()]
    assert ["<A>", "80", "50", "20", "400/11", "40", "40"] in lines
    assert ["Total", "220", "100", "100", "100", "100", "100"] in lines
    assert "<A>" not in table.to_html()
    assert json.loads(json.dumps(table.to_json()))["proportional_division"]["B"] == "700/11"


@pytest.mark.parametrize("rule", [*CLASSICAL, sg.division_rules])
def test_a_rule_needs_claims(rule):
    with pytest.raises(sg.UndefinedError, match=r"bankruptcy\(estate, claims\)"):
        rule(sg.airport([1, 2]))
    with pytest.raises(sg.InputTypeError, match="Expected a Game"):
        rule([100, 200])

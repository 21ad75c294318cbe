"""Every concept against the results that others have published."""

from collections import Counter
from fractions import Fraction
from math import comb

import pytest

import shapgame as sg
from tests import naive
from tests.published import ELECTORAL_POWER, ELECTORAL_STATES, EXAMPLES, INTERACTIONS


def numbers(text):
    return list(map(Fraction, text.split()))


@pytest.mark.parametrize(
    ("name", "concept"), [(name, c) for name, example in EXAMPLES.items() for c in example.results]
)
def test_a_published_result(name, concept):
    example = EXAMPLES[name]
    game, expected = example.game, example.results[concept]
    if concept.startswith("is_"):
        found = getattr(sg, concept)(game)
    elif concept == "dividends":
        found = {"".join(sorted(s)): amount for s, amount in sg.dividends(game).items()}
    elif concept == "core_vertices":
        found = list(map(naive.fractions, sg.core(game).vertices))
        expected = list(map(numbers, expected.split("|")))
    else:
        if concept == "banzhaf_normalized":
            payoffs = sg.banzhaf(game, normalize=True)
        elif concept in example.options:
            payoffs = getattr(sg, concept)(game, example.options[concept])
        else:
            payoffs = getattr(sg, concept)(game)
        found, expected = naive.fractions(payoffs), numbers(expected)
    assert found == expected, example.source


@pytest.mark.parametrize("method", ["coalitions", "permutations", "dividends"])
@pytest.mark.parametrize(
    "name", [name for name, e in EXAMPLES.items() if "shapley" in e.results and e.game.n <= 6]
)
def test_each_route_gives_the_published_shapley_value(name, method):
    example = EXAMPLES[name]
    assert naive.fractions(sg.shapley(example.game, method)) == numbers(example.results["shapley"])


def swings(own, votes, quota):
    """Count the coalitions of the other voters that lose, and win with `own` more votes."""
    others = list(votes)
    others.remove(own)
    by_total = Counter({0: 1})
    for weight in others:
        by_total += Counter({total + weight: count for total, count in by_total.items()})
    return sum(by_total[total] for total in range(quota - own, quota))


def test_the_electoral_college():
    votes = list(Counter(ELECTORAL_STATES).elements())
    assert (len(votes), sum(votes)) == (51, 538)
    game = sg.weighted_voting(votes, 270)
    raw = naive.fractions(sg.banzhaf(game))
    normalized = naive.fractions(sg.banzhaf(game, normalize=True))
    for own, printed in ELECTORAL_POWER.items():
        state = votes.index(own)
        assert [round(raw[state], 6), round(normalized[state], 6)] == numbers(printed)

    by_votes = {own: swings(own, votes, 270) for own in ELECTORAL_STATES}
    counts = [by_votes[own] for own in votes]
    assert raw == [Fraction(count, 2**50) for count in counts]
    assert normalized == [Fraction(count, sum(counts)) for count in counts]


@pytest.mark.parametrize("p", INTERACTIONS)
def test_published_interactions(p):
    game = sg.Game.from_function(
        11, lambda s: len(s) - Fraction(p) * comb(len(s), 2) if len(s) > 1 else 0
    )
    each_player, each_pair = INTERACTIONS[p]
    for concept, expected in each_player.items():
        assert naive.fractions(getattr(sg, concept)(game)) == [Fraction(expected)] * 11
    for index, expected in each_pair.items():
        found = [x for s, x in sg.interactions(game, 2, index).items() if len(s) == 2]
        assert list(map(naive.fraction, found)) == [Fraction(expected)] * comb(11, 2)


def test_the_security_council_and_the_talmud():
    council = sg.weighted_voting([7] * 5 + [1] * 10, 39)
    assert (sg.shapley(council)[1] * 2145, sg.shapley(council)[15] * 2145) == (421, 4)
    assert sg.veto_players(council) == (1, 2, 3, 4, 5)
    for estate, awards in ((100, ["100/3"] * 3), (200, [50, 75, 75]), (300, [50, 100, 150])):
        assert sg.nucleolus(sg.bankruptcy(estate, [100, 200, 300])) == dict(enumerate(awards, 1))

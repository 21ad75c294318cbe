"""Known theorems are proved, and known falsehoods refuted by a real game of the class."""

from fractions import Fraction
from functools import partial
from itertools import pairwise

import pytest

import shapgame as sg
from tests import naive
from tests.checks.rules.test_search import IS_OF_CLASS

SHAPLEY_1953 = "Shapley (1953), A value for n-person games"
SHAPLEY_1971 = "Shapley (1971), Cores of convex games"
YOUNG = "Young (1985), Monotonic solutions of cooperative games"
SOBOLEV = "Sobolev (1975), as in Peleg and Sudhölter (2007), chapter 6"
SCHMEIDLER = "Schmeidler (1969), The nucleolus of a characteristic function game"
TIJS = "Tijs (1981), Bounds for the core and the τ-value"
DRIESSEN_TIJS = "Driessen and Tijs (1985), The τ-value, the core and semiconvex games"
DRIESSEN_FUNAKI = "Driessen and Funaki (1991), Coincidence of and collinearity between solutions"
HOUSMAN_CLARK = "Housman and Clark (1998), Core and monotonic allocation methods"
FELSENTHAL = "Felsenthal and Machover (1998), The Measurement of Voting Power, chapter 7"
HOKARI = "Hokari (2000), The nucleolus is not aggregate-monotonic on the domain of convex games"


def last_to_first(game):
    """A marginal vector: the players arrive in the reverse of their order."""
    worths = [game[game.players[k:]] for k in range(game.n + 1)]
    return [more - less for more, less in pairwise(worths)]


def strongest_first(game):
    """The marginal vector of the order of stand-alone worths."""
    line = sorted(game.players, key=game.__getitem__, reverse=True)
    return {p: game[line[: k + 1]] - game[line[:k]] for k, p in enumerate(line)}


normalised_banzhaf = partial(sg.banzhaf, normalize=True)

THEOREMS = [
    (sg.shapley, 6, "core selection", "convex", SHAPLEY_1971),
    (last_to_first, 4, "core selection", "convex", SHAPLEY_1971),
    (strongest_first, 4, "core selection", "convex", SHAPLEY_1971),
    (sg.shapley, 4, "individual rationality", "superadditive", SHAPLEY_1953),
    (sg.shapley, 4, "population monotonicity", "convex", "Sprumont (1990), Population monotonic "
     "allocation schemes for cooperative games with transferable utility"),
    (sg.shapley, 4, "coalitional monotonicity", None, YOUNG),
    (sg.shapley, 4, "strong monotonicity", "simple", YOUNG),
    (sg.shapley, 4, "balanced contributions", "monotone", "Myerson (1980), Conference structures "
     "and fair allocation rules"),
    (sg.nucleolus, 3, "core selection", None, SCHMEIDLER),
    (sg.nucleolus, 3, "aggregate monotonicity", "balanced", HOUSMAN_CLARK),
    (sg.prenucleolus, 3, "consistency", None, SOBOLEV),
    (sg.prenucleolus, 3, "covariance", None, SOBOLEV),
    (sg.prenucleolus, 3, "desirability", None, "Maschler and Peleg (1966), A characterization, "
     "existence proof and dimension bounds for the kernel of a game"),
    (sg.tau, 3, "individual rationality", None, TIJS),
    (sg.tau, 3, "core selection", "convex", DRIESSEN_TIJS),
    (sg.equal_surplus, 4, "covariance", None, DRIESSEN_FUNAKI),
    (normalised_banzhaf, 4, "desirability", "simple", FELSENTHAL),
    (sg.johnston, 4, "desirability", "weighted", FELSENTHAL),
]  # fmt: skip
FALSEHOODS = [
    (sg.shapley, 3, "core selection", "superadditive", "Shapley and Shubik (1969), Pure "
     "competition, coalitional power, and fair division: the glove market"),
    (sg.shapley, 3, "consistency", None, SOBOLEV),
    (sg.banzhaf, 3, "efficiency", "simple", "Dubey and Shapley (1979), Mathematical properties of "
     "the Banzhaf power index"),
    (sg.nucleolus, 4, "aggregate monotonicity", "convex", HOKARI),
    (sg.nucleolus, 4, "coalitional monotonicity", "balanced", HOUSMAN_CLARK),
    (sg.nucleolus, 4, "population monotonicity", "convex", "Sönmez (1993), Population-"
     "monotonicity of the nucleolus on a class of public good problems"),
    (sg.tau, 5, "core selection", "convex", DRIESSEN_TIJS),
    (sg.equal_surplus, 3, "self-duality", None, DRIESSEN_FUNAKI),
    (sg.solidarity, 3, "null player", "convex", "Nowak and Radzik (1994), A solidarity value for "
     "n-person transferable utility games"),
    (sg.deegan_packel, 5, "desirability", "weighted", FELSENTHAL),
    (sg.holler, 5, "desirability", "weighted", "Holler and Packel (1983), Power, luck and the "
     "right index"),
]  # fmt: skip


@pytest.mark.parametrize(("rule", "n", "axiom", "among", "source"), THEOREMS)
def test_a_theorem_is_proved(rule, n, axiom, among, source):
    report = sg.prove(rule, n, axiom, among=among, seconds=600)
    assert report.outcomes == {axiom: "proved"}, source
    assert report.ok and (among or "profit") in report.message


@pytest.mark.parametrize(("rule", "n", "axiom", "among", "source"), FALSEHOODS)
def test_a_falsehood_is_refuted_by_a_small_game_of_the_class(rule, n, axiom, among, source):
    (finding,) = sg.prove(rule, n, axiom, among=among, seconds=600).findings
    games = finding.witness if isinstance(finding.witness, tuple) else (finding.witness,)
    assert games[0].n == n and all(IS_OF_CLASS.get(among, bool)(game) for game in games)
    assert all(x.is_Integer and abs(x) < 50 for x in games[0].table.tolist())
    assert not sg.check_rule(rule, axiom, [game for game in games if game.n == n]), source


@pytest.mark.parametrize("among", [None, "monotone", "superadditive", "convex", "balanced"])
@pytest.mark.parametrize("axiom", ["efficiency", "anonymity", "additivity", "covariance"])
def test_a_rule_that_is_wrong_only_on_a_thin_slice_of_the_class(among, axiom):
    def rule(game):
        payoffs = dict(sg.shapley(game))
        if game["A"] == game["B"] + 1000003:
            payoffs["C"] += Fraction(1, 1000)
        return payoffs

    (finding,) = sg.prove(rule, 3, axiom, among=among, seconds=600).findings
    games = finding.witness if isinstance(finding.witness, tuple) else (finding.witness,)
    assert any(game["A"] == game["B"] + 1000003 for game in games)
    assert all(IS_OF_CLASS.get(among, bool)(game) for game in games)


def test_a_slice_outside_the_class_does_no_harm():
    def rule(game):
        return [0] * game.n if game["A,B"] == game["A"] + game["B"] - 7 else sg.shapley(game)

    assert sg.prove(rule, 3, "core selection", among="convex").ok
    assert not sg.prove(rule, 3, "efficiency", among="monotone").ok


# Simple games are counted by the Dedekind numbers (OEIS A000372), and weighted ones by the positive
# threshold functions, less the two constant functions.
@pytest.mark.parametrize(
    ("among", "counts"), [("simple", [1, 4, 18, 166, 7579]), ("weighted", [1, 4, 18, 148, 3285])]
)
def test_every_game_of_a_finite_class_is_visited(among, counts):
    for n, count in enumerate(counts, start=1):
        seen = set()

        def rule(game, seen=seen):
            seen.add(tuple(game.table.data.tolist()))
            return [Fraction(1, game.n)] * game.n

        assert sg.prove(rule, n, "efficiency", among=among, seconds=600).ok
        assert len(seen) == count


@pytest.mark.parametrize("axiom", ["efficiency", "symmetry", "marginality", "self-duality"])
def test_a_rule_that_is_wrong_on_one_simple_game_is_refuted(axiom):
    odd = sg.Game.from_function("ABCD", lambda S: {"B", "D"} <= S)

    def rule(game):
        return [1, 1, 0, 1 / 2] if game == odd else sg.shapley(game)

    assert sg.prove(rule, 4, axiom, among="simple").outcomes == {axiom: "fails"}


def test_an_axiom_with_no_instance_is_never_proved():
    axioms = ["efficiency", "additivity", "aggregate monotonicity"]
    report = sg.prove(sg.shapley, 3, axioms, among="simple")
    assert list(report.outcomes.values()) == ["proved", "does not apply", "does not apply"]
    assert report.ok and "no instance of additivity, aggregate monotonicity" in report.message
    assert sg.prove(sg.shapley, 3, "additivity", among="weighted").verdict == "undecided"


def test_a_certificate_adds_up_in_any_game():
    report = sg.prove(sg.shapley, 4, "core selection", among="convex")
    game = sg.random_game("ABCD", "convex", seed=3)
    table = [naive.fraction(x) for x in game.table.tolist()]
    payoffs = naive.shapley(table)

    def value(form):
        return sum(c * table[mask] for (_, mask), c in form.terms.items()) / form.denominator

    surpluses = [
        sum(payoffs[game.position(p)] for p in S) - table[game.mask(S)]
        for S in game.coalitions()[:-1]
    ]
    for certificate, surplus in zip(report.certificates, surpluses, strict=True):
        assert all(m > 0 and value(form) >= 0 for m, form in certificate.terms)
        assert sum(naive.fraction(m) * value(form) for m, form in certificate.terms) == surplus
    assert "Multiplier" in str(report) and len(report.to_json()["certificates"]) == 14

from fractions import Fraction

import numpy as np
import pytest
import sympy

import shapgame as sg
from tests import naive

FOUR = ["efficiency", "dummy", "symmetry", "additivity"]
BY_MARGINALS = ["marginality", "strong monotonicity", "balanced contributions"]

IS_OF_CLASS = {
    "monotone": sg.is_monotone,
    "superadditive": sg.is_superadditive,
    "convex": sg.is_convex,
    "balanced": sg.is_balanced,
    "simple": sg.is_simple,
    "weighted": lambda game: hasattr(game, "weights"),
}


def table(game):
    return [naive.fraction(value) for value in game.table.tolist()]


def wrong_when(condition, amount=1):
    """Move a little from the last player to the first, which keeps efficiency."""

    def rule(game):
        payoffs = list(sg.shapley(game).values())
        if condition(game):
            payoffs[0] += amount
            payoffs[-1] -= amount
        return payoffs

    return rule


def alone(game):
    return [game[player] for player in game.players]


SUBTLE = {
    "four players": lambda game: game.n >= 4,
    "seven players": lambda game: game.n == 7,
    "a negative value": lambda game: min(table(game)) < 0,
    "a negative total of five": lambda game: game.n == 5 and game.worth < 0,
    "a tie": lambda game: len(set(alone(game))) < game.n,
    "a tie above zero": lambda game: game.n > 3 and game["B"] == game["D"] > 0,
    "tied payoffs": lambda game: len(set(sg.shapley(game).values())) == game.n - 1 > 2,
    "a null player": lambda game: game.n > 3 and sg.null_players(game),
    "large values": lambda game: game.worth > 10**8,
    "tiny values": lambda game: 0 < game.worth < 0.0001,
    "fractions": lambda game: game.worth.q == 3,
    "costs": lambda game: game.cost,
    "a baseline": lambda game: game.baseline != 0,
    "floats": lambda game: game.measured,
    **{
        f"a family with {name}": lambda game, name=name: hasattr(game, name)
        for name in ("weights", "carrier", "estate", "costs")
    },
}


def test_the_shapley_value_passes_and_that_is_no_proof():
    report = sg.check_rule(sg.shapley, "all")
    assert report.ok
    assert "no counterexample in 200 games" in report.message
    assert "no proof" in report.message
    assert list(report.outcomes) == list(sg.AXIOMS)[:10]
    assert str(report).startswith("No counterexample found.")
    assert "right" not in (str(report) + repr(report) + report.to_html()).lower().split()


@pytest.mark.parametrize("name", SUBTLE)
def test_subtly_broken_rules_are_caught(name):
    report = sg.check_rule(wrong_when(SUBTLE[name], Fraction(1, 10**15)))
    assert report.verdict == "wrong"
    assert report.outcomes["efficiency"] != "fails"


def test_a_counterexample_is_small_and_real():
    rule = wrong_when(SUBTLE["four players"])
    (finding,) = sg.check_rule(rule, "null player").findings
    game = finding.witness
    assert game.n == 4
    assert set(table(game)) == {0}
    assert finding.found in rule(game) and finding.found != finding.expected == 0
    (finding,) = sg.check_rule(wrong_when(SUBTLE["a negative value"]), "additivity").findings
    v, w, total = finding.witness
    assert v + w == total
    assert v.n == 2 and max(map(abs, table(v) + table(w))) == 1


@pytest.mark.parametrize("broken", FOUR)
def test_the_four_axioms_are_independent(broken):
    report = sg.check_rule(sg.independence_rules()[broken])
    assert [finding.subject for finding in report.findings] == [broken]


@pytest.mark.parametrize(
    ("broken", "failed"),
    [
        ("efficiency", ["efficiency"]),
        ("dummy", ["null player", "dummy", *BY_MARGINALS]),
        ("symmetry", ["symmetry", "anonymity", "balanced contributions"]),
        ("additivity", ["additivity", "linearity", *BY_MARGINALS]),
    ],
)  # fmt: skip
def test_every_axiom_can_fail(broken, failed):
    report = sg.check_rule(sg.independence_rules()[broken], "all", 60)
    assert [finding.subject for finding in report.findings] == failed


def test_strong_monotonicity_asks_more_than_marginality():
    report = sg.check_rule(lambda g: sg.shapley(-g), ["marginality", "strong_monotonicity"], 40)
    assert [finding.subject for finding in report.findings] == ["strong monotonicity"]


@pytest.mark.parametrize(
    "convert",
    [
        lambda x: x,
        lambda x: x.astype(np.float32),
        lambda x: sg.Allocation(zip("ABCDEFG", x * (1 + 2**-50), strict=False)),
    ],
)
def test_rounding_is_allowed_and_stated(convert):
    report = sg.check_rule(lambda game: convert(sg.shapley(game).to_numpy()), games=80)
    assert report.ok
    assert "may be off by" in report.message


@pytest.mark.parametrize("seed", range(3))
def test_an_exact_rule_gets_no_tolerance(seed):
    assert "may be off" not in sg.check_rule(sg.banzhaf, "additivity", seed=seed).message


def test_a_small_float_error_needs_a_tolerance():
    def rule(game):
        return sg.shapley(game).to_numpy().round(4)

    assert not sg.check_rule(rule, games=40)
    assert sg.check_rule(rule, games=40, tolerance=1e-3)


def test_undefined_games_are_skipped_and_counted():
    def defined_to(limit):
        def rule(game):
            if game.n > limit:
                raise sg.UndefinedError("too many")
            return sg.shapley(game)

        return rule

    report = sg.check_rule(defined_to(3), "efficiency")
    assert report.ok
    assert report.outcomes["efficiency"].startswith("no counterexample in 200 games (")
    assert sg.check_rule(defined_to(0), games=20).verdict == "undecided"
    assert sg.check_rule(defined_to(1), games=20).verdict == "undecided"  # no pair to be symmetric


def test_the_count_is_of_the_games_that_applied():
    tested = []

    def rare(rule, game):
        if game.n == 1 and game.worth < 0:
            tested.append(game)
            yield sg.Claim("The total", rule(game).total, "==", game.worth)

    report = sg.check_rule(sg.shapley, ["efficiency", sg.Axiom("rare", rare)], 100)
    assert report.ok and 0 < len(tested) < 100
    assert f"in {len(tested)} to 100 games" in report.message
    assert report.outcomes["rare"].startswith(f"no counterexample in {len(tested)} game")


@pytest.mark.parametrize("zero", [0.0, np.float32(0)])
def test_the_tolerance_follows_the_size_of_the_game(zero, work_game):
    for game in (work_game * 1e-10, work_game + 10**12):
        assert not sg.check_rule(lambda game: [zero] * game.n, "efficiency", [game])
        assert sg.check_rule(lambda game: sg.shapley(game).to_numpy(), "efficiency", [game])


def test_floats_may_lose_digits_to_a_baseline(work_game):
    def in_floats(game):
        ends = [float(game[game.players[:k]]) for k in range(game.n + 1)]
        return np.diff(ends)

    assert sg.check_rule(in_floats, "efficiency", [work_game / 7 + 10**12])


def test_a_counterexample_keeps_only_the_oddity_that_it_needs():
    (finding,) = sg.check_rule(
        lambda g: [0] * g.n if g.cost else sg.shapley(g), "efficiency"
    ).findings
    game = finding.witness
    assert (game.cost, game.baseline, game.measured, game.n, abs(game.worth)) == (
        True,
        0,
        False,
        1,
        1,
    )
    report = sg.check_rule(wrong_when(SUBTLE["a family with weights"]), "anonymity")
    assert "Voting game [" in str(report)


@pytest.mark.parametrize("among", IS_OF_CLASS)
def test_a_rule_sees_only_games_of_the_class(among):
    seen = []
    sg.check_rule(lambda g: seen.append(g) or sg.shapley(g), list(sg.AXIOMS), 15, among=among)
    assert len(seen) > 50
    assert all(IS_OF_CLASS[among](game) and not game.cost for game in seen)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("rule", "axiom"),
    [
        (sg.tau, "core selection"),
        (sg.nucleolus, "aggregate monotonicity"),
        (sg.nucleolus, "population monotonicity"),
    ],
)
def test_default_settings_find_the_known_falsehoods_about_convex_games(rule, axiom, seed):
    (finding,) = sg.check_rule(rule, axiom, seed=seed, among="convex").findings
    games = finding.witness if isinstance(finding.witness, tuple) else [finding.witness]
    assert all(sg.is_convex(game) and max(table(game)) < 30 for game in games)
    assert finding.found < finding.expected


def test_an_axiom_with_no_instance_in_the_class_does_not_apply():
    report = sg.check_rule(sg.shapley, games=20, among="simple")
    assert report.ok and report.outcomes["additivity"] == "does not apply"
    assert sg.check_rule(sg.shapley, "additivity", among="simple").verdict == "undecided"


def test_cost_shares_reverse_the_claims():
    # The Shapley value of a concave cost game is in its core, and falls as others join.
    runways = [sg.airport([1, 4, 4, 9]), sg.airport([2, 3, 5, 7])]
    axioms = [name for name in list(sg.AXIOMS)[10:] if name != "consistency"]
    assert sg.check_rule(sg.shapley, axioms, runways).ok
    (finding,) = sg.check_rule(sg.equal_division, "individual rationality", runways).findings
    assert finding.message.endswith("player 1 is 9/4, and should be at most 1.")


def test_a_crash_is_a_finding_and_the_search_goes_on():
    def proportional(game):
        own = [naive.fraction(x) for x in alone(game)]
        return [x / sum(own) * naive.fraction(game.worth) for x in own]

    findings = {f.subject: f for f in sg.check_rule(proportional, games=50).findings}
    assert set(findings) == {"dummy", "additivity", "runs"}
    assert "ZeroDivisionError" in findings["runs"].message
    assert sum(alone(findings["runs"].witness)) == 0
    assert sg.check_rule(lambda game: [float("nan")] * game.n, games=5).verdict == "wrong"


def test_own_games_are_used_as_they_stand(work_game):
    seen = []
    majority = sg.Game({"A,B": 1, "A,C": 1, "A,B,C": 1}, default=0)
    report = sg.check_rule(
        lambda game: seen.append(game) or sg.shapley(game),
        ["symmetry", "dummy"],
        [work_game, majority],
    )
    assert report.outcomes == {"symmetry": "no counterexample in 1 game", "dummy": "not exercised"}
    assert report.verdict == "undecided"
    assert all(game == majority for game in seen)
    banzhaf = sg.independence_rules()["efficiency"]
    assert sg.check_rule(banzhaf, "efficiency", [majority]).findings[0].witness is majority


def test_own_games_may_have_baselines_costs_and_symbols(work_game):
    a = sympy.Symbol("a")
    costs = sg.Game({"": 2, "x": 3, "y": 3, "x,y": 4}, cost=True)
    symbolic = sg.Game({"A": a, "B": 0, "A,B": a})
    games = [work_game + 7, work_game.reorder("CBA"), costs, symbolic]
    assert sg.check_rule(sg.shapley, "all", games).ok


def test_an_axiom_of_ones_own():
    def non_negative(rule, game, player):
        if min(table(game)) >= 0:
            yield sg.Claim(f"The payoff of {player}", rule(game)[player], ">=", 0)

    (finding,) = sg.check_rule(sg.shapley, sg.Axiom("positive", non_negative, players=1)).findings
    assert finding.message.endswith(f"is {finding.found}, and should be at least 0.")
    assert sg.shapley(finding.witness)["A"] == finding.found < 0 <= min(table(finding.witness))
    assert sg.check_rule(sg.shapley, sg.Axiom("silent", lambda *_: ())).verdict == "undecided"


def test_the_seed_fixes_the_games():
    def games(seed):
        seen = []
        sg.check_rule(lambda g: seen.append(table(g)) or sg.shapley(g), "efficiency", 20, seed)
        return seen

    assert games(1) == games(1) != games(2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rule": [1, 2]}, "function"),
        ({"rule": lambda game: None}, "mapping or a sequence"),
        ({"axioms": ["fairness"]}, "not an axiom"),
        ({"axioms": []}, "at least one"),
        ({"axioms": sg.Axiom("x", lambda *_: True)}, "Claim"),
        ({"games": 0}, "at least 1"),
        ({"games": []}, "empty"),
        ({"games": [{"A": 1}]}, "Expected a Game"),
        ({"tolerance": -1}, "at least 0"),
        ({"max_players": 40}, "up to 12"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(sg.ShapgameError, match=message):
        sg.check_rule(**{"rule": sg.shapley, **arguments})

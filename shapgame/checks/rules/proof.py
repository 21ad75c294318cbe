"""Proving axioms for a linear rule, by running it on a game whose values are all unknown."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import permutations
from random import Random
from typing import Any

import numpy as np

from shapgame.checks.report import Report
from shapgame.checks.rules import watch
from shapgame.checks.rules.axioms import (
    Axiom,
    Axioms,
    Claim,
    Rule,
    chosen,
    expect_count,
    expect_rule,
)
from shapgame.checks.rules.evaluate_axiom import Case, Trial, Violation, refutation
from shapgame.checks.rules.linear_forms import (
    NAMES,
    Form,
    Magnitude,
    Name,
    Unknown,
    combine,
    form_of,
    unknown_game,
)
from shapgame.checks.rules.sample_games import samples
from shapgame.errors import LimitError, UndefinedError
from shapgame.exact.numbers import divide
from shapgame.exact.vector import Vector
from shapgame.games.families.random import letters
from shapgame.games.game import Game
from shapgame.solutions.allocation import Allocation, in_player_order
from shapgame.wording import listed, quoted

MAX_PROOF_PLAYERS = 10
_CONFIRMATIONS = 26  # two games of each family, most of which are full of ties and zeros


class _Undecided(Exception):
    """Says what the rule does that a proof cannot follow."""


class _Formulas:
    """A rule's payoffs as linear forms in the values, for each set of players that is needed."""

    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        self._forms: dict[Any, list[Form]] = {}
        self._generators = watch.numpy_generators()
        self.trial = Trial(rule)

    def _run(self, players: Sequence[Any], cost: bool = False) -> list[Form]:
        game = unknown_game(tuple(Name(p) if type(p) is str else p for p in players), cost)
        states = repr([generator.state for generator in self._generators])
        with watch.watching() as deeds:
            try:
                result = watch.run_watched(self._rule, game)
                forms = [form_of(entry) for entry in in_player_order(game, result)]
            except Exception as error:
                deeds.append(
                    f"raises {type(error).__name__} on unknown values ({quoted(str(error), 80)})"
                )
        if states != repr([generator.state for generator in self._generators]):
            deeds.append("uses random numbers")
        if deeds:
            raise _Undecided(deeds[0])
        return forms

    def _confirm(self, players: tuple[Any, ...], cost: bool, forms: list[Form]) -> None:
        """Compare with the rule on numbers, in case it told unknowns from numbers unseen."""

        def same(rule: Any, game: Game) -> Iterator[Claim]:
            values, q = game.table.numerators().tolist(), game.table.denominator
            for found, (terms, denominator) in zip(rule(game).values(), forms, strict=True):
                total = sum(c * (q if v is None else values[v[1]]) for v, c in terms.items())
                yield Claim("The payoff", found, "==", divide(total, denominator * q))

        n = len(players)
        tables = [game.table for (game,) in samples(Random(0), [n] * _CONFIRMATIONS, 1)]
        tables += [Vector.from_integers([0] + [level] * (2**n - 1)) for level in (0, 1)]
        for table in tables:
            case = Case([Game.from_vector(table, players, cost)], ())
            with suppress(UndefinedError):
                if self.trial(Axiom("agreement", same), case) is True:
                    continue
            raise _Undecided("treats some games of numbers otherwise than the unknown game")

    def of(self, players: tuple[Any, ...], cost: bool = False) -> list[Form]:
        """Return each player's payoff, in variables (0, mask)."""
        if (players, cost) not in self._forms:
            forms = self._run(players, cost)
            self._confirm(players, cost, forms)
            self._forms[players, cost] = forms
        return self._forms[players, cost]

    def check_neutral(self, players: tuple[str, ...]) -> None:
        """Make sure that the formulas hold under other names, and for costs."""
        forms, numbered = self.of(players), [f"Player {k + 1}" for k in range(len(players))]
        for names in (players[::-1], numbered):
            try:
                same = self._run(names) == forms
            except _Undecided:
                same = False
            if not same:
                raise _Undecided(NAMES)
        if self._run(players, cost=True) != forms:
            raise _Undecided("treats cost games differently")

    def __call__(self, game: Game) -> Allocation:
        """Stand in for the rule on any game of unknowns."""
        values, one = [form_of(value) for value in game.table.tolist()], Form({None: 1})
        if values[0].terms:
            watch.stop("needs a game with a baseline")
        payoffs = (
            Unknown(combine(((c, q), one if v is None else values[v[1]]) for v, c in terms.items()))
            for terms, q in self.of(game.players, game.cost)
        )
        return Allocation.of(game, payoffs, "Payoff")


def _residue(claim: Claim) -> Form | None:
    """Return a form that the claim needs to be zero, or not negative, and that need not be."""
    sign = -1 if claim.relation == "<=" else 1
    gap = combine([((sign, 1), form_of(claim.found)), ((-sign, 1), form_of(claim.expected))])
    signed = (c > 0 and (v is None or type(v) is Magnitude) for v, c in gap.terms.items())
    return None if not gap.terms or (claim.relation != "==" and all(signed)) else gap


def _suspects(axiom: Axiom, n: int, gap: Form) -> Iterator[list[Game]]:
    """Yield the zero games, and those in which one variable of the form is not zero."""
    inner = (v.terms if type(v) is Magnitude else [(v, 1)] for v in gap.terms if v is not None)
    variables = sorted({variable for terms in inner for variable, _ in terms if variable})
    large = abs(gap.terms.get(None, 0)) + 1  # outweighs a constant
    for level in dict.fromkeys((0, 1, -1, large, -large)):
        for variable in variables if level else [(0, 0)]:
            tables = np.zeros((axiom.games, 1 << n), dtype=object)
            tables[variable] = level
            yield [Game.from_array(table, letters(n), order="binary") for table in tables]


def _decide(formulas: _Formulas, axiom: Axiom, n: int) -> Violation | str:
    """Return a counterexample, or else the outcome."""
    games, claimed = [unknown_game(letters(n), tag=k) for k in range(axiom.games)], False
    for players in permutations(letters(n), axiom.players):
        with watch.watching() as deeds, suppress(watch.Looked, UndefinedError):
            gaps = None
            gaps = [_residue(claim) for claim in axiom.about(formulas, games, players)]
        if deeds or gaps is None:
            return f"undecided: the axiom {(deeds or ['needs numbers'])[0]}"
        claimed |= bool(gaps)
        for gap in filter(None, gaps):
            for suspects in _suspects(axiom, n, gap):
                with suppress(UndefinedError):
                    result = formulas.trial(axiom, Case(suspects, players))
                    if isinstance(result, Violation):
                        return result
            return "undecided: neither an identity nor a counterexample was found"
    return "proved" if claimed else "not exercised"


def prove(rule: Rule, n_players: int, axioms: Axioms = None) -> Report:
    """Prove or refute axioms for a linear rule, on all games of a fixed number of players.

    The rule is run on a game whose values are unknowns, which can be added and multiplied by
    rationals. That gives each payoff as a linear formula, and an axiom is proved if its claims
    are identities in the unknowns. A rule that does anything else with a value (compares,
    hashes, prints or converts it), uses chance, or reads the players' names is "undecided". The
    formulas are also confirmed on games of numbers with many ties.

    The proof covers the games with v(∅) = 0. A float such as `1 / 6` is read as its fraction.

    Examples
    --------
    >>> from shapgame import shapley
    >>> prove(shapley, 4).outcomes
    {'efficiency': 'proved', 'dummy': 'proved', 'symmetry': 'proved', 'additivity': 'proved'}
    >>> prove(lambda game: [0, 0] if game["A"] == game["B"] else shapley(game), 2).verdict
    'undecided'
    """
    expect_rule(rule)
    expect_count("n_players", n_players)
    wanted, n = chosen(axioms), int(n_players)
    if n > MAX_PROOF_PLAYERS:
        raise LimitError(
            f"A proof for {n} players needs 2^{n} unknowns; the limit is {MAX_PROOF_PLAYERS} "
            "players. check_rule searches larger games for counterexamples."
        )
    formulas = _Formulas(rule)
    try:
        formulas.of(letters(n))
        results = {axiom.name: _decide(formulas, axiom, n) for axiom in wanted}
        violations = [result for result in results.values() if isinstance(result, Violation)]
        if not violations:
            formulas.check_neutral(letters(n))
    except _Undecided as deed:
        message = f"The rule {deed}, so no proof is possible this way. Try check_rule."
        return Report("undecided", message, (), {axiom.name: "undecided" for axiom in wanted})
    outcomes = {name: r if isinstance(r, str) else "fails" for name, r in results.items()}
    if violations:
        return refutation(violations, outcomes)
    if left := [name for name, outcome in outcomes.items() if outcome.startswith("undecided")]:
        return Report("undecided", f"There is no proof of {listed(left)}.", (), outcomes)
    rounding = ", but for the rounding of its floats" * bool(formulas.trial.allowed)
    message = f"Proved for every game on the players {listed(letters(n))} with v(∅) = 0{rounding}."
    return Report("right", message, (), outcomes)

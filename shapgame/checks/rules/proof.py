"""Proving axioms for a linear rule: each claim must be an identity in the game's values."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations
from typing import Any

import numpy as np
import sympy

from shapgame.arguments import whole_number
from shapgame.checks.report import Report
from shapgame.checks.rules.axioms import Axiom, Axioms, Claim, Rule, expect_rule, read_axioms
from shapgame.checks.rules.evaluate_axiom import Instance, Violation, refutation
from shapgame.checks.rules.formulas import CONFIRMING_GAMES, Formulas, NoFormula
from shapgame.checks.rules.linear_forms import (
    LinearForm,
    Magnitude,
    Refused,
    difference,
    recording_refusals,
    unknown_game,
)
from shapgame.display import Paragraph
from shapgame.errors import LimitError, UndefinedError
from shapgame.games.families.random import letters
from shapgame.games.game import Game
from shapgame.wording import listed

MAX_PROOF_PLAYERS = 10

_ASSUMPTION = (
    "The proof takes the rule to be a function of the game alone, which treats numbers as it "
    f"treats unknowns. It did so on {CONFIRMING_GAMES} games of numbers."
)


def _gap(claim: Claim) -> LinearForm | None:
    """Return None if a claim holds for all values, and else the difference of its two sides."""
    if claim.relation == "<=":
        gap = difference(claim.expected, claim.found)
    else:
        gap = difference(claim.found, claim.expected)
    if claim.relation == "==":
        return gap if gap.terms else None
    never_negative = all(
        coefficient > 0 and (variable is None or isinstance(variable, Magnitude))
        for variable, coefficient in gap.terms.items()
    )
    return None if never_negative else gap


def _likely_counterexamples(axiom: Axiom, n: int, gap: LinearForm) -> Iterator[list[Game]]:
    """Yield the zero games, and then those in which just one of the gap's values is not zero."""

    def games(variable: tuple[int, int], level: int) -> list[Game]:
        tables = np.zeros((axiom.games, 1 << n), dtype=object)
        tables[variable] = level
        return [Game.from_array(table, letters(n), order="binary") for table in tables]

    variables: set[Any] = set()
    for variable in gap.terms:
        if isinstance(variable, Magnitude):
            variables.update(inner for inner, _ in variable.terms)
        else:
            variables.add(variable)
    large = abs(gap.terms.get(None, 0)) + 1  # outweighs a constant
    yield games((0, 0), 0)
    for level in dict.fromkeys((1, -1, large, -large)):
        for variable in sorted(variables - {None}):
            yield games(variable, level)


def _decide(formulas: Formulas, axiom: Axiom, n: int) -> Violation | str:
    """Return a counterexample, or else the outcome."""
    games = [unknown_game(letters(n), number=k) for k in range(axiom.games)]
    claimed = False
    for players in permutations(letters(n), axiom.players):
        try:
            with recording_refusals() as refusals:
                gaps = [_gap(claim) for claim in axiom.about(formulas.solve, games, players)]
        except (Refused, UndefinedError, sympy.SympifyError):
            refusals.append("needs numbers")
        if refusals:
            return f"undecided: the axiom {refusals[0]}"
        claimed = claimed or bool(gaps)
        gap = next((gap for gap in gaps if gap is not None), None)
        if gap is None:
            continue
        # Only the rule itself, on a game of numbers, can refute the axiom.
        for candidates in _likely_counterexamples(axiom, n, gap):
            with suppress(UndefinedError):
                result = formulas.evaluator.evaluate(axiom, Instance(candidates, players))
                if isinstance(result, Violation):
                    return result
        return "undecided: neither an identity nor a counterexample was found"
    return "proved" if claimed else "not exercised"


def _covered_games(formulas: Formulas, n: int) -> str:
    """Name the games that a proof speaks of."""
    games = (
        f"every profit game on the players {listed(letters(n))} that is given as a table of exact "
        "numbers with v(∅) = 0"
    )
    return f"{games}, but for the rounding of its floats" if formulas.evaluator.allowed else games


def _no_proof(reason: str, axioms: list[Axiom]) -> Report:
    message = f"The rule {reason}, so no proof is possible this way. Try check_rule."
    return Report("undecided", message, (), {axiom.name: "undecided" for axiom in axioms})


def prove(rule: Rule, n_players: int, axioms: Axioms = None) -> Report:
    """Prove or refute axioms for a linear rule, on all games of a fixed number of players.

    The rule is run on a game whose values are unknowns, which can be added and multiplied by
    rationals. That gives each payoff as a linear formula, which is confirmed on games of numbers
    with many ties. An axiom is proved if its claims are identities in the unknowns, and refuted
    only by a game of numbers on which the rule itself fails.

    The verdict is "undecided" if the rule does anything else with a value (compares, hashes,
    prints or converts it), uses chance or the clock, or changes with the players' names or with
    `game.cost`. A float such as `1 / 6` is read as its fraction.

    Parameters
    ----------
    rule : callable
        Takes a `Game`, and returns payoffs as a mapping or in player order. It must keep no state
        between calls.
    n_players : int
        The number of players, from 1 to 10. They are named A, B, and so on.
    axioms : names or Axiom objects, or "all"
        By default efficiency, dummy, symmetry and additivity. `AXIOMS` lists the rest.

    Returns
    -------
    Report
        Its `outcomes` say how each axiom fared, and its message names the games that a proof
        covers: the profit games on these players, given as tables of exact numbers with v(∅) = 0.

    References
    ----------
    Shapley, L. S. (1953). A value for n-person games. *Contributions to the Theory of Games II*,
    307-317.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.prove(sg.shapley, 4).outcomes
    {'efficiency': 'proved', 'dummy': 'proved', 'symmetry': 'proved', 'additivity': 'proved'}
    >>> sg.prove(lambda game: [0, 0] if game["A"] == game["B"] else sg.shapley(game), 2).verdict
    'undecided'
    """
    expect_rule(rule)
    n = whole_number(n_players, "n_players", least=1)
    wanted = read_axioms(axioms)
    if n > MAX_PROOF_PLAYERS:
        raise LimitError(
            f"A proof for {n} players needs 2^{n} unknowns; the limit is {MAX_PROOF_PLAYERS} "
            "players. check_rule searches larger games for counterexamples."
        )
    formulas = Formulas(rule)
    try:
        dependence = formulas.dependence(letters(n))
        results = {axiom.name: _decide(formulas, axiom, n) for axiom in wanted}
    except NoFormula as reason:
        return _no_proof(str(reason), wanted)

    violations = [result for result in results.values() if isinstance(result, Violation)]
    outcomes = {name: r if isinstance(r, str) else "fails" for name, r in results.items()}
    covered = _covered_games(formulas, n)
    if dependence and not violations:
        return _no_proof(dependence, wanted)
    if dependence:  # a counterexample stands all the same, but nothing is proved
        outcomes = {name: "fails" if o == "fails" else "undecided" for name, o in outcomes.items()}
        return refutation(violations, outcomes, f" It {dependence}, so nothing is proved.")
    note = f" What is proved holds for {covered}." if "proved" in outcomes.values() else ""
    if violations:
        return refutation(violations, outcomes, note)
    if left := [name for name, outcome in outcomes.items() if outcome.startswith("undecided")]:
        return Report("undecided", f"There is no proof of {listed(left)}.{note}", (), outcomes)
    return Report("right", f"Proved for {covered}.", (), outcomes, [Paragraph(_ASSUMPTION)])

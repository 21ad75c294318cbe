"""Trying one axiom on concrete games, and reporting a counterexample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import sympy

from shapgame.arguments import read_tolerance
from shapgame.checks.report import Finding, Report
from shapgame.checks.rules.axioms import RELATIONS, Axiom, Claim, Rule, built_in
from shapgame.checks.rules.classes import GameClass, OutsideClass
from shapgame.checks.rules.sample_games import LARGEST_BITS
from shapgame.display import Block, Heading, Inline, Number, Paragraph, Table, elide
from shapgame.display.numbers import distinct_texts
from shapgame.errors import ShapgameError, UndefinedError
from shapgame.exact.numbers import Exact, is_float, is_zero, to_exact
from shapgame.exact.vector import Vector
from shapgame.games.coalitions import Coalition, Player, nth_mask
from shapgame.games.game import Game
from shapgame.solutions.allocation import Allocation, in_player_order
from shapgame.solutions.stability.core import is_balanced
from shapgame.wording import listed

_FLOAT64_ERROR = sympy.Rational(1, 10**9)
_FLOAT32_ERROR = sympy.Rational(1, 10**5)
_SHARE_OF_BASELINE = sympy.Rational(1, 100)
_REMEMBERED_GAMES = 64
_SHOWN_ROWS = 32
CRASH = "runs"  # the subject of a finding that the rule fails to give payoffs at all
DOES_NOT_APPLY = "does not apply"


class Instance(NamedTuple):
    """The games, players and coalitions that an axiom is tried on."""

    games: Sequence[Game]
    players: Sequence[Player] = ()
    coalitions: Sequence[Coalition] = ()


def has_no_instance(axiom: Axiom, among: GameClass | None) -> bool:
    """Whether an axiom always leaves the class, as the sum of two simple games does."""
    return bool(among and among.is_finite) and axiom in built_in("additivity", "linearity")


def _kind(game: Game) -> str | None:
    """Say what a game is, if its table does not show that."""
    if type(game) is not Game or game.cost:
        return game.describe()
    return "Game of measured floats" if game.measured else None


@dataclass
class Violation:
    """A failed claim, or a crash, with the games that the rule was given and its payoffs."""

    subject: str
    sentence: str
    calls: list[tuple[Game, Allocation | None]]
    expected: Exact = None
    found: Exact = None

    def finding(self) -> Finding:
        games = tuple(game for game, _ in self.calls)
        witness = games[0] if len(games) == 1 else games
        lead = "" if self.subject == CRASH else f"{self.subject[:1].upper()}{self.subject[1:]}: "
        return Finding(lead + self.sentence, self.expected, self.found, witness, True, self.subject)

    def blocks(self) -> list[Block]:
        """Show the games side by side, with the rule's payoffs under them."""
        if not self.calls:
            return []
        first, several = self.calls[0][0], len(self.calls) > 1

        def row(mask: int) -> list[Inline]:
            members = first.coalition(mask)
            values = (
                Number(game[members], game.table.measured) if members <= set(game.players) else ""
                for game, _ in self.calls
            )
            return [first.label(mask), *values]

        start = int(all(game.baseline == 0 for game, _ in self.calls))
        places = elide((1 << first.n) - start, _SHOWN_ROWS)
        rows = [None if k is None else row(nth_mask(k + start, first.n)) for k in places]
        footer: list[list[Inline]] = [
            [
                f"Payoff of {p}",
                *(Number(x[p], x.measured) if x and p in x else "" for _, x in self.calls),
            ]
            for p in first.players
        ]
        header = [f"Game {k + 1}" if several else "Value" for k in range(len(self.calls))]
        crashed = self.subject == CRASH
        title = "A game that the rule fails on" if crashed else f"Counterexample to {self.subject}"
        notes = [
            Paragraph(f"Game {k + 1}: {kind}." if several else f"{kind}.")
            for k, (game, _) in enumerate(self.calls)
            if (kind := _kind(game))
        ]
        table = Table(["Coalition", *header], rows, [] if crashed else footer)
        return [Heading(title, 4), *notes, table]


class Crash(Exception):
    """The rule raised an error of its own, or returned something that is not a number."""

    def __init__(self, game: Game, sentence: str) -> None:
        super().__init__(sentence)
        self.violation = Violation(CRASH, sentence, [(game, None)])


def refutation(
    violations: Sequence[Violation],
    outcomes: Mapping[str, str],
    among: GameClass | None,
    note: str = "",
) -> Report:
    """Report the counterexamples to a rule."""
    failed = [violation.subject for violation in violations if violation.subject != CRASH]
    faults = []
    if failed:
        faults.append(f"fails {listed(failed)}")
    if len(failed) < len(violations):
        faults.append("gives no payoffs for some game")
    findings = tuple(violation.finding() for violation in violations)
    details = [block for violation in violations for block in violation.blocks()]
    subject = f"Among {among.name} games, the rule" if among else "The rule"
    return Report("wrong", f"{subject} {' and '.join(faults)}.{note}", findings, outcomes, details)


def _rounding(entry: Any, table: Vector) -> Exact:
    """Return the relative error to allow a payoff, from its type."""
    if isinstance(entry, np.float32 | np.float16):
        return _FLOAT32_ERROR
    if isinstance(entry, sympy.Rational):  # an Allocation keeps a float as its binary fraction
        binary = entry.q > 1 and entry.q & (entry.q - 1) == 0 and 50 < entry.p.bit_length() <= 53
        narrow = binary and not table.symbolic and table.bits <= LARGEST_BITS + 2
        return _FLOAT64_ERROR if narrow else 0
    return _FLOAT64_ERROR if is_float(entry) else 0


def _is_within_rounding(excess: Exact, game: Game, share: Exact) -> bool:
    """Whether floats of a relative error could be this far out, in a game of this size."""
    size = max(map(abs, game.net_table.tolist()))
    # Values lose their last digits to a large baseline, but that excuses no gross error.
    lost = abs(game.baseline) * share * _SHARE_OF_BASELINE
    return bool(excess <= share * size + (min(lost, size / 100) if size else lost))


class Evaluator:
    """Runs a rule for axioms. `allowed` is the largest relative tolerance that it has used.

    With `by_value` it runs the rule just once on each table, which suits a finite class.
    """

    def __init__(
        self,
        rule: Rule,
        tolerance: Any = None,
        among: GameClass | None = None,
        by_value: bool = False,
    ) -> None:
        self._rule, self.among, self._by_value = rule, among, by_value
        self._tolerance = read_tolerance(tolerance)
        self.allowed: Exact = self._tolerance or 0
        self._calls: list[tuple[Game, Allocation | None]] = []
        # Each entry keeps its game alive, so that no other game takes its id.
        self._known: dict[object, tuple[Game, Game, Allocation]] = {}

    def _run(self, game: Game) -> Allocation:
        try:
            result = self._rule(game)
        except UndefinedError:
            raise
        except Exception as error:
            raise Crash(game, f"The rule raises {type(error).__name__}: {error}") from error
        entries = in_player_order(game, result)
        try:
            payoffs = [to_exact(entry, "binary") for entry in entries]
        except ShapgameError as error:
            raise Crash(game, f"The rule returns a bad payoff. {error}") from error
        rounding = max(_rounding(entry, game.table) for entry in entries)
        if self._tolerance is None:
            self.allowed = max(self.allowed, rounding)
        return Allocation.of(game, payoffs, "Payoff", bool(rounding) or game.measured)

    def _entry(self, game: Game) -> tuple[Game, Allocation]:
        key: object = id(game)
        if self._by_value:
            key = game.players, game.cost, game.table.denominator, *game.table.data.tolist()
        if key not in self._known:
            if len(self._known) > _REMEMBERED_GAMES and not self._by_value:
                self._known.clear()
            member = self.among.admit(game) if self.among else game
            self._known[key] = game, member, self._run(member)
        return self._known[key][1:]

    def payoffs(self, game: Game) -> Allocation | None:
        """Return the rule's payoffs, or None where it is undefined. `Crash` passes through."""
        try:
            return self._entry(game)[1]
        except UndefinedError:
            return None

    def _solve(self, game: Game) -> Allocation:
        member, payoffs = self._entry(game)
        self._calls.append((member, payoffs))
        return payoffs

    def _holds(self, claim: Claim) -> bool:
        """Whether a claim about the latest games is true, to within the tolerance."""
        found, expected = to_exact(claim.found), to_exact(claim.expected)
        if found == expected:
            return True
        gap = found - expected
        if not gap.is_number:
            if claim.relation != "==":
                raise UndefinedError("Symbols cannot be compared.")
            return is_zero(gap)
        excess = {"==": abs(gap), ">=": -gap, "<=": gap}[claim.relation]
        if excess <= 0 or is_zero(gap):
            return True
        if self._tolerance is not None and excess <= self._tolerance:
            return True
        games = [game for game, _ in self._calls if self.allowed and not game.table.symbolic]
        return any(_is_within_rounding(excess, game, self.allowed) for game in games)

    def evaluate(self, axiom: Axiom, instance: Instance) -> Violation | bool:
        """Return a violation, or else whether the axiom claimed anything.

        If the rule is undefined before the first claim, `UndefinedError` passes through.
        """
        self._calls, claimed = [], False
        games, players, _ = instance
        if self.among and not self._by_value and not all(map(self.among.holds, games)):
            return False
        try:
            if axiom.needs_core and not is_balanced(axiom.shaped(games[0], players)):
                return False
            for claim in axiom.about(self._solve, *instance):
                if not self._holds(claim):
                    return self._violation(axiom, claim)
                claimed = True
        except Crash as crash:
            return crash.violation
        except UndefinedError as error:
            if not claimed and not isinstance(error, OutsideClass):
                raise
        return claimed

    def _violation(self, axiom: Axiom, claim: Claim) -> Violation:
        amounts = to_exact(claim.expected), to_exact(claim.found)
        measured = any(payoffs and payoffs.measured for _, payoffs in self._calls)
        expected, found = distinct_texts(*amounts, measured)
        sentence = f"{claim.what} is {found}, and should be {RELATIONS[claim.relation]}{expected}."
        return Violation(axiom.name, sentence, self._calls, *amounts)

"""Trying one axiom on concrete games, and reporting a counterexample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import sympy

from shapgame.arguments import read_tolerance
from shapgame.checks.report import Finding, Report
from shapgame.checks.rules.axioms import RELATIONS, Axiom, Claim, Rule
from shapgame.checks.rules.sample_games import LARGEST_BITS
from shapgame.display import Block, Heading, Inline, Number, Table, elide
from shapgame.display.numbers import distinct_texts
from shapgame.errors import ShapgameError, UndefinedError
from shapgame.exact.numbers import Exact, is_float, is_zero, to_exact
from shapgame.exact.vector import Vector
from shapgame.games.coalitions import Player, nth_mask
from shapgame.games.game import Game
from shapgame.solutions.allocation import Allocation, in_player_order
from shapgame.wording import listed

_FLOAT64_ERROR = sympy.Rational(1, 10**9)
_FLOAT32_ERROR = sympy.Rational(1, 10**5)
_REMEMBERED_GAMES = 64
_SHOWN_ROWS = 32
CRASH = "runs"  # the subject of a finding that the rule fails to give payoffs at all


class Instance(NamedTuple):
    """The games and players that an axiom is tried on."""

    games: Sequence[Game]
    players: Sequence[Player]


class _Crash(Exception):
    """The rule raised an error of its own, or returned something that is not a number."""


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
        return [Heading(title, 4), Table(["Coalition", *header], rows, [] if crashed else footer)]


def refutation(
    violations: Sequence[Violation], outcomes: Mapping[str, str], note: str = ""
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
    return Report("wrong", f"The rule {' and '.join(faults)}.{note}", findings, outcomes, details)


def _rounding(entry: Any, table: Vector) -> Exact:
    """Return the relative error to allow a payoff, from its type."""
    if isinstance(entry, np.float32 | np.float16):
        return _FLOAT32_ERROR
    if isinstance(entry, sympy.Rational):  # an Allocation keeps a float as its binary fraction
        binary = entry.q > 1 and entry.q & (entry.q - 1) == 0 and 50 < entry.p.bit_length() <= 53
        narrow = binary and not table.symbolic and table.bits <= LARGEST_BITS + 2
        return _FLOAT64_ERROR if narrow else 0
    return _FLOAT64_ERROR if is_float(entry) else 0


class Evaluator:
    """Runs a rule for axioms. `allowed` is the largest relative tolerance that it has used."""

    def __init__(self, rule: Rule, tolerance: Any = None) -> None:
        self._rule = rule
        self._tolerance = read_tolerance(tolerance)
        self.allowed: Exact = self._tolerance or 0
        self._calls: list[tuple[Game, Allocation | None]] = []
        self._known: dict[int, tuple[Game, Allocation]] = {}

    def _run(self, game: Game) -> Allocation:
        try:
            result = self._rule(game)
        except UndefinedError:
            raise
        except Exception as error:
            raise _Crash(f"The rule raises {type(error).__name__}: {error}") from error
        entries = in_player_order(game, result)
        try:
            payoffs = [to_exact(entry, "binary") for entry in entries]
        except ShapgameError as error:
            raise _Crash(f"The rule returns a bad payoff. {error}") from error
        rounding = max(_rounding(entry, game.table) for entry in entries)
        if self._tolerance is None:
            self.allowed = max(self.allowed, rounding)
        return Allocation.of(game, payoffs, "Payoff", bool(rounding))

    def solve(self, game: Game) -> Allocation:
        """Run the rule, unless it has just been run on this very game."""
        self._calls.append((game, None))
        if id(game) not in self._known:
            if len(self._known) > _REMEMBERED_GAMES:
                self._known.clear()
            self._known[id(game)] = game, self._run(game)
        self._calls[-1] = self._known[id(game)]
        return self._known[id(game)][1]

    def holds(self, claim: Claim) -> bool:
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
        if not self.allowed:
            return False
        tables = (game.table.to_float() for game, _ in self._calls if not game.table.symbolic)
        scale = max((float(np.abs(table).max()) for table in tables), default=1.0)
        return bool(excess <= self.allowed * max(scale, 1.0))

    def evaluate(self, axiom: Axiom, instance: Instance) -> Violation | bool:
        """Return a violation, or else whether the axiom claimed anything.

        `UndefinedError` passes through.
        """
        self._calls, claimed = [], False
        try:
            for claim in axiom.about(self.solve, *instance):
                claimed = True
                if not self.holds(claim):
                    return self._violation(axiom, claim)
        except _Crash as crash:
            return Violation(CRASH, str(crash), self._calls[-1:])
        return claimed

    def _violation(self, axiom: Axiom, claim: Claim) -> Violation:
        amounts = to_exact(claim.expected), to_exact(claim.found)
        measured = any(payoffs and payoffs.measured for _, payoffs in self._calls)
        expected, found = distinct_texts(*amounts, measured)
        sentence = f"{claim.what} is {found}, and should be {RELATIONS[claim.relation]}{expected}."
        return Violation(axiom.name, sentence, self._calls, *amounts)

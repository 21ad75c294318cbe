"""Checking one allocation of one game against Shapley's axioms."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import sympy

from shapgame.checks.report import Finding, Report
from shapgame.display import number_text
from shapgame.errors import InputError
from shapgame.exact.numbers import Exact, is_zero, to_exact
from shapgame.games import Game, dummy_players, symmetry_classes
from shapgame.games.coalitions import Player, listed
from shapgame.games.game import expect_game
from shapgame.solutions import Allocation, dividends, shapley
from shapgame.solutions.allocation import as_allocation

_ROUNDING = sympy.Rational(1, 10**12)


class _Split(Mapping[frozenset[Player], Exact]):
    """A game's dividends, worked out only if someone looks at the witness."""

    def __init__(self, game: Game) -> None:
        self._game = game

    @cached_property
    def _dividends(self) -> Mapping[frozenset[Player], Exact]:
        return dividends(self._game)

    def __getitem__(self, coalition: Any) -> Exact:
        return self._dividends[coalition]

    def __iter__(self) -> Iterator[frozenset[Player]]:
        return iter(self._dividends)

    def __len__(self) -> int:
        return len(self._dividends)

    def __repr__(self) -> str:
        return repr(self._dividends)


@dataclass(frozen=True)
class Case:
    """A game and payoffs for it. Each axiom gives its findings, or None if it is not exercised."""

    game: Game
    payoffs: Allocation
    tolerance: Exact = sympy.S.Zero

    def differ(self, one: Exact, other: Exact) -> bool:
        """Whether two amounts differ by more than the tolerance."""
        gap = one - other
        return bool(abs(gap) > self.tolerance) if gap.is_Rational else not is_zero(gap)

    def _finding(
        self, axiom: str, text: str, expected: Exact, found: Exact, witness: Any
    ) -> Finding:
        measured = self.payoffs.measured or self.game.table.measured
        if number_text(expected, measured) == number_text(found, measured):
            measured = False  # six digits would hide the difference
        shown = (number_text(value, measured, beside=True) for value in (expected, found))
        head, middle, tail = text.split("\0")
        message = f"{axiom.capitalize()}: {head}{next(shown)}{middle}{next(shown)}{tail}"
        return Finding(message, expected, found, witness, subject=axiom)

    @cached_property
    def _dummies(self) -> dict[Player, Exact]:
        game = self.game
        return {p: game.at(1 << game.position(p)) - game.baseline for p in dummy_players(game)}

    def efficiency(self) -> list[Finding]:
        """The payoffs sum to v(N) - v(∅). The witness is N."""
        worth, total = self.game.worth, self.payoffs.total
        if not self.differ(worth, total):
            return []
        text = "there is \0 to share, but the payoffs sum to \0."
        return [self._finding("efficiency", text, worth, total, frozenset(self.game.players))]

    def _owed(self, axiom: str, owed: dict[Player, Exact], text: str) -> list[Finding] | None:
        return [
            self._finding(axiom, f"{_name(player)} {text}", amount, self.payoffs[player], player)
            for player, amount in owed.items()
            if self.differ(amount, self.payoffs[player])
        ] if owed else None  # fmt: skip

    def null_player(self) -> list[Finding] | None:
        """A player who adds nothing gets nothing. The witness is the player."""
        nulls = {player: alone for player, alone in self._dummies.items() if is_zero(alone)}
        return self._owed("null player", nulls, "adds \0 to every coalition, but gets \0.")

    def dummy(self) -> list[Finding] | None:
        """A player who always adds their stand-alone worth gets it. The witness is the player."""
        return self._owed("dummy", self._dummies, "adds \0 to every coalition, but gets \0.")

    def symmetry(self) -> list[Finding] | None:
        """Interchangeable players get the same. The witness is the pair."""
        classes = symmetry_classes(self.game)
        if len(classes) == self.game.n:
            return None
        findings = []
        for group in classes:
            low = high = group[0]
            for player in group[1:]:  # the two furthest apart, or in symbols any two that differ
                gap = self.payoffs[player] - self.payoffs[low]
                if gap.is_Rational and gap < 0:
                    low = player
                elif (
                    not is_zero(gap) and not (self.payoffs[high] - self.payoffs[player]).is_positive
                ):
                    high = player
            one, other = sorted((low, high), key=self.game.position)
            if self.differ(self.payoffs[one], self.payoffs[other]):
                text = f"{_name(one)} and {_name(other)} are interchangeable, but get \0 and \0."
                amounts = self.payoffs[one], self.payoffs[other]
                findings.append(self._finding("symmetry", text, *amounts, (one, other)))
        return findings

    def additivity(self) -> list[Finding]:
        """The payoffs are the sum of those forced in the game's unanimity games.

        The witness maps each coalition to its unanimity game's coefficient, the dividend.
        """
        split, text = _Split(self.game), (
            "the game splits into unanimity games, where the other axioms force every share. "
            "Those of {} add up to \0, not \0."
        )  # fmt: skip
        return [
            self._finding("additivity", text.format(_name(p)), forced, self.payoffs[p], split)
            for p, forced in shapley(self.game, "dividends").items()
            if self.differ(forced, self.payoffs[p])
        ]

    def additivity_with(self, other: Game) -> list[Finding]:
        """The payoffs and the other game's value add up to the value of the sum, the witness."""
        total = self.game + other
        total = Game.from_vector(total.table, total.players, total.cost)  # not solved by parts
        theirs, findings = shapley(other), []
        for player, together in shapley(total).items():
            apart = self.payoffs[player] + theirs[player]
            if self.differ(together, apart):
                text = (
                    f"{_name(player)} gets \0 in the sum of the games, but \0 from the two apart."
                )
                findings.append(self._finding("additivity", text, together, apart, total))
        return findings


def _name(player: Player) -> str:
    return str(player).replace("\0", r"\x00")


def _tolerance(game: Game, given: Any, payoffs: Allocation, tolerance: Any) -> Exact:
    if tolerance is not None:
        tolerance = to_exact(tolerance)
        if not tolerance.is_Rational or tolerance < 0:
            raise InputError(f"tolerance must be a number of at least 0, not {tolerance}.")
        return tolerance
    if isinstance(given, Allocation) or not payoffs.measured or game.table.symbolic:
        return sympy.S.Zero
    return _ROUNDING * to_exact(np.abs(payoffs.to_numpy()).sum(), "binary")


def check_axioms(
    game: Game, allocation: Any = None, other: Game | None = None, *, tolerance: Any = None
) -> Report:
    """Check an allocation for efficiency, null player, dummy, symmetry and additivity.

    Additivity is checked by splitting the game into unanimity games, where the other axioms
    force every share, and adding those up. So only the Shapley value passes. An axiom that the
    game does not exercise is reported as "not exercised" in the report's `outcomes`.

    Parameters
    ----------
    allocation : mapping or sequence, optional
        The payoffs to check. By default, the Shapley value by the weighted formula.
    other : Game, optional
        Also check that the value of `game + other` is the sum of the values.
    tolerance : number, optional
        The largest difference to overlook. By default none, but floats that are not plain
        numbers may be off by 1e-12 of the payoffs' total size.

    Examples
    --------
    >>> game = Game({"A": 5, "B": 3, "C": 2, "A,B": 10, "A,C": 8, "B,C": 7, "A,B,C": 15})
    >>> check_axioms(game).ok
    True
    >>> report = check_axioms(game, [6.33, 5.17, 3.5])
    >>> report.outcomes["efficiency"], report.outcomes["additivity"], report.findings[0].expected
    ('holds', 'fails', 13/2)
    """
    expect_game(game)
    game.table  # noqa: B018  (a game too large for a table is refused before it is solved)
    given = shapley(game) if allocation is None else allocation
    payoffs = as_allocation(game, given)
    case = Case(game, payoffs, _tolerance(game, given, payoffs, tolerance))
    results = {
        "efficiency": case.efficiency(),
        "null player": case.null_player(),
        "dummy": case.dummy(),
        "symmetry": case.symmetry(),
        "additivity": case.additivity(),
    }
    if other is not None:
        expect_game(other)
        results["additivity"] = [*(results["additivity"] or ()), *case.additivity_with(other)]
    outcomes = {
        axiom: "not exercised" if found is None else "fails" if found else "holds"
        for axiom, found in results.items()
    }
    findings = tuple(finding for found in results.values() for finding in found or ())
    if findings:
        failed = [axiom for axiom, found in results.items() if found]
        return Report("wrong", f"The allocation fails {listed(failed)}.", findings, outcomes)
    how = f"to within {number_text(case.tolerance, True)}" if case.tolerance else "exactly"
    return Report("right", f"Every axiom that this game exercises holds {how}.", (), outcomes)

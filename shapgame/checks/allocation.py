"""Checking one allocation of one game against Shapley's axioms."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import sympy

from shapgame.checks.report import Finding, Report
from shapgame.display import number_text
from shapgame.errors import InputError
from shapgame.exact.numbers import Exact, is_zero, to_exact
from shapgame.games.coalitions import Player
from shapgame.games.game import Game, expect_game
from shapgame.games.properties.roles import dummy_players, symmetry_classes
from shapgame.solutions.allocation import Allocation, as_allocation
from shapgame.solutions.values.dividends import dividends
from shapgame.solutions.values.shapley import shapley
from shapgame.wording import listed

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
        self, axiom: str, text: str, expected: Exact, found: Exact, witness: Any, *names: Player
    ) -> Finding:
        """Fill `text` with the players' names, and with the amounts as {expected} and {found}."""
        measured = self.payoffs.measured or self.game.table.measured
        if number_text(expected, measured) == number_text(found, measured):
            measured = False  # six digits would hide the difference
        one, other = (number_text(value, measured, beside=True) for value in (expected, found))
        message = f"{axiom.capitalize()}: {text.format(*names, expected=one, found=other)}"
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
        text = "there is {expected} to share, but the payoffs sum to {found}."
        return [self._finding("efficiency", text, worth, total, frozenset(self.game.players))]

    def _owed(self, axiom: str, owed: dict[Player, Exact]) -> list[Finding] | None:
        if not owed:
            return None
        text = "{} adds {expected} to every coalition, but gets {found}."
        return [
            self._finding(axiom, text, amount, self.payoffs[player], player, player)
            for player, amount in owed.items()
            if self.differ(amount, self.payoffs[player])
        ]

    def null_player(self) -> list[Finding] | None:
        """A player who adds nothing gets nothing. The witness is the player."""
        return self._owed("null player", {p: v for p, v in self._dummies.items() if is_zero(v)})

    def dummy(self) -> list[Finding] | None:
        """A player who always adds their stand-alone worth gets it. The witness is the player."""
        return self._owed("dummy", self._dummies)

    def symmetry(self) -> list[Finding] | None:
        """Interchangeable players get the same. The witness is the pair."""
        classes = symmetry_classes(self.game)
        if len(classes) == self.game.n:
            return None
        text, findings = "{} and {} are interchangeable, but get {expected} and {found}.", []
        for group in classes:
            for pair in combinations(group, 2):
                one, other = (self.payoffs[player] for player in pair)
                if self.differ(one, other):
                    findings.append(self._finding("symmetry", text, one, other, pair, *pair))
                    break
        return findings

    def additivity(self) -> list[Finding]:
        """The payoffs are the sum of those forced in the game's unanimity games.

        The witness maps each coalition to its unanimity game's coefficient, the dividend.
        """
        split = _Split(self.game)
        text = (
            "in the unanimity games that add up to this one, the other axioms force shares for {} "
            "that total {expected}, not {found}."
        )
        return [
            self._finding("additivity", text, forced, self.payoffs[player], split, player)
            for player, forced in shapley(self.game, "dividends").items()
            if self.differ(forced, self.payoffs[player])
        ]

    def additivity_with(self, other: Game) -> list[Finding]:
        """The payoffs and the other game's value add up to the value of the sum, the witness."""
        total = self.game + other
        total = Game.from_vector(total.table, total.players, total.cost)  # not solved by parts
        text = "{} gets {expected} in the sum of the games, but {found} from the two apart."
        theirs, findings = shapley(other), []
        for player, together in shapley(total).items():
            apart = self.payoffs[player] + theirs[player]
            if self.differ(together, apart):
                findings.append(self._finding("additivity", text, together, apart, total, player))
        return findings


def make_case(game: Game, allocation: Any, tolerance: Any) -> Case:
    """Read anyone's payoffs, and settle how far from exact they may be."""
    expect_game(game)
    payoffs = as_allocation(game, allocation)
    if tolerance is not None:
        tolerance = to_exact(tolerance)
        if not tolerance.is_Rational or tolerance < 0:
            raise InputError(f"tolerance must be a number of at least 0, not {tolerance}.")
        return Case(game, payoffs, tolerance)
    if isinstance(allocation, Allocation) or not payoffs.measured or game.table.symbolic:
        return Case(game, payoffs)
    return Case(game, payoffs, _ROUNDING * to_exact(np.abs(payoffs.to_numpy()).sum(), "binary"))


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
    case = make_case(game, shapley(game) if allocation is None else allocation, tolerance)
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

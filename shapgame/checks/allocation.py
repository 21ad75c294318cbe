"""Checking one allocation of one game against Shapley's axioms.

What each axiom claims is stated in `rules.axioms`. This module finds the players that it speaks of
in the given game, and puts the allocation in the place of a rule.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import sympy

from shapgame.arguments import read_tolerance
from shapgame.checks.report import Finding, Report
from shapgame.checks.rules.axioms import AXIOMS
from shapgame.display import Block, number_text
from shapgame.display.numbers import distinct_texts
from shapgame.exact.numbers import Exact, is_zero, to_exact
from shapgame.games.coalitions import Player, check_table_size
from shapgame.games.game import Game, expect_game
from shapgame.games.properties.roles import dummy_players, symmetry_classes
from shapgame.games.reshaping import with_table
from shapgame.solutions.allocation import Allocation, as_allocation
from shapgame.solutions.values.dividends import dividends
from shapgame.solutions.values.shapley import shapley
from shapgame.wording import listed, named

_ROUNDING = sympy.Rational(1, 10**12)
_DIGITS = 50  # to which a gap that holds roots is compared with a tolerance
_NO_SUCH_RULE = "no rule that meets all four axioms gives it"


class _LazyDividends(Mapping[frozenset[Player], Exact]):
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
class AllocationCheck:
    """A game and payoffs for it. Each axiom gives its findings, or None if it is not exercised."""

    game: Game
    payoffs: Allocation
    tolerance: Exact = sympy.S.Zero

    def differ(self, one: Exact, other: Exact) -> bool:
        """Whether two amounts differ by more than the tolerance."""
        gap = one - other
        if gap.is_Rational:
            return bool(abs(gap) > self.tolerance)
        if self.tolerance and gap.is_number and abs(gap.evalf(_DIGITS)) <= self.tolerance:
            return False
        return not is_zero(gap)

    def _finding(
        self, axiom: str, text: str, expected: Exact, found: Exact, witness: Any, *names: Player
    ) -> Finding:
        """Fill `text` with the players' names, and with the amounts as {expected} and {found}."""
        measured = self.payoffs.measured or self.game.table.measured
        one, other = distinct_texts(expected, found, measured, beside=True)
        message = (
            f"{axiom.capitalize()}: {text.format(*map(named, names), expected=one, found=other)}"
        )
        return Finding(message, expected, found, witness, subject=axiom)

    def _claim(self, axiom: str, *players: Player) -> tuple[Exact, Exact]:
        """Return what an axiom expects of these players in this game, and what is found."""
        (claim,) = AXIOMS[axiom].claims(lambda game: self.payoffs, self.game, *players)
        return to_exact(claim.expected), claim.found

    @cached_property
    def _dummies(self) -> list[Player]:
        return list(dummy_players(self.game))

    def efficiency(self) -> list[Finding]:
        """Check the sum of the payoffs. The witness is N."""
        worth, total = self._claim("efficiency")
        if not self.differ(worth, total):
            return []
        text = "there is {expected} to share, but the payoffs sum to {found}."
        return [self._finding("efficiency", text, worth, total, frozenset(self.game.players))]

    def _each_player(self, axiom: str, players: list[Player]) -> list[Finding] | None:
        if not players:
            return None
        text, findings = "{} adds {expected} to every coalition, but gets {found}.", []
        for player in players:
            owed, paid = self._claim(axiom, player)
            if self.differ(owed, paid):
                findings.append(self._finding(axiom, text, owed, paid, player, player))
        return findings

    def null_player(self) -> list[Finding] | None:
        """Check the dummies who are worth nothing alone. The witness is the player."""
        nulls = [player for player in self._dummies if is_zero(self._claim("dummy", player)[0])]
        return self._each_player("null player", nulls)

    def dummy(self) -> list[Finding] | None:
        """Check the players who always add their stand-alone worth. The witness is the player."""
        return self._each_player("dummy", self._dummies)

    def symmetry(self) -> list[Finding] | None:
        """Check each class of interchangeable players. The witness is its first unequal pair."""
        classes = symmetry_classes(self.game)
        if len(classes) == self.game.n:
            return None
        text, findings = "{} and {} are interchangeable, but get {expected} and {found}.", []
        for group in classes:
            for pair in combinations(group, 2):
                one, other = self._claim("symmetry", *pair)
                if self.differ(one, other):
                    findings.append(self._finding("symmetry", text, one, other, pair, *pair))
                    break
        return findings

    def additivity(self) -> list[Finding]:
        """The payoffs are the sum of those forced in the game's unanimity games.

        The witness maps each coalition to its unanimity game's coefficient, the dividend.
        """
        split = _LazyDividends(self.game)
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
        game = self.game
        total = with_table(game, (game + other).table)
        other = with_table(game, other.reorder(game.players).table)  # never `game` itself

        def rule(part: Game) -> Allocation:
            return self.payoffs if part is game else shapley(part)

        text = "{} gets {expected} in the sum of the games, but {found} from the two apart."
        claims, findings = AXIOMS["additivity"].claims(rule, game, other), []
        for player, claim in zip(game.players, claims, strict=True):
            together, apart = claim.found, claim.expected
            if self.differ(together, apart):
                findings.append(self._finding("additivity", text, together, apart, total, player))
        return findings


class _AllocationReport(Report):
    """Only a rule can be additive, so the display does not say that one allocation fails to be."""

    def blocks(self) -> Sequence[Block]:
        outcomes = dict(self.outcomes)
        if outcomes["additivity"] == "fails":
            outcomes["additivity"] = "with the others, it forces different payoffs"
        return Report(self.verdict, self.message, self.findings, outcomes).blocks()


def read_allocation(game: Game, allocation: Any, tolerance: Any) -> AllocationCheck:
    """Read anyone's payoffs, and settle how far from exact they may be."""
    expect_game(game)
    payoffs = as_allocation(game, allocation)
    tolerance = read_tolerance(tolerance)
    if tolerance is not None:
        return AllocationCheck(game, payoffs, tolerance)
    if (
        isinstance(allocation, Allocation)
        or not payoffs.measured
        or not all(x.is_number for x in payoffs.values())
    ):
        return AllocationCheck(game, payoffs)
    size = to_exact(np.abs(payoffs.to_numpy()).sum(), "binary")
    return AllocationCheck(game, payoffs, _ROUNDING * size)


def check_axioms(
    game: Game, allocation: Any = None, other: Game | None = None, *, tolerance: Any = None
) -> Report:
    """Check an allocation for efficiency, null player, dummy, symmetry and additivity.

    Only a rule can be additive. So that row asks whether any rule that meets all four axioms gives
    these payoffs: the game is split into unanimity games, where the other axioms force every
    share, and those are added up. Only the Shapley value passes. An axiom that the game does not
    exercise is reported as "not exercised" in the report's `outcomes`.

    Parameters
    ----------
    game : Game
    allocation : mapping or sequence, optional
        The payoffs to check. By default, the Shapley value by the weighted formula.
    other : Game, optional
        Also check that the value of `game + other` is the sum of the values.
    tolerance : number, optional
        The largest difference to overlook. By default none, but floats that are not plain
        numbers may be off by 1e-12 of the payoffs' total size.

    Returns
    -------
    Report
        Its `outcomes` say of each axiom that it "holds", "fails" or is "not exercised".

    References
    ----------
    Shapley, L. S. (1953). A value for n-person games. *Contributions to the Theory of Games II*,
    307-317.

    Examples
    --------
    >>> import shapgame as sg
    >>> game = sg.Game({"A": 5, "B": 3, "C": 2, "A,B": 10, "A,C": 8, "B,C": 7, "A,B,C": 15})
    >>> sg.check_axioms(game).ok
    True
    >>> report = sg.check_axioms(game, [6.33, 5.17, 3.5])
    >>> report.outcomes["efficiency"], report.outcomes["additivity"], report.findings[0].expected
    ('holds', 'fails', 13/2)
    """
    expect_game(game)
    check_table_size(game.n)  # before the game is solved
    check = read_allocation(game, shapley(game) if allocation is None else allocation, tolerance)
    results = {
        "efficiency": check.efficiency(),
        "null player": check.null_player(),
        "dummy": check.dummy(),
        "symmetry": check.symmetry(),
        "additivity": check.additivity(),
    }
    if other is not None:
        expect_game(other)
        results["additivity"] = [*(results["additivity"] or ()), *check.additivity_with(other)]
    outcomes = {
        axiom: "not exercised" if found is None else "fails" if found else "holds"
        for axiom, found in results.items()
    }
    findings = tuple(finding for found in results.values() for finding in found or ())
    if findings:
        failed = [axiom for axiom, found in results.items() if found and axiom != "additivity"]
        message = f"The allocation fails {listed(failed)}, so {_NO_SUCH_RULE}."
        if not failed:
            message = f"The allocation is not the Shapley value, so {_NO_SUCH_RULE}."
        return _AllocationReport("wrong", message, findings, outcomes)
    how = f"to within {number_text(check.tolerance, True)}" if check.tolerance else "exactly"
    return Report("right", f"Every axiom that this game exercises holds {how}.", (), outcomes)

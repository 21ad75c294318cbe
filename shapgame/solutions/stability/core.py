"""The core and the least core."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import sympy

from shapgame.display import Block, Displayable, Inline, Number
from shapgame.errors import UndefinedError
from shapgame.exact.numbers import Exact
from shapgame.exact.vector import Vector
from shapgame.games.coalition_worths import net_values
from shapgame.games.coalitions import Player
from shapgame.games.families.classic import AdditiveGame, AmountsGame
from shapgame.games.families.spanning_tree import SpanningTreeGame
from shapgame.games.families.voting import WeightedVotingGame
from shapgame.games.game import Game, expect_game
from shapgame.solutions.allocation import Allocation, as_allocation
from shapgame.solutions.engine.double_description import check_vertex_players, core_vertices
from shapgame.solutions.engine.excess_grid import Excesses, Free
from shapgame.solutions.engine.hooks import core_nucleolus, core_tests
from shapgame.solutions.engine.sequential_lp import Programs, transfers
from shapgame.solutions.stability import core_display

_TABLE_PLAYERS = 16  # beyond this, a family's own tests replace the search for the worst coalition


def _size_first(mask: int) -> tuple[int, list[int]]:
    return mask.bit_count(), [i for i in range(mask.bit_length()) if mask >> i & 1]


class Core(Displayable):
    """The efficient payoffs at which no coalition would do better alone.

    Test a mapping or a sequence with `x in core`. Each part is worked out when it is asked for.
    """

    title = "Core"

    def __init__(self, game: Game) -> None:
        expect_game(game)
        self._game = game

    @property
    def game(self) -> Game:
        """The game."""
        return self._game

    @property
    def epsilon(self) -> Exact:
        """The largest excess allowed to a coalition other than ∅ and N."""
        return sympy.S.Zero

    @cached_property
    def _excesses(self) -> Excesses:
        return Excesses.of(self._game)

    @cached_property
    def _least(self) -> tuple[Programs, dict[int, Exact]]:
        programs = Programs(self._excesses)
        return programs, programs.solve_next().duals()

    @cached_property
    def _known(self) -> Sequence[Exact] | None:
        return [self._game.worth] if self._game.n == 1 else core_nucleolus(self._game)

    @property
    def measured(self) -> bool:
        """Whether the game's values are measured floats."""
        game = self._game
        if isinstance(game, AmountsGame):
            return game.amounts.measured
        return not isinstance(game, WeightedVotingGame) and not self._known and game.table.measured

    @property
    def is_empty(self) -> bool:
        """Whether there are no such payoffs."""
        if self._known or isinstance(self._game, SpanningTreeGame):
            return False
        return isinstance(self._game, WeightedVotingGame) or bool(self._least[0].excess > 0)

    @property
    def point(self) -> Allocation | None:
        """One member of the set, or None if it is empty."""
        if self.is_empty:
            return None
        return self._allocation(self._known or self._least[0].payoffs)

    def _allocation(self, payoffs: Sequence[Exact]) -> Allocation:
        return Allocation.of(self._game, payoffs, "Payoff", self.measured)

    def balanced_masks(self) -> dict[int, Exact]:
        """Return `balanced_collection` by mask, smallest first; empty if the core is not."""
        game, everyone = self._game, (1 << self._game.n) - 1
        if not self.is_empty:
            return {}
        if isinstance(game, WeightedVotingGame):  # no one has a veto
            weights = {everyone ^ 1 << i: sympy.S.One for i in range(game.n)}
        else:
            weights = self._least[1]
        cover = sum(weight for mask, weight in weights.items() if mask & 1)
        return {mask: weights[mask] / cover for mask in sorted(weights, key=_size_first)}

    @property
    def balanced_collection(self) -> dict[frozenset[Player], Exact] | None:
        """The proof that the core is empty, or None if it is not.

        Each player's coalitions have weights that sum to 1, and the weighted values come to more
        than v(N), or in a cost game to less (Bondareva, 1963; Shapley, 1967).
        """
        return {self._game.coalition(m): w for m, w in self.balanced_masks().items()} or None

    def largest_excess(self, payoffs: Allocation) -> tuple[Exact, int]:
        """Return the largest excess of a coalition other than ∅ and N, and its mask.

        For a large family's core, any coalition that blocks may stand in for the worst.
        """
        game, x = self._game, Vector.from_expressions(list(payoffs.values()))
        x.require_rational()
        large = game.n > _TABLE_PLAYERS and not self.epsilon
        if large and (masks := core_tests(game, x.numerators().tolist())):
            masks = [mask for mask in masks if mask.bit_count() < game.n]
            gaps = net_values(game, masks) - net_values(AdditiveGame(game.players, x), masks)
            gaps = gaps.scale(sympy.Integer(-1 if game.cost else 1))
            worst = int(gaps.numerators().argmax())
            return gaps[worst], masks[worst]
        excesses = self._excesses
        top, tied = excesses.top(excesses.point(x), Free(transfers(game.n), game.n))
        smallest = int(tied[np.bitwise_count(tied).argmin()])
        return sympy.Rational(top, x.denominator * excesses.table.denominator), smallest

    def __contains__(self, payoffs: Any) -> bool:
        x = as_allocation(self._game, payoffs)
        blocked = self._game.n > 1 and self.largest_excess(x)[0] > self.epsilon
        return bool(not blocked and x.total == self._game.worth)

    @cached_property
    def vertices(self) -> tuple[Allocation, ...]:
        """The extreme points, in ascending order. They are listed for up to 10 players."""
        if self.is_empty:
            return ()
        check_vertex_players(self._game.n)
        table, sign, epsilon = self._excesses.table, self._excesses.sign, self.epsilon
        values = table.numerators().astype(object) * (sign * epsilon.q)
        values[1:-1] -= epsilon.p * table.denominator
        points = core_vertices(values, sign * epsilon.q * table.denominator)
        return tuple(map(self._allocation, points))

    def __repr__(self) -> str:
        return f"<{self.title}: {self._game.describe()}>"

    def summary(self) -> Inline:
        """Say in a sentence what the set is like."""
        return "The core is empty." if self.is_empty else "The core is not empty."

    def blocks(self) -> Sequence[Block]:
        return core_display.blocks(self)

    def to_json(self) -> dict[str, Any]:
        """Return plain data with exact strings. `vertices` is None past 6 players."""
        return core_display.to_json(self)


class LeastCore(Core):
    """The efficient payoffs whose largest excess, `epsilon`, is as small as it can be."""

    title = "Least core"
    _known = None
    is_empty = False

    @property
    def epsilon(self) -> Exact:
        """The least possible largest excess. The core is empty exactly if it is above 0."""
        return self._least[0].excess

    def summary(self) -> Inline:
        excess = Number(self.epsilon, self.measured, beside=True)
        return "In the least core, the largest excess is ε = ", excess, "."


def core(game: Game) -> Core:
    """Return the payoffs with x(N) = v(N) and x(S) ≥ v(S) for all S; in a cost game, x(S) ≤ c(S).

    Examples
    --------
    >>> stable = core(Game({"A": 5, "B": 3, "A,B": 10}))
    >>> stable.is_empty, [6, 4] in stable, stable.vertices
    (False, True, ({'A': 5, 'B': 5}, {'A': 7, 'B': 3}))
    """
    return Core(game)


def least_core(game: Game) -> LeastCore:
    """Return the efficient payoffs that minimise the largest excess of a proper coalition.

    This is the smallest non-empty strong ε-core (Maschler, Peleg and Shapley, 1979).

    Examples
    --------
    >>> least = least_core(Game.from_function("ABC", lambda coalition: 3 * (len(coalition) > 1)))
    >>> least.epsilon, least.vertices
    (1, ({'A': 1, 'B': 1, 'C': 1},))
    """
    expect_game(game)
    if game.n == 1:
        raise UndefinedError("A game of one player has no proper coalition, and so no least core.")
    return LeastCore(game)


def is_balanced(game: Game) -> bool:
    """Whether the core is not empty.

    Examples
    --------
    >>> is_balanced(Game.from_function(3, lambda coalition: len(coalition) > 1))
    False
    """
    return not Core(game).is_empty

"""The nucleolus and the prenucleolus."""

import sympy

from shapgame.display import number_text
from shapgame.errors import UndefinedError
from shapgame.games.families.classic import AmountsGame
from shapgame.games.game import Game, expect_game
from shapgame.solutions.allocation import Allocation
from shapgame.solutions.engine.excess_grid import Excesses
from shapgame.solutions.engine.hooks import core_nucleolus
from shapgame.solutions.engine.sequential_lp import Programs


def imputation_floors(game: Game, excesses: Excesses) -> list[int]:
    """Return the stand-alone worths, or say that no allocation can give everyone theirs."""
    floors = [excesses.value(1 << i) for i in range(game.n)]
    if sum(floors) > excesses.value((1 << game.n) - 1):
        table = excesses.table
        amounts = sympy.Rational(excesses.sign * sum(floors), table.denominator), game.worth
        alone, together = (number_text(amount, table.measured) for amount in amounts)
        raise UndefinedError(
            f"The game has no imputations, and so no nucleolus: alone the players "
            f"{'pay' if game.cost else 'make'} {alone} in all, and together {together}. "
            "The prenucleolus exists for every game."
        )
    return floors


def _solve(game: Game, title: str, imputations: bool) -> Allocation:
    expect_game(game)
    if (known := core_nucleolus(game)) is not None:
        return Allocation.of(
            game, known, title, isinstance(game, AmountsGame) and game.amounts.measured
        )
    excesses = Excesses.of(game)
    programs = Programs(excesses, imputation_floors(game, excesses) if imputations else ())
    while programs.directions:
        programs.solve_next()
    return Allocation.of(game, programs.payoffs, title, excesses.table.measured)


def nucleolus(game: Game) -> Allocation:
    """Return the imputation whose sorted excesses are lexicographically least (Schmeidler, 1969).

    The excess of S is v(S) - x(S), and in a cost game x(S) - c(S). The result is certified in
    exact arithmetic. A game with no imputations raises `UndefinedError`.

    Examples
    --------
    >>> nucleolus(Game({"A,B": 10, "A,B,C": 2}, default=0))
    {'A': 1, 'B': 1, 'C': 0}
    """
    return _solve(game, "Nucleolus", imputations=True)


def prenucleolus(game: Game) -> Allocation:
    """Return the nucleolus over all efficient payoffs, individually rational or not.

    Examples
    --------
    >>> prenucleolus(Game({"A,B": 10, "A,B,C": 2}, default=0))
    {'A': 3, 'B': 3, 'C': -4}
    """
    return _solve(game, "Prenucleolus", imputations=False)

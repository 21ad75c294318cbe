"""The nucleolus and the prenucleolus."""

import sympy

from shapgame.display import number_text
from shapgame.errors import UndefinedError
from shapgame.exact.numbers import Exact
from shapgame.games.coalitions import Coalition
from shapgame.games.game import Game, expect_game
from shapgame.solutions.allocation import Allocation, Payoffs
from shapgame.solutions.engine.programs.excess_grid import Excesses
from shapgame.solutions.engine.programs.sequential_lp import Programs
from shapgame.solutions.shortcuts import core_nucleolus
from shapgame.solutions.stability.excess import lower_excesses
from shapgame.solutions.unknowns import on_unknowns


def nucleolus_by_definition(game: Game, imputations: bool = True) -> Payoffs:
    """Lower the largest excess, hold the coalitions that stop it going lower, and repeat."""
    proper = game.coalitions()[:-1]
    held: dict[Coalition, Exact] = {}
    x = [game.worth]  # a single player takes it all
    while free := [S for S in proper if S not in held]:
        program = lower_excesses(game, held, imputations)
        if program.status == "infeasible":
            raise UndefinedError("The game has no imputations.")
        *x, level = program.point
        # A positive dual variable proves that no optimum gives the coalition a lower excess.
        held |= {S: level for S in free if program.duals[S] > 0}
        rows = [[int(i in S) for i in game.players] for S in [game.players, *held]]
        if sympy.Matrix(rows).rank() == game.n:
            break  # these leave x no freedom
    return dict(zip(game.players, x, strict=True))


def prenucleolus_by_definition(game: Game) -> Payoffs:
    """Do the same without keeping to imputations."""
    return nucleolus_by_definition(game, imputations=False)


@on_unknowns(nucleolus_by_definition)
def nucleolus(game: Game) -> Allocation:
    """Return the imputation whose sorted excesses are lexicographically least.

    The excess of S is v(S) - x(S), and in a cost game x(S) - c(S). The result is certified in
    exact arithmetic. A game with no imputations raises `UndefinedError`.

    Parameters
    ----------
    game : Game

    Returns
    -------
    Allocation
        Each player's exact payoff.

    References
    ----------
    Schmeidler, D. (1969). The nucleolus of a characteristic function game. *SIAM Journal on Applied
    Mathematics* 17, 1163-1170.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.nucleolus(sg.Game({"A,B": 10, "A,B,C": 2}, default=0))
    {'A': 1, 'B': 1, 'C': 0}
    """
    return _solve(game, "Nucleolus", imputations=True)


@on_unknowns(prenucleolus_by_definition)
def prenucleolus(game: Game) -> Allocation:
    """Return the nucleolus over all efficient payoffs, individually rational or not.

    Parameters
    ----------
    game : Game

    Returns
    -------
    Allocation
        Each player's exact payoff.

    References
    ----------
    Schmeidler, D. (1969). The nucleolus of a characteristic function game. *SIAM Journal on Applied
    Mathematics* 17, 1163-1170.

    Peleg, B. and Sudhölter, P. (2007). *Introduction to the Theory of Cooperative Games*, second
    edition. Springer.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.prenucleolus(sg.Game({"A,B": 10, "A,B,C": 2}, default=0))
    {'A': 3, 'B': 3, 'C': -4}
    """
    return _solve(game, "Prenucleolus", imputations=False)


def _solve(game: Game, title: str, imputations: bool) -> Allocation:
    expect_game(game)
    if (known := core_nucleolus(game)) is not None:
        return Allocation.known(game, known, title)
    excesses = Excesses.of(game)
    programs = Programs(excesses, imputation_floors(game, excesses) if imputations else ())
    return solve_in_turn(game, programs, title)


def solve_in_turn(game: Game, programs: Programs, title: str) -> Allocation:
    """Solve one program after another, until the payoffs can no longer change."""
    while programs.directions:
        programs.solve_next()
    return Allocation.of(game, programs.payoffs, title, programs.excesses.table.measured)


def imputation_floors(game: Game, excesses: Excesses, title: str = "nucleolus") -> list[int]:
    """Return the stand-alone worths, or say that no allocation can give everyone theirs."""
    floors = [excesses.value(1 << i) for i in range(game.n)]
    if sum(floors) > excesses.value((1 << game.n) - 1):
        table = excesses.table
        amounts = sympy.Rational(excesses.sign * sum(floors), table.denominator), game.worth
        alone, together = (number_text(amount, table.measured) for amount in amounts)
        raise UndefinedError(
            f"The game has no imputations, and so no {title}: alone the players "
            f"{'pay' if game.cost else 'make'} {alone} in all, and together {together}. "
            "The prenucleolus exists for every game."
        )
    return floors

"""Gately's point."""

from shapgame.display import number_text
from shapgame.errors import UndefinedError
from shapgame.exact.numbers import Exact
from shapgame.exact.vector import Vector
from shapgame.games.coalition_worths import stand_alone
from shapgame.games.game import Game, expect_game
from shapgame.solutions.allocation import Allocation, Payoffs
from shapgame.solutions.unknowns import on_unknowns
from shapgame.solutions.values.tau import utopia_payoffs, utopia_payoffs_by_definition
from shapgame.wording import named


def gately_by_definition(game: Game) -> Payoffs:
    """Split the surplus in proportion to how far each utopia payoff is from standing alone."""
    alone = {i: game[{i}] - game.baseline for i in game.players}
    M, surplus = utopia_payoffs_by_definition(game), game.worth - sum(alone.values())
    if surplus == 0:
        return alone
    gaps = {i: M[i] - alone[i] for i in game.players}
    room = sum(gaps.values())
    one_sign = all(gap >= 0 for gap in gaps.values()) or all(gap <= 0 for gap in gaps.values())
    if bool(surplus > 0) == game.cost or room == 0 or not one_sign:
        raise UndefinedError("No one imputation gives all the same propensity to disrupt.")
    return {i: alone[i] + surplus * gaps[i] / room for i in game.players}


@on_unknowns(gately_by_definition)
def gately(game: Game) -> Allocation:
    """Return the imputation at which all players have the same propensity to disrupt.

    A player's propensity is what the others would lose if the player left, over what the player
    would lose: (M_i - x_i)/(x_i - v({i})), where M_i = v(N) - v(N ∖ {i}). In a cost game this is
    the alternate cost avoided method. Where no one imputation makes them equal, `UndefinedError`
    says why.

    Parameters
    ----------
    game : Game

    Returns
    -------
    Allocation
        Each player's exact payoff.

    References
    ----------
    Gately, D. (1974). Sharing the gains from regional cooperation: a game theoretic application to
    planning investment in electric power. *International Economic Review* 15, 195-208.

    Staudacher, J. and Anwander, J. (2019). Conditions for the uniqueness of the Gately point for
    cooperative games. arXiv:1901.01485.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.gately(sg.Game({"A,B": 4, "B,C": 3, "A,B,C": 6}, default=0))
    {'A': 18/11 (≈1.63636), 'B': 36/11 (≈3.27273), 'C': 12/11 (≈1.09091)}
    """
    expect_game(game)
    singles, utopia = stand_alone(game), utopia_payoffs(game)
    alone, measured = singles.tolist(), singles.measured or utopia.measured
    gaps = [most - own for most, own in zip(utopia.values(), alone, strict=True)]
    surplus = game.worth - sum(alone)
    Vector.from_expressions([surplus, *gaps]).require_rational()
    if surplus != 0:  # otherwise the stand-alone worths are the only imputation
        _expect_one_point(game, surplus, gaps, measured)
        room = sum(gaps)
        alone = [own + surplus * gap / room for own, gap in zip(alone, gaps, strict=True)]
    return Allocation.of(game, alone, "Gately point", measured)


def _expect_one_point(game: Game, surplus: Exact, gaps: list[Exact], measured: bool) -> None:
    lead = "The game has no Gately point:"
    if bool(surplus > 0) == game.cost:
        outcome = "pay more" if game.cost else "make less"
        raise UndefinedError(
            f"{lead} it has no imputations, since together the players {outcome} than alone, by "
            f"{number_text(abs(surplus), measured)}."
        )
    if not any(gaps):
        raise UndefinedError(
            f"{lead} each player adds as much last as first, so every imputation gives all the "
            "same propensity to disrupt."
        )
    if min(gaps) < 0 < max(gaps):
        more, less = (named(game.players[gaps.index(end(gaps))]) for end in (max, min))
        raise UndefinedError(
            f"{lead} {more} adds more last than first and {less} adds less, so no imputation gives "
            "them the same propensity to disrupt."
        )

"""The Banzhaf value, general semivalues, and the two egalitarian rules."""

from functools import singledispatch
from math import comb
from typing import Any

from shapgame.display import exact_text
from shapgame.errors import InputError, InputTypeError, UndefinedError
from shapgame.exact.numbers import divide, is_zero
from shapgame.exact.reading import read_values
from shapgame.games.coalition_worths import net_values, stand_alone
from shapgame.games.game import Combination, Game, expect_game
from shapgame.solutions.allocation import Allocation
from shapgame.solutions.engine.marginal_sums import MarginalSums, by_linearity, marginal_sums, weigh
from shapgame.wording import quoted


@singledispatch
def marginal_totals(game: Game) -> MarginalSums:
    """As `marginal_sums`, but only each row's total matters, which a family may find faster."""
    return marginal_sums(game)


def banzhaf(game: Game, normalize: bool = False) -> Allocation:
    """Return each player's mean marginal contribution over all coalitions (Banzhaf, 1965).

    Parameters
    ----------
    normalize : bool
        Scale the values so that they sum to 1.

    Examples
    --------
    >>> game = Game({"A,B": 1, "A,C": 1, "A,B,C": 1}, default=0)
    >>> banzhaf(game), banzhaf(game, normalize=True)["A"]
    ({'A': 3/4 (0.75), 'B': 1/4 (0.25), 'C': 1/4 (0.25)}, 3/5)
    """
    expect_game(game)
    if isinstance(game, Combination):
        raw = by_linearity(game, banzhaf)
    else:
        sums = marginal_totals(game)
        payoffs = (divide(sum(row), sums.denominator << (game.n - 1)) for row in sums.by_size)
        raw = Allocation.of(game, payoffs, "Banzhaf value", sums.measured)
    if not normalize:
        return raw
    if is_zero(total := raw.total):
        raise UndefinedError("The Banzhaf values sum to 0, so they cannot be scaled to sum to 1.")
    shares = (value / total for value in raw.values())
    return Allocation.of(game, shares, "Normalised Banzhaf value", raw.measured)


def semivalue(game: Game, weights: Any) -> Allocation:
    """Return the sum over S without i of p_|S| · (v(S ∪ {i}) - v(S)) (Dubey, Neyman, Weber, 1981).

    Parameters
    ----------
    weights : sequence
        p_0, ..., p_(n-1): the probability of joining one given coalition of each size. So the
        sum of C(n-1, s) · p_s is 1.

    Examples
    --------
    >>> semivalue(Game({"A": 5, "B": 3, "A,B": 10}), ["3/4", "1/4"])
    {'A': 11/2 (5.5), 'B': 7/2 (3.5)}
    """
    expect_game(game)
    n = game.n
    if isinstance(weights, str | set | frozenset | dict) or not hasattr(weights, "__len__"):
        raise InputTypeError(f"weights must be a list of numbers, not {quoted(weights)}.")
    if len(weights) != n:
        raise InputError(
            f"A semivalue of {n} players needs {n} weights, one for each size from 0 to {n - 1}, "
            f"not {len(weights)}."
        )
    vector = read_values(weights, describe="The weight of size {}".format, whole_table=False)
    for size, weight in enumerate(vector.tolist()):
        if weight.is_negative:
            raise InputError(f"The weight of size {size} is {weight}. It must be at least 0.")
    numerators = vector.numerators().tolist()
    total = divide(sum(comb(n - 1, s) * p for s, p in enumerate(numerators)), vector.denominator)
    if not is_zero(total - 1):
        raise InputError(
            f"Over all the coalitions that a player can join, the weights sum to "
            f"{exact_text(total)}, not 1. Give the weight of one coalition of each size, exactly."
        )
    if isinstance(game, Combination):
        return by_linearity(game, lambda part: semivalue(part, weights))
    sums = marginal_sums(game)
    payoffs = weigh(sums, numerators, vector.denominator)
    return Allocation.of(game, payoffs, "Semivalue", sums.measured or vector.measured)


def equal_division(game: Game) -> Allocation:
    """Return v(N)/n for everyone.

    Examples
    --------
    >>> equal_division(Game({"A": 5, "B": 3, "A,B": 10}))
    {'A': 5, 'B': 5}
    """
    expect_game(game)
    worth = net_values(game, [(1 << game.n) - 1])
    return Allocation.of(game, [worth[0] / game.n] * game.n, "Equal division", worth.measured)


def equal_surplus(game: Game) -> Allocation:
    """Return each player's stand-alone worth, plus an equal part of what is left.

    Examples
    --------
    >>> equal_surplus(Game({"A": 5, "B": 3, "A,B": 10}))
    {'A': 6, 'B': 4}
    """
    whole = equal_division(game)
    alone = stand_alone(game)
    part = (game.worth - divide(sum(alone.numerators().tolist()), alone.denominator)) / game.n
    payoffs = (own + part for own in alone.tolist())
    return Allocation.of(game, payoffs, "Equal surplus", alone.measured or whole.measured)

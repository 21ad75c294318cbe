"""Interaction indices: weighted sums of the dividends of a coalition's supersets."""

from collections.abc import Callable
from functools import lru_cache
from math import comb, lcm
from typing import Literal

import numpy as np

from shapgame.errors import InputError, LimitError
from shapgame.exact.numbers import Exact, divide
from shapgame.exact.subsets import moebius_array, rank
from shapgame.exact.vector import Array
from shapgame.games.game import Game, expect_game
from shapgame.solutions.coalition_values import CoalitionValues
from shapgame.wording import quoted

MAX_INTERACTIONS = 2**20

# A dividend counts towards a subset of size s, with k more members, divided by this; 0 for never.
_INDICES: dict[str, tuple[str, Callable[[int, int, int], int]]] = {
    "shapley": ("Shapley interaction", lambda s, k, order: k + 1),
    "banzhaf": ("Banzhaf interaction", lambda s, k, order: 1 << k),
    "shapley_taylor": (
        "Shapley-Taylor interaction",
        lambda s, k, order: comb(s + k, s) if s == order else int(k == 0),
    ),
}


@lru_cache(maxsize=4)
def _plan(n: int, order: int) -> tuple[list[Array], Array]:
    """Return which subsets can take each player, from the last, and the masks that result."""
    masks, growing = np.zeros(1, dtype=np.int64), []
    for i in reversed(range(n)):
        growing.append(np.flatnonzero(np.bitwise_count(masks) < order))
        masks = np.concatenate([masks, masks[growing[-1]] | 1 << i])
    return growing, masks


def _superset_sums(table: Array, order: int) -> Array:
    """Return, flat, [S, k]: the total dividend of the supersets of S with k more members."""
    state = moebius_array(table)[None, None, :]  # [S so far, k so far, the undecided players]
    for growing in _plan(rank(table), order)[0]:
        count, extra, rest = state.shape
        without, with_top = state[:, :, : rest // 2], state[:, :, rest // 2 :]
        state = np.zeros((count + len(growing), extra + 1, rest // 2), dtype=table.dtype)
        state[:count, :-1] = without
        state[:count, 1:] += with_top
        state[count:, :-1] = with_top[growing]
    return state.ravel()


def interactions(
    game: Game,
    order: int = 2,
    index: Literal["shapley", "banzhaf", "shapley_taylor"] = "shapley",
) -> CoalitionValues:
    """Return the interaction of every coalition of 1 to `order` players.

    Each index sums the dividends d(T) of the coalitions T ⊇ S, with k = |T| - |S|:

    - `"shapley"` weighs them by 1/(k+1) (Grabisch and Roubens, 1999), and `"banzhaf"` by 1/2^k.
      For a single player these are the Shapley and Banzhaf values.
    - `"shapley_taylor"` is d(S) below the top order, and there weighs them by 1/C(|T|, |S|), so
      that all entries sum to v(N) (Sundararajan, Dhamdhere and Agarwal, 2020).

    Examples
    --------
    >>> game = Game({"A": 5, "B": 3, "A,B": 10})
    >>> interactions(game), interactions(game, index="shapley_taylor")
    ({{A}: 6, {B}: 4, {A, B}: 2}, {{A}: 5, {B}: 3, {A, B}: 2})
    """
    expect_game(game)
    if not isinstance(index, str) or index not in _INDICES:
        raise InputError(f"index must be one of {', '.join(_INDICES)}, not {quoted(index)}.")
    if not isinstance(order, int | np.integer) or order < 1:
        raise InputError(f"order must be a whole number of at least 1, not {quoted(order)}.")
    n, order = game.n, min(int(order), game.n)
    if (count := sum(comb(n, s) for s in range(1, order + 1))) > MAX_INTERACTIONS:
        raise LimitError(
            f"Order {order} has {count:,} interactions among {n} players; the limit is "
            f"{MAX_INTERACTIONS:,}. Ask for a lower order, or for dividends."
        )
    title, divisor = _INDICES[index]
    table = game.table
    sums = table.linear(lambda values: _superset_sums(values, order), (3**n).bit_length())
    masks, rows = _plan(n, order)[1], sums.data.reshape(-1, n + 1)
    values: dict[int, Exact] = {}
    for size in range(1, order + 1):
        divisors = [divisor(size, k, order) for k in range(n - size + 1)]
        common = lcm(*filter(None, divisors))
        weights = np.array([d and common // d for d in divisors], dtype=object)
        chosen = np.bitwise_count(masks) == size
        totals = rows[chosen, : len(weights)].astype(object) @ weights
        exact = (divide(total, common * sums.denominator) for total in totals)
        values.update(zip(masks[chosen].tolist(), exact, strict=True))
    return CoalitionValues(game, values, title, range(1, order + 1), table.measured)

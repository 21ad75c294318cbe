"""Power indices of simple games that rest on minimal winning coalitions and critical players."""

from collections.abc import Sequence
from math import lcm

import numpy as np
import sympy

from shapgame.exact.size_sums import sums_by_size
from shapgame.exact.vector import Vector
from shapgame.games.coalitions import Coalition
from shapgame.games.game import Game
from shapgame.solutions.allocation import Allocation, Payoffs
from shapgame.solutions.engine.counting.critical_players import critical_by_count, minimal_flags
from shapgame.solutions.power.winning import critical_by_definition, minimal_winning_by_definition
from shapgame.solutions.shortcuts import critical_counts, minimal_counts


def deegan_packel_by_definition(game: Game) -> Payoffs:
    """Pick a minimal winning coalition at random, and let it split 1 equally."""
    return _mean_share(game, minimal_winning_by_definition(game))


def johnston_by_definition(game: Game) -> Payoffs:
    """Pick a coalition with critical members at random, and let those split 1 equally."""
    return _mean_share(game, [C for C in critical_by_definition(game).values() if C])


def holler_by_definition(game: Game) -> Payoffs:
    """Count each player's minimal winning coalitions, as a part of everyone's."""
    seats = [i for S in minimal_winning_by_definition(game) for i in S]
    return {i: sympy.Rational(seats.count(i), len(seats)) for i in game.players}


def _mean_share(game: Game, groups: Sequence[Coalition]) -> Payoffs:
    return {
        i: sum(sympy.Rational(1, len(S) * len(groups)) for S in groups if i in S)
        for i in game.players
    }


def deegan_packel(game: Game) -> Allocation:
    """Return the mean payoff when a random minimal winning coalition splits 1 equally.

    Parameters
    ----------
    game : Game
        A simple game.

    Returns
    -------
    Allocation
        Each player's index. They sum to 1.

    References
    ----------
    Deegan, J. and Packel, E. W. (1978). A new index of power for simple n-person games.
    *International Journal of Game Theory* 7, 113-123.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.deegan_packel(sg.Game({"A,B": 1, "A,C": 1, "A,B,C": 1}, default=0))
    {'A': 1/2 (0.5), 'B': 1/4 (0.25), 'C': 1/4 (0.25)}
    """
    counts = _minimal_by_size(game, "The Deegan-Packel index")
    return _index(game, counts, "Deegan-Packel index", shared=True)


def holler(game: Game) -> Allocation:
    """Return the public good index: each player's part of all minimal winning memberships.

    Parameters
    ----------
    game : Game
        A simple game.

    Returns
    -------
    Allocation
        Each player's index. They sum to 1.

    References
    ----------
    Holler, M. J. (1982). Forming coalitions and measuring voting power. *Political Studies* 30,
    262-271.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.holler(sg.Game({"A,B": 1, "A,C": 1, "A,B,C": 1}, default=0))
    {'A': 1/2 (0.5), 'B': 1/4 (0.25), 'C': 1/4 (0.25)}
    """
    return _index(game, _minimal_by_size(game, "The Holler index"), "Holler index", shared=False)


def johnston(game: Game) -> Allocation:
    """Return the mean payoff when a coalition's critical members split 1 equally.

    The mean is over the winning coalitions that have a critical member.

    Parameters
    ----------
    game : Game
        A simple game.

    Returns
    -------
    Allocation
        Each player's index. They sum to 1.

    References
    ----------
    Johnston, R. J. (1978). On the measurement of power: some reactions to Laver. *Environment and
    Planning A* 10, 907-914.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.johnston(sg.Game({"A,B": 1, "A,C": 1, "A,B,C": 1}, default=0))["A"]
    2/3
    """
    counts = critical_counts(game) or critical_by_count(game)
    return _index(game, counts, "Johnston index", shared=True)


def _minimal_by_size(game: Game, concept: str) -> Sequence[Sequence[int]]:
    if (counts := minimal_counts(game)) is not None:
        return counts
    return sums_by_size(Vector(minimal_flags(game, concept).view(np.int8))).containing


def _index(game: Game, counts: Sequence[Sequence[int]], title: str, shared: bool) -> Allocation:
    """Normalise counts[i][k], where each counts 1/k if it is `shared`."""
    common = lcm(*range(1, game.n + 1))
    scores = [
        sum(count * (common // k if shared else 1) for k, count in enumerate(row) if k)
        for row in counts
    ]
    total = sum(scores)
    return Allocation.of(game, (sympy.Rational(score, total) for score in scores), title)

"""What a family may know about its own solutions, so that they need no table.

Each function here returns None for a game in general, and the concept then works from the table.
A family registers a formula for its own class, and may still return None where that does not apply.
Payoffs are plain numbers in player order, and a coalition is a mask: bit i stands for player i.
A formula is trusted, but for a check that its payoffs sum to v(N), and subclasses inherit it. Test
it on small games against `Game(game.to_dict())`, which has the same values and no shortcuts.

Examples
--------
>>> import shapgame as sg
>>> class Squares(sg.Game):
...     def __init__(self, sizes):
...         super().__init__(players=len(sizes))
...         self.sizes = sizes
...     def compute(self, present):
...         return (present.astype(object) @ self.sizes) ** 2
>>> @sg.shortcuts.shapley_formula.register
... def _(game: Squares):
...     return [size * sum(game.sizes) for size in game.sizes]
>>> sg.shapley(Squares([1] * 1000))[1]
1000
"""

from collections.abc import Mapping, Sequence
from functools import singledispatch
from typing import Any

from shapgame.games.game import Game
from shapgame.games.properties.shortcuts import suspects

__all__ = [
    "balanced_collection",
    "core_nucleolus",
    "core_point",
    "core_tests",
    "critical_counts",
    "minimal_counts",
    "shapley_formula",
    "suspects",
    "why_totally_balanced",
]


@singledispatch
def shapley_formula(game: Game) -> Sequence[Any] | None:
    """Return the Shapley value."""
    return None


@singledispatch
def core_nucleolus(game: Game) -> Sequence[Any] | None:
    """Return the nucleolus, but only if the core is not empty. It is then the prenucleolus too."""
    return None


@singledispatch
def core_point(game: Game) -> Sequence[Any] | None:
    """Return payoffs in the core. By default these are those of `core_nucleolus`."""
    return core_nucleolus(game)


@singledispatch
def balanced_collection(game: Game) -> Mapping[int, Any] | None:
    """Return masks with balancing weights that show the core to be empty."""
    return None


@singledispatch
def why_totally_balanced(game: Game) -> str | None:
    """Return the theorem by which every subgame has a core, as a clause for a report."""
    return None


@singledispatch
def core_tests(game: Game, payoffs: Sequence[int]) -> list[int] | None:
    """Return masks of which one blocks efficient payoffs, if any coalition does.

    The payoffs come as the numerators over one positive denominator.
    """
    return None


@singledispatch
def minimal_counts(game: Game) -> Sequence[Sequence[int]] | None:
    """Return `[i][s]`: a simple game's minimal winning coalitions of size s that hold player i."""
    return None


@singledispatch
def critical_counts(game: Game) -> Sequence[Sequence[int]] | None:
    """Return `[i][c]`, up to a factor: the coalitions with c critical players, i among them."""
    return None


def alone_or_without_one(game: Game, payoffs: Sequence[int]) -> list[int]:
    """Return each player alone and all the others, which are the `core_tests` of many families."""
    singles = [1 << i for i in range(game.n)]
    return singles + [(1 << game.n) - 1 - single for single in singles]

"""Linear production games: the shadow prices give a point in the core."""

from collections.abc import Sequence

from shapgame.exact.numbers import Exact
from shapgame.games.families.production import ProductionGame
from shapgame.solutions.shortcuts import core_point, why_totally_balanced


@core_point.register
def _owen_point(game: ProductionGame) -> Sequence[Exact]:
    """At these prices no product makes a profit, so no coalition can do better than sell (Owen)."""
    prices = game.shadow_prices
    return [
        sum(price * amount for price, amount in zip(prices, amounts, strict=True))
        for amounts in game.resources.values()
    ]


@why_totally_balanced.register
def _every_subgame(game: ProductionGame) -> str | None:
    return "so is every linear production game (Owen, 1975)"

"""Letting a concept that compares values run on the unknowns of `prove` and `by_cases`."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from shapgame.exact.stand_ins import any_optimum
from shapgame.games.game import Game
from shapgame.games.unknown_values import holds_unknowns
from shapgame.solutions.allocation import Allocation, Payoffs

Concept = TypeVar("Concept", bound=Callable[..., Allocation])


def on_unknowns(definition: Callable[..., Payoffs]) -> Callable[[Concept], Concept]:
    """Decorate a concept, so that a game of unknowns goes to its plain definition.

    The fast routes work on machine integers, but a definition only adds, scales and compares. It
    takes the concept's arguments, and raises `UndefinedError` just where the concept does, with a
    message that quotes no value.
    """

    def decorate(concept: Concept) -> Concept:
        @wraps(concept)
        def solve(game: Game, *arguments: Any, **options: Any) -> Allocation:
            if not holds_unknowns(game):
                return concept(game, *arguments, **options)
            with any_optimum():
                payoffs = definition(game, *arguments, **options)
            return Allocation.of(game, [payoffs[i] for i in game.players], "Payoff")

        return cast(Concept, solve)

    return decorate

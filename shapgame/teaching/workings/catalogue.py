"""Every concept that has a working, once. `derive`, `check_work` and `exercise` read this."""

from collections.abc import Mapping
from typing import Any

from shapgame.arguments import expect_one_of
from shapgame.errors import InputError, InputTypeError
from shapgame.games.coalitions import Player
from shapgame.games.game import Game, expect_game
from shapgame.solutions.catalogue import plain_name
from shapgame.teaching.model.working import Working
from shapgame.teaching.workings.families.airport import Airport
from shapgame.teaching.workings.families.bankruptcy import (
    EqualAwards,
    EqualLosses,
    ProportionalDivision,
    Talmud,
)
from shapgame.teaching.workings.properties import Concave, Convex, Subadditive, Superadditive
from shapgame.teaching.workings.stability.bargaining import BargainingSet
from shapgame.teaching.workings.stability.core import CoreWorking
from shapgame.teaching.workings.stability.excesses import Excesses
from shapgame.teaching.workings.stability.kernel import KernelWorking, Prekernel
from shapgame.teaching.workings.stability.nucleolus import Nucleolus, Prenucleolus
from shapgame.teaching.workings.values_and_power import VALUES_AND_POWER
from shapgame.wording import quoted

_LISTED: list[type[Working]] = [
    *VALUES_AND_POWER,
    CoreWorking,
    Excesses,
    Nucleolus,
    Prenucleolus,
    KernelWorking,
    Prekernel,
    BargainingSet,
    EqualAwards,
    EqualLosses,
    ProportionalDivision,
    Talmud,
    Airport,
    Convex,
    Concave,
    Superadditive,
    Subadditive,
]

WORKINGS: Mapping[str, type[Working]] = {working.concept: working for working in _LISTED}


def find_working(concept: str) -> type[Working]:
    """Return the working of a concept, or say which concepts have one."""
    if working := WORKINGS.get(plain_name(concept)):
        return working
    raise InputError(
        f"There is no working for {quoted(concept)}. Choose from {', '.join(WORKINGS)}."
    )


def working_for(
    game: Game,
    concept: str,
    options: Mapping[str, Any] | None = None,
    method: str | None = None,
    player: Player | None = None,
    max_rows: int | None = None,
) -> Working:
    """Return a concept's working on a game, once the arguments are found in order."""
    expect_game(game)
    kind = find_working(concept)
    if method is not None and not kind.methods:
        raise InputError(f"The working of {kind.concept} has one layout. Leave the method out.")
    if method is not None:
        expect_one_of(method, "method", kind.methods)
    if options is not None and not isinstance(options, Mapping):
        raise InputTypeError(f"options must be a mapping, not {quoted(options)}.")
    kind.expect(game, options or {})
    working = kind(game, options, method, player, max_rows)
    working.check()
    return working

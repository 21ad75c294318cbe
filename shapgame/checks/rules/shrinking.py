"""Making a counterexample small enough for a blackboard."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice, permutations
from math import gcd

import numpy as np
import sympy

from shapgame.checks.rules.axioms import Axiom
from shapgame.checks.rules.evaluate_axiom import Evaluator, Instance, Violation
from shapgame.errors import UndefinedError
from shapgame.exact.subsets import moebius_array, zeta_array
from shapgame.exact.vector import Vector
from shapgame.games import reshaping
from shapgame.games.families.random import letters
from shapgame.games.game import Game

_TRIES = 1_000


def _fewer_players(instance: Instance) -> Iterator[Instance]:
    players, n = instance.games[0].players, instance.games[0].n
    if n <= max(len(instance.players), 1):
        return
    for leaver in reversed(players):
        renamed = dict(zip((p for p in players if p != leaver), letters(n - 1), strict=True))
        coalitions = [frozenset(renamed[p] for p in S - {leaver}) for S in instance.coalitions]
        if all(coalitions):
            smaller = (reshaping.without_player(game, leaver) for game in instance.games)
            games = [Game.from_vector(game.table, letters(n - 1), game.cost) for game in smaller]
            if leaver not in instance.players:
                yield Instance(games, [renamed[p] for p in instance.players], coalitions)
            for chosen in islice(permutations(letters(n - 1), len(instance.players)), 6):
                yield Instance(games, chosen, coalitions)


def _plainer(instance: Instance) -> Iterator[Instance]:
    """Yield the games as mere tables, and without their costs, baselines or measured floats."""

    def changed(table: Callable[[Game], Vector], cost: bool) -> Instance:
        games = [Game.from_vector(table(game), game.players, cost) for game in instance.games]
        return instance._replace(games=games)

    cost = instance.games[0].cost
    yield changed(lambda game: game.table, cost)
    yield changed(lambda game: game.table, False)
    yield changed(lambda game: game.table.scale(sympy.S.NegativeOne), False)
    yield changed(lambda game: game.net_table, cost)
    yield changed(lambda game: Vector(game.table.numerators(), game.table.denominator), cost)


def _toward_zero(value: int, divisor: int) -> int:
    return abs(value) // divisor * (1 if value > 0 else -1)


def _rescaled(values: list[int]) -> Iterator[list[int]]:
    """Yield smaller tables that keep the signs, and as far as they can the ties and the order."""
    rank = {size: k for k, size in enumerate(sorted({0, *map(abs, values)}))}
    yield [0] * len(values)
    yield values
    yield [(x > 0) - (x < 0) for x in values]
    yield [rank[abs(x)] * (1 if x > 0 else -1) for x in values]
    for divisor in (gcd(*values) or 1, 1000, 10, 2):
        yield [_toward_zero(x, divisor) for x in values]
    yield [abs(x) for x in values]


def _edited(values: list[int]) -> Iterator[list[int]]:
    """Yield tables with a block of entries, a set of tied entries or one entry made simpler."""
    for width in (2**k for k in reversed(range(len(values).bit_length()))):
        for start in range(0, len(values), width):
            yield [0 if start <= k < start + width else x for k, x in enumerate(values)]
    for old in sorted(set(values) - {0}, key=abs, reverse=True):
        sign = 1 if old > 0 else -1
        for new in dict.fromkeys((0, 1, sign, _toward_zero(old, 2), old - sign)):
            yield [new if x == old else x for x in values]


def _edited_dividends(values: list[int]) -> Iterator[list[int]]:
    """Yield tables with simpler dividends, since few edits of its values keep a game convex."""
    split = moebius_array(np.array(values, dtype=object)).tolist()
    changes = [*_rescaled(split), [0 if k.bit_count() == 1 else d for k, d in enumerate(split)]]
    for k in np.flatnonzero(split):
        changes += [[*split[:k], new, *split[k + 1 :]] for new in (0, 1, _toward_zero(split[k], 2))]
    for change in changes:
        yield zeta_array(np.array(change, dtype=object)).tolist()


def _oddities(game: Game) -> int:
    return sum([type(game) is not Game, game.cost, game.baseline != 0, game.measured])


def _size(instance: Instance) -> tuple[int, ...]:
    games = instance.games
    values = [x for game in games for x in game.table.numerators().tolist()]
    denominators = sum(game.table.denominator for game in games)
    odd, negative = sum(map(_oddities, games)), sum(x < 0 for x in values)
    return games[0].n, odd, denominators, sum(map(abs, values)), negative


def _simpler(instance: Instance, by_dividends: bool) -> Iterator[Instance]:
    first = instance.games[0]

    def game_of(values: list[int], denominator: int = 1) -> Game:
        table = Vector.from_integers(values, denominator, measured=first.measured)
        return Game.from_vector(table, first.players, first.cost)

    yield from _plainer(instance)
    whole = Vector.concatenate([game.table for game in instance.games]).numerators().tolist()
    length = 1 << first.n
    for joined in _rescaled(whole):  # all games in one stroke
        games = [game_of(joined[k : k + length]) for k in range(0, len(joined), length)]
        yield instance._replace(games=games)
    for change in (_edited_dividends, _rescaled, _edited)[0 if by_dividends else 1 :]:
        for k, game in enumerate(instance.games):
            table = game.table.numerators().tolist()
            for values in (table, *change(table)):
                for q in dict.fromkeys((1, game.table.denominator)):
                    games = list(instance.games)
                    games[k] = game_of(values, q)
                    yield instance._replace(games=games)


def _key(instance: Instance) -> tuple[object, ...]:
    games = ((*g.table.data.tolist(), g.table.denominator, _oddities(g)) for g in instance.games)
    return *games, instance.games[0].cost, *instance.players, *instance.coalitions


def shrink(
    evaluator: Evaluator,
    axiom: Axiom,
    instance: Instance,
    violation: Violation,
    keep_players: bool = False,
) -> Violation:
    """Take simpler instances that still fail, until none does or the tries run out."""
    tried: set[object] = set()
    while True:
        size = _size(instance)
        smaller = () if keep_players else _fewer_players(instance)
        for candidate in chain(smaller, _simpler(instance, evaluator.among is not None)):
            if (key := _key(candidate)) in tried or _size(candidate) >= size:
                continue
            tried.add(key)
            if len(tried) > _TRIES:
                return violation
            with suppress(UndefinedError):
                result = evaluator.evaluate(axiom, candidate)
                if isinstance(result, Violation) and result.subject == violation.subject:
                    instance, violation = candidate, result
                    break
        else:
            return violation

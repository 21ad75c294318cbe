"""Making a counterexample small enough for a blackboard."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, permutations
from math import gcd

from shapgame.checks.rules.axioms import Axiom
from shapgame.checks.rules.evaluate_axiom import Evaluator, Instance, Violation
from shapgame.errors import UndefinedError
from shapgame.exact.vector import Vector
from shapgame.games import reshaping
from shapgame.games.families.random import letters
from shapgame.games.game import Game

_TRIES = 600


def _fewer_players(instance: Instance) -> Iterator[Instance]:
    n = instance.games[0].n
    if n > max(len(instance.players), 1):
        for player in reversed(instance.games[0].players):
            tables = (reshaping.without_player(game, player).table for game in instance.games)
            games = [Game.from_vector(table, letters(n - 1)) for table in tables]
            for players in islice(permutations(letters(n - 1), len(instance.players)), 6):
                yield Instance(games, players)


def _toward_zero(value: int, divisor: int) -> int:
    return abs(value) // divisor * (1 if value > 0 else -1)


def _rescaled(values: list[int]) -> Iterator[list[int]]:
    """Yield smaller tables that keep the signs, and as far as they can the ties and the order."""
    rank = {size: k for k, size in enumerate(sorted({0, *map(abs, values)}))}
    yield [0] * len(values)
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


def _size(instance: Instance) -> tuple[int, ...]:
    values = [x for game in instance.games for x in game.table.numerators().tolist()]
    denominators = sum(game.table.denominator for game in instance.games)
    return instance.games[0].n, denominators, sum(map(abs, values)), sum(x < 0 for x in values)


def _simpler(instance: Instance) -> Iterator[Instance]:
    def rebuilt(k: int, values: list[int], denominator: int) -> Instance:
        games = list(instance.games)
        games[k] = reshaping.with_table(games[k], Vector.from_integers(values, denominator))
        return Instance(games, instance.players)

    yield from _fewer_players(instance)
    tables = [game.table.numerators().tolist() for game in instance.games]
    length = len(tables[0])
    for joined in _rescaled([x for table in tables for x in table]):  # all games in one stroke
        parts = (joined[k : k + length] for k in range(0, len(joined), length))
        games = [
            reshaping.with_table(instance.games[0], Vector.from_integers(part)) for part in parts
        ]
        yield Instance(games, instance.players)
    for change in (_rescaled, _edited):
        for k, table in enumerate(tables):
            denominator = instance.games[k].table.denominator
            for values in (table, *change(table)):
                for q in dict.fromkeys((1, denominator)):
                    yield rebuilt(k, values, q)


def shrink(
    evaluator: Evaluator, axiom: Axiom, instance: Instance, violation: Violation
) -> Violation:
    """Take simpler instances that still fail, until none does or the tries run out."""
    tried: set[object] = set()
    while True:
        size = _size(instance)
        for candidate in _simpler(instance):
            tables = ((*g.table.data.tolist(), g.table.denominator) for g in candidate.games)
            key = (*tables, *candidate.players)
            if key in tried or _size(candidate) >= size:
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

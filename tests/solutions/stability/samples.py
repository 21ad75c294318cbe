"""Games and payoffs for the tests of stability. Small values make for many ties."""

import random

from sympy import Rational

import shapgame as sg
from tests.solutions.brute import game_of

# Maschler (1976), An advantage of the bargaining set over the core.
FIVE_TRADERS = sg.Game.from_function(
    "ABCDE", lambda S: min(len(S & {"A", "B"}), Rational(len(S - {"A", "B"}), 2))
)
MAJORITY = sg.weighted_voting([1, 1, 1], quota=2, players="ABC")
COSTS = sg.Game.from_array([7, 8, 10, 12, 13, 15, 18], "ABC", order="lexicographic", cost=True)


def tied_game(n, seed):
    """Return a game with imputations. For odd seeds it has costs, a baseline and thirds."""
    rng, top = random.Random(seed), 1 + seed % 3
    table = [rng.randint(0, top) if s.bit_count() > 1 else 0 for s in range(2**n - 1)]
    table.append(rng.randint(1, top + 1))
    if seed % 2 == 0:
        return game_of(table)
    alone = sg.additive([rng.randint(3, 9) for _ in range(n)], cost=True)
    return alone - game_of(table, cost=True) / 3 + 5


def mixture(vertices, rng):
    """Return a random weighted mean of some payoffs, often on the boundary."""
    weights = [rng.randint(0, 3) for _ in vertices]
    weights[rng.randrange(len(weights))] += 1
    pairs = list(zip(weights, vertices, strict=True))
    return {p: sum(w * x[p] for w, x in pairs) / sum(weights) for p in vertices[0]}


def points(polytope):
    return [tuple(vertex.values()) for vertex in polytope.vertices]


def exactly(*rows):
    """Read payoffs written as "1/2 1/2 0"."""
    return [tuple(map(Rational, row.split())) for row in rows]

"""Definitions computed in the plainest way, with none of the engine, for tests to compare with."""

from fractions import Fraction
from itertools import permutations
from math import factorial


def fraction(value):
    return Fraction(value.p, value.q)


def fractions(allocation):
    return [fraction(value) for value in allocation.values()]


def shapley(table):
    """The mean marginal contribution over all orders, for a list in binary order."""
    n = len(table).bit_length() - 1
    totals = [Fraction(0)] * n
    for order in permutations(range(n)):
        room = 0
        for i in order:
            totals[i] += Fraction(table[room | 1 << i]) - Fraction(table[room])
            room |= 1 << i
    return [total / factorial(n) for total in totals]


def shapley_by_formula(table):
    """The weighted formula term by term, for tables too large for `shapley`."""
    n = len(table).bit_length() - 1
    table = [Fraction(value) for value in table]
    weights = [Fraction(factorial(s) * factorial(n - s - 1), factorial(n)) for s in range(n)]
    return [
        sum(
            weights[mask.bit_count()] * (table[mask | 1 << i] - table[mask])
            for mask in range(1 << n)
            if not mask >> i & 1
        )
        for i in range(n)
    ]

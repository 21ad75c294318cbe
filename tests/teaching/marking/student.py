"""A student who works in plain fractions, with none of the engine, and slips when told to."""

from fractions import Fraction
from itertools import permutations
from math import factorial

import shapgame as sg

NAMES = "ABCDE"


def random_table(rng, n):
    """Values so far apart that no two slips look alike by chance."""
    return [0] + [rng.randrange(-(10**6), 10**6) for _ in range(2**n - 1)]


def game_of(table):
    return sg.Game.from_array(table, NAMES[: len(table).bit_length() - 1], order="binary")


def order_rows(table):
    n, rows = len(table).bit_length() - 1, {}
    for order in permutations(range(n)):
        room, row = 0, [0] * n
        for i in order:
            row[i] = table[room | 1 << i] - table[room]
            room |= 1 << i
        rows[tuple(NAMES[i] for i in order)] = row
    return rows


def printed(value, places):
    return Fraction(value) if places is None else f"{float(value):.{places}f}"


def add_up(rows, places=None):
    sums = [sum(column) for column in zip(*rows.values(), strict=True)]
    return {
        "marginals": rows,
        "totals": {order: sum(row) for order, row in rows.items()},
        "sums": sums,
        "values": [printed(Fraction(total, len(rows)), places) for total in sums],
    }


def true_weights(n):
    return {s: Fraction(factorial(s) * factorial(n - s - 1), factorial(n)) for s in range(n)}


def term_columns(table, weights, places=None):
    n = len(weights)
    return {
        NAMES[i]: {
            tuple(NAMES[j] for j in range(n) if mask >> j & 1): printed(
                Fraction(weights[mask.bit_count()]) * (table[mask | 1 << i] - table[mask]), places
            )
            for mask in range(2**n)
            if not mask >> i & 1
        }
        for i in range(n)
    }


def add_terms(terms, places=None):
    values = {p: printed(sum(map(Fraction, ts.values())), places) for p, ts in terms.items()}
    return {"terms": terms, "values": values}


def roots(report):
    return [finding for finding in report.findings if finding.root]

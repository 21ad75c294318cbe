"""Concepts from their definitions, on lists in binary order, with none of the engine."""

import random
from fractions import Fraction
from itertools import combinations, permutations
from math import comb, factorial

import shapgame as sg
from tests.naive import fraction


def game_of(table, **options):
    return sg.Game.from_array(table, order="binary", **options)


def table_of(game):
    """Return v - v(∅)."""
    values = [fraction(value) for value in game.table.tolist()]
    return [value - values[0] for value in values]


def players(table):
    return range(len(table).bit_length() - 1)


def paid(x, mask):
    return sum(share for i, share in enumerate(x) if mask >> i & 1)


def awkward(table, seed):
    """Yield a table of small integers in the forms that take different paths in the engine."""
    rng = random.Random(seed)
    yield game_of(table)
    yield game_of([value + 7 for value in table], cost=True)
    yield game_of([value * 10**18 + rng.randint(-1, 1) for value in table])
    yield game_of([Fraction(value * 10**40 + rng.randint(0, 1), 10**400) for value in table])
    yield game_of([value * 10**350 for value in table])
    yield game_of([value * 0.1 for value in table], floats="binary")
    yield game_of([value * 0.7 or rng.random() * 1e-40 for value in table], floats="binary")


def by_orders(table, chance):
    """Average the marginal vectors, with each order weighted by chance(order)."""
    totals, whole = [Fraction(0) for _ in players(table)], 0
    for order in permutations(players(table)):
        weight, room = chance(order), 0
        whole += weight
        for i in order:
            totals[i] += weight * (table[room | 1 << i] - table[room])
            room |= 1 << i
    return [total / whole for total in totals]


def semivalue(table, weight):
    return [
        sum(
            weight(s.bit_count()) * (table[s | 1 << i] - table[s])
            for s in range(len(table))
            if not s >> i & 1
        )
        for i in players(table)
    ]


def derivative(table, s, t):
    return sum(
        (-1) ** (s ^ part).bit_count() * table[t | part]
        for part in range(s + 1)
        if part & s == part
    )


def interaction(table, s, index, order):
    n, k = len(players(table)), s.bit_count()
    weight = {
        "shapley": lambda t: Fraction(factorial(t) * factorial(n - t - k), factorial(n - k + 1)),
        "banzhaf": lambda t: Fraction(1, 2 ** (n - k)),
        "shapley_taylor": lambda t: Fraction(k, n * comb(n - 1, t)) if k == order else t == 0,
    }[index]
    return sum(weight(t.bit_count()) * derivative(table, s, t) for t in range(2**n) if not t & s)


def solve_linear(rows):
    """Return the one solution of [coefficients, right side] rows; None if there is not just one."""
    rows, width = [list(map(Fraction, row)) for row in rows], len(rows[0]) - 1
    for k in range(width):
        pivot = next((r for r in range(k, len(rows)) if rows[r][k]), None)
        if pivot is None:
            return None
        rows[k], rows[pivot] = rows[pivot], rows[k]
        rows[k] = [entry / rows[k][k] for entry in rows[k]]
        for r, row in enumerate(rows):
            if r != k and row[k]:
                rows[r] = [a - row[k] * b for a, b in zip(row, rows[k], strict=True)]
    return None if any(row[-1] for row in rows[width:]) else [row[-1] for row in rows[:width]]


def core_vertices(table):
    """Try every choice of n - 1 tight coalitions."""
    everyone, found = len(table) - 1, set()
    for tight in combinations(range(1, everyone), len(players(table)) - 1):
        x = solve_linear(
            [[s >> i & 1 for i in players(table)] + [table[s]] for s in (*tight, everyone)]
        )
        if x and all(paid(x, s) >= table[s] for s in range(everyone)):
            found.add(tuple(x))
    return sorted(found)


def _maximise(rows, costs):
    """Textbook tableau simplex with Bland's rule: max costs·y, rows·y ≤ right side (≥ 0), y ≥ 0."""
    m, width = len(rows), len(costs)
    tableau = [[*r[:-1], *(int(i == j) for j in range(m)), r[-1]] for i, r in enumerate(rows)]
    tableau.append([-cost for cost in costs] + [0] * (m + 1))
    basis = list(range(width, width + m))
    while (k := next((j for j in range(width + m) if tableau[-1][j] < 0), None)) is not None:
        ratios = [
            (Fraction(r[-1]) / r[k], basis[i], i) for i, r in enumerate(tableau[:m]) if r[k] > 0
        ]
        i = min(ratios)[2]
        pivot = tableau[i] = [entry and Fraction(entry) / tableau[i][k] for entry in tableau[i]]
        for r, row in enumerate(tableau):
            if r != i and row[k]:
                tableau[r] = [a - row[k] * b if b else a for a, b in zip(row, pivot, strict=True)]
        basis[i] = k
    return [tableau[basis.index(j)][-1] if j in basis else 0 for j in range(width)]


def nucleolus(table, pre=False):
    """Lower the largest excess; then fix the coalitions that no optimum can pay more."""
    n, everyone = len(players(table)), len(table) - 1
    x = [Fraction(table[1 << i]) for i in range(n)]
    x[0] += table[everyone] - sum(x)
    free, fixed = list(range(1, everyone)), [everyone]

    def improve(level, target):
        """Move x by (up - down) to lower the level, or to raise what the target is paid."""

        def row(s, sign):
            return [sign * side * (s >> i & 1) for side in (1, -1) for i in range(n)]

        rows = [[*row(s, -1), int(not target), level - table[s] + paid(x, s)] for s in free]
        rows += [[*row(s, sign), 0, 0] for s in fixed for sign in (1, -1)]
        rows += [[*row(1 << i, -1), 0, x[i] - table[1 << i]] for i in range(0 if pre else n)]
        y = _maximise(rows, [*row(target, 1), int(not target)])
        return [x[i] + y[i] - y[n + i] for i in range(n)]

    while free and not solve_linear([[s >> i & 1 for i in range(n)] + [0] for s in fixed]):
        x = improve(max(table[s] - paid(x, s) for s in free), 0)
        level = max(table[s] - paid(x, s) for s in free)
        tight = [s for s in free if table[s] - paid(x, s) == level]
        stuck = [s for s in tight if paid(improve(level, s), s) == paid(x, s)]
        free, fixed = [s for s in free if s not in stuck], fixed + stuck
    return x


def holds(table, name):
    everyone = len(table) - 1
    pairs = [(s, t) for s in range(len(table)) for t in range(s, len(table))]
    if name == "monotone":
        return all(table[s] <= table[t] for s, t in pairs if s & t == s)
    if name == "simple":
        return set(table) <= {0, 1} and table[-1] == 1 and holds(table, "monotone")
    if name == "constant_sum":
        return all(table[s] + table[everyone ^ s] == table[-1] for s in range(everyone))
    sign = 1 if name in ("convex", "superadditive") else -1
    return all(
        sign * (table[s | t] + table[s & t] - table[s] - table[t]) >= 0
        for s, t in pairs
        if name in ("convex", "concave") or not s & t
    )

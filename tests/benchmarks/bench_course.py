"""Power indices, values, properties, the core and the nucleolus.

Every row starts from the user's own array or weights. The peers work in floating point.
"""

from functools import partial

import coopgame
import numpy as np
import powerindices

import shapgame as sg
from tests.benchmarks.harness import Row, race, seconds


def tables(n, rng):
    """Return tables in binary order, by kind. All have imputations."""
    size = np.bitwise_count(np.arange(2**n)).astype(np.int64)
    weights = rng.integers(1, 30, n)
    integers = rng.integers(0, 100 * size + 1) * (size > 1)
    integers[-1] = 100 * n
    games = {
        "convex": sg.random_game(n, "convex"),
        "voting": sg.weighted_voting(weights, weights.sum() // 2 + 1),
        "bankruptcy": sg.bankruptcy(weights.sum() // 3, weights),
    }
    return {
        "random integers": integers,
        "random floats": rng.random(2**n) * size * (size > 1),
        "convex floats": size**1.5,
        "pairs": size // 2 + np.arange(2**n) % 2,  # superadditive, and no shortcut shows it
        **{kind: game.table.data.astype(np.int64) for kind, game in games.items()},
    }


def on_table(work, table, ours, theirs, peer="coopgame-py", goal=2):
    floats = table[1:].astype(float).tolist()
    peers = {peer: lambda: theirs(coopgame.Game(floats))}
    return race(work, lambda: ours(sg.Game.from_array(table, order="binary")), peers, goal)


def certified(game):
    return coopgame.certify(game, coopgame.nucleolus(game)["allocation"])


def nucleoli(n, kinds):
    for kind in ("random integers", "random floats", "convex", "voting", "bankruptcy"):
        row = f"Nucleolus, {n} players, {kind}", kinds[kind], sg.nucleolus
        if (n, kind) != (20, "voting"):  # the peer takes three minutes to certify that one
            yield on_table(*row, certified, "coopgame-py, with certify")
        if n >= 16:
            yield on_table(*row, coopgame.nucleolus, "coopgame-py, uncertified", goal=1)


def variants(rng):
    small, large = tables(14, rng), tables(20, rng)
    for kind in ("random integers", "random floats", "voting"):
        work = f"Per-capita nucleolus, 14 players, {kind}"
        yield on_table(
            work, small[kind], sg.per_capita_nucleolus, coopgame.per_capita_nucleolus, goal=10
        )
    game = sg.Game.from_array(large["random integers"], order="binary")
    for concept in (sg.per_capita_nucleolus, sg.proportional_nucleolus, sg.modiclus):
        yield Row(
            f"`{concept.__name__}`, 20 players, random integers", seconds(partial(concept, game))
        )


def concepts(n, kinds):
    unions = [list(range(i, min(i + 3, n))) for i in range(0, n, 3)]
    ring = [(i, (i + 1) % n) for i in range(n)]
    x = sg.shapley(sg.Game.from_array(kinds["convex"], order="binary"))
    floats = x.to_numpy().tolist()

    def named(groups):
        return [[i + 1 for i in group] for group in groups]

    for concept, kind, ours, theirs in (
        ("Prenucleolus", "random integers", sg.prenucleolus, coopgame.prenucleolus),
        (
            "Least core",
            "random integers",
            lambda g: sg.least_core(g).point,
            lambda g: coopgame.least_core(g, "preimputation"),
        ),
        ("Balancedness", "random integers", sg.is_balanced, coopgame.Game.has_nonempty_core),
        ("Core membership", "convex", lambda g: x in sg.core(g), lambda g: g.is_in_core(floats)),
        ("Banzhaf", "random floats", sg.banzhaf, coopgame.banzhaf),
        ("Tau", "convex", sg.tau, coopgame.tau_value),
        (
            "Owen",
            "random integers",
            lambda g: sg.owen(g, named(unions)),
            lambda g: coopgame.owen(g, unions),
        ),
        (
            "Myerson",
            "random integers",
            lambda g: sg.myerson(g, named(ring)),
            lambda g: coopgame.myerson(g, ring),
        ),
        (
            "Deegan-Packel, Holler and Johnston",
            "voting",
            lambda g: (sg.deegan_packel(g), sg.holler(g), sg.johnston(g)),
            coopgame.power_indices,
        ),
        ("Dual", "random integers", sg.dual, coopgame.dual),
        ("Convexity", "convex", sg.is_convex, coopgame.Game.is_convex),
        ("Convexity", "convex floats", sg.is_convex, coopgame.Game.is_convex),
        ("Convexity", "random integers", sg.is_convex, coopgame.Game.is_convex),
    ):
        yield on_table(f"{concept}, {n} players, {kind}", kinds[kind], ours, theirs)


def with_a_claim(n, kinds):
    """Rows whose peer is too slow for the largest tables."""
    work = f"Superadditivity, {n} players, no shortcut"
    yield on_table(work, kinds["pairs"], sg.is_superadditive, coopgame.Game.is_superadditive)
    table = kinds["random integers"]
    x = sg.nucleolus(sg.Game.from_array(table, order="binary"))
    floats = x.to_numpy().tolist()
    yield on_table(
        f"Checking a nucleolus, {n} players",
        table,
        lambda g: sg.check_nucleolus(g, x),
        lambda g: coopgame.certify(g, floats),
    )


def voting(n, rng):
    weights = rng.integers(1, 101, n).tolist()
    quota = sum(weights) // 2 + 1
    for index, ours, theirs, goal in (
        ("Shapley-Shubik", sg.shapley, powerindices.compute_ssi, 50 if n >= 100 else 2),
        ("Banzhaf", sg.banzhaf, powerindices.compute_pbi, 2),
    ):

        def solve(ours=ours):
            return ours(sg.weighted_voting(weights, quota))

        work = f"{index} index, {n} voters, weights up to 100"
        peers = {"powerindices": lambda theirs=theirs: theirs(quota, list(weights))}
        yield race(work, solve, peers, goal) if n <= 200 else Row(work, seconds(solve))


def enormous_weights(n, rng):
    weights = [int(w) * 10**20 + 1 for w in rng.integers(1, 10**9, n)]
    quota = sum(weights) // 2
    table = sg.weighted_voting(weights, quota).table.data
    return race(
        f"Shapley-Shubik index, {n} voters, 29-digit weights",
        lambda: sg.shapley(sg.weighted_voting(weights, quota)),
        {"its table, ready made": lambda: sg.shapley(sg.Game.from_array(table, order="binary"))},
        goal=1,
    )


def families(n, rng):
    amounts = rng.integers(1, 10**6, n).tolist()
    estate = sum(amounts) // 3

    def airport():
        game = sg.airport(amounts)
        return sg.shapley(game), sg.nucleolus(game)

    work = f"Airport: Shapley value and nucleolus, {n:,} players"
    if n <= 16:
        yield race(work, airport, {"coopgame-py": lambda: coopgame.airport(amounts)})
        links = np.triu(rng.integers(1, 100, (n + 1, n + 1)), 1)
        links = (links + links.T).tolist()
        yield race(
            f"Spanning tree: nucleolus, {n} players",
            lambda: sg.nucleolus(sg.spanning_tree(links)),
            {"coopgame-py": lambda: coopgame.spanning_tree(links)},
        )
    else:
        yield Row(work, seconds(airport))
    yield race(
        f"Talmud rule, {n:,} claimants",
        lambda: sg.nucleolus(sg.bankruptcy(estate, amounts)),
        {"coopgame-py, exact": lambda: coopgame.talmud(estate, amounts, exact=True)},
    )


def alone(n):
    """What must take seconds at 22 players. Each property holds, so the whole table is read."""
    size = np.bitwise_count(np.arange(2**n)).astype(np.int64)
    for kind, table in (("integers", size**2), ("floats", size**1.5)):
        for concept in (sg.is_convex, sg.is_monotone, sg.dividends, sg.banzhaf, sg.interactions):
            time = seconds(lambda f=concept, t=table: f(sg.Game.from_array(t, order="binary")))
            yield Row(f"`{concept.__name__}`, {n} players, {kind}", time)


def rows(options):
    rng = np.random.default_rng(0)
    for n in (4, 16) if options.quick else (4, 8, 16, 20):
        kinds = tables(n, rng)
        yield from nucleoli(n, kinds)
        if n != 8:
            yield from concepts(n, kinds)
        if n in (4, 16):
            yield from with_a_claim(n, kinds)
    for n in (10, 100) if options.quick else (10, 100, 200, 500):
        yield from voting(n, rng)
    yield enormous_weights(22, rng)
    for n in (4, 14, 10_000):
        yield from families(n, rng)
    yield from variants(rng)
    yield from alone(18 if options.quick else 22)

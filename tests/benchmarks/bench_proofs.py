"""Proofs for a class of games, and games with parameters. No other toolkit has a peer for them."""

from functools import partial

from sympy.abc import E, b, q

import shapgame as sg
from tests.benchmarks.harness import Row, seconds


def strongest_first(game):
    line = sorted(game.players, key=game.__getitem__, reverse=True)
    return {p: game[line[: k + 1]] - game[line[:k]] for k, p in enumerate(line)}


def rows(options):
    in_core = partial(sg.prove, axioms="core selection", among="convex")
    in_core(strongest_first, 2), in_core(sg.shapley, 2)  # loads z3 and scipy
    for name, rule, n in (
        ("Shapley value", sg.shapley, 6),
        ("a rule that sorts", strongest_first, 3),
        ("a rule that sorts", strongest_first, 4),
    ):
        work = f"prove in the core of convex games, {name}, {n} players"
        yield Row(work, seconds(partial(in_core, rule, n)), "one second", 1.0, 1)
    for name, rule, axiom in (
        ("tau", sg.tau, "core selection"),
        ("nucleolus", sg.nucleolus, "aggregate monotonicity"),
        ("nucleolus", sg.nucleolus, "population monotonicity"),
    ):
        search = partial(sg.check_rule, rule, axiom, among="convex")
        work = f"check_rule refutes {axiom} of {name} in convex games"
        yield Row(work, seconds(search), "three seconds", 3.0, 1)
    game = sg.Game({"A,B": b, "A,C": 8, "B,C": 4, "A,B,C": 10}, default=0)
    n = 4 if options.quick else 5
    for work, function in {
        "prove the nucleolus in the core, 3 players": (sg.prove, sg.nucleolus, 3, "core selection"),
        f"prove four axioms in every simple game, {n} players": (
            partial(sg.prove, among="simple"), sg.shapley, n,
        ),
        "where the core is not empty, 3 players": (sg.where, sg.is_balanced, game),
        "the nucleolus by cases, 3 players": (sg.by_cases, sg.nucleolus, game),
        "voters' roles by quota, 6 voters": (
            sg.by_cases, sg.voter_roles, sg.weighted_voting([11, 7, 4, 3, 2, 1], q),
        ),
        "the Talmud rule by estate, 5 claims": (
            sg.by_cases, sg.talmud, sg.bankruptcy(E, [1, 2, 4, 7, 11]),
        ),
    }.items():  # fmt: skip
        yield Row(work, seconds(partial(*function)))

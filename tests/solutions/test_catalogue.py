"""Every concept is in the catalogue, and its fast route gives what its plain definition does."""

import inspect
import json
import random
from collections.abc import Mapping
from functools import partial

import pytest
from sympy import Rational

import shapgame as sg

NOT_CONCEPTS = ("is_",)  # predicates, which the table of properties lists
# Tools that need more than a game, or no game, and give no solution.
NOT_CONCEPTS += ("balanced_collections", "dominates", "max_surplus", "reduced_game")


def sample_games(rng):
    for n in (1, 2, 3, 3, 4, 4):
        amounts = [rng.randint(1, 9) for _ in range(n)]
        table = sg.random_game(n, "superadditive", rng.randrange(99))
        yield from (table, sg.random_game(n, "general", rng.randrange(99)) / 3 + 2)
        yield sg.Game.from_vector((5 - table).table, table.players, cost=True)
        yield sg.random_game(n, "simple", rng.randrange(99))
        yield sg.weighted_voting(amounts, rng.randint(1, sum(amounts)))
        yield sg.bankruptcy(rng.randint(0, sum(amounts)), amounts)
        yield sg.airport(amounts)
        places = [0, *(rng.randint(-9, 9) for _ in range(n))]
        yield sg.spanning_tree([[abs(a - b) for a in places] for b in places])


def efficient_point(game, rng):
    cuts = [Rational(rng.randint(0, 4)) for _ in range(game.n - 1)] + [Rational(1)]
    return {p: game.worth * cut / sum(cuts) for p, cut in zip(game.players, cuts, strict=True)}


def sample_argument(concept, parameter, game, rng):
    players = rng.sample(game.players, game.n)
    match parameter.name:
        case "x":
            return efficient_point(game, rng)
        case "weights" if concept.name == "semivalue":
            return [Rational(2**s, 3 ** (game.n - 1)) for s in range(game.n)]
        case "weights":
            return [Rational(rng.randint(1, 5), 2) for _ in players]
        case "unions":
            return [frozenset(part) for part in (players[:2], players[2:]) if part]
        case "edges":
            return [S for S in game.coalitions() if len(S) == 2 and rng.random() < 0.5]
        case "order":
            return rng.randint(1, 3)
        case "index":
            return rng.choice(["shapley", "banzhaf", "shapley_taylor"])
    return Rational(parameter.example) if parameter.kind == "number" else parameter.example


def plain_function(concept):
    return getattr(concept.solve, "func", concept.solve)


def definition_of(concept):
    function = plain_function(concept)
    definition = getattr(inspect.getmodule(function), f"{function.__name__}_by_definition")
    return partial(definition, **getattr(concept.solve, "keywords", {}))


def trial_points(game, result, rng):
    """Points in a set, just off it, and anywhere."""
    pieces = getattr(result, "pieces", [result])
    inside = [dict(x) for piece in pieces for x in piece.vertices][:4]
    first, last, step = game.players[0], game.players[-1], Rational(1, 1000)
    near = [x | {first: x[first] + step, last: x[last] - step} for x in inside]
    return [*inside, *near, efficient_point(game, rng), dict(sg.shapley(game))]


@pytest.mark.parametrize("concept", sg.CONCEPTS.values(), ids=sg.CONCEPTS)
def test_the_fast_route_equals_the_definition(concept):
    rng, definition, compared, answers = (
        random.Random(concept.name),
        definition_of(concept),
        0,
        set(),
    )
    for game in sample_games(rng):
        arguments = {p.name: sample_argument(concept, p, game, rng) for p in concept.parameters}
        try:
            result = concept.solve(game, **arguments)
        except sg.UndefinedError:
            if hasattr(concept.solve, "__wrapped__") and concept.domain == "any":  # proofs run this
                with pytest.raises(sg.UndefinedError):
                    definition(game, **arguments)
            continue
        compared += 1
        assert json.loads(json.dumps(result.to_json())) == result.to_json()
        if isinstance(result, Mapping):
            assert dict(result) == definition(game, **arguments)
        elif isinstance(result, list | tuple):
            assert set(result) == set(definition(game, **arguments))
        else:  # a set of payoffs, whose definition tests one point
            for x in trial_points(game, result, rng):
                assert (x in result) == definition(game, x, **arguments)
                answers.add(x in result)
    assert compared >= 6 and len(answers) != 1


def test_every_public_concept_is_in_the_catalogue():
    listed = {plain_function(concept) for concept in sg.CONCEPTS.values()}
    missing = [
        name
        for name in sg.__all__
        if inspect.isfunction(function := getattr(sg, name))
        and function.__module__.startswith("shapgame.solutions")
        and not name.startswith(NOT_CONCEPTS)
        and function not in listed
    ]
    assert missing == []


@pytest.mark.parametrize("concept", sg.CONCEPTS.values(), ids=sg.CONCEPTS)
def test_a_concept_lists_the_arguments_that_it_needs(concept):
    _, *parameters = inspect.signature(concept.solve).parameters.values()
    needed = {p.name for p in parameters if p.default is p.empty}
    assert needed == {p.name for p in concept.parameters if p.required}

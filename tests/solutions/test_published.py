"""Every exact entry of the reference cases, and the best known of them on their own."""

import json

import sympy

import shapgame as sg


def build(case):
    players = case["players"]
    match case["kind"]:
        case "table":
            return sg.Game(case["values"], players, cost=case["cost_game"])
        case "glove":
            return sg.glove(case["left"], case["right"]).reorder(players)
        case "weighted_voting":
            return sg.weighted_voting(case["weights"], case["quota"], players)
        case "bankruptcy":
            return sg.bankruptcy(case["estate"], case["claims"], players)
    return sg.airport(case["costs"], players)


def compute(concept, game, case):
    if concept in ("monotone", "superadditive", "convex", "core_nonempty"):
        return getattr(sg, "is_" + concept.replace("core_nonempty", "balanced"))(game)
    if concept == "core_vertices":
        return [list(map(str, vertex.values())) for vertex in sg.core(game).vertices]
    if concept == "dividends":
        return {",".join(sorted(s)): str(value) for s, value in sg.dividends(game).items()}
    extra = {"owen": "unions", "myerson": "edges", "weighted_shapley": "player_weights"}
    arguments = [case[extra[concept]]] if concept in extra else [True] * ("normalized" in concept)
    return list(
        map(str, getattr(sg, concept.removesuffix("_normalized"))(game, *arguments).values())
    )


def test_published(published):
    for case in published:
        for concept, expected in case["exact"].items():
            assert compute(concept, build(case), case) == expected, (case["id"], concept)


def test_published_interactions(shared):
    for case in json.loads((shared / "cases" / "interactions.json").read_text(encoding="utf-8")):
        by_size = case["values_by_size"]
        game = sg.Game.from_function(case["n"], lambda s, by_size=by_size: by_size[len(s)])
        for concept, expected in case["exact"].items():
            if concept in ("shapley", "banzhaf"):
                found = getattr(sg, concept)(game).values()
            else:
                values = sg.interactions(game, 2, concept.removesuffix("_interaction"))
                found = [value for coalition, value in values.items() if len(coalition) == 2]
            assert set(found) == {sympy.Rational(expected)}, (case["id"], concept)


def test_the_security_council_and_the_talmud():
    council = sg.weighted_voting([7] * 5 + [1] * 10, 39)
    assert (sg.shapley(council)[1] * 2145, sg.shapley(council)[15] * 2145) == (421, 4)
    assert sg.veto_players(council) == (1, 2, 3, 4, 5)
    for estate, awards in ((100, ["100/3"] * 3), (200, [50, 75, 75]), (300, [50, 100, 150])):
        assert sg.nucleolus(sg.bankruptcy(estate, [100, 200, 300])) == dict(enumerate(awards, 1))

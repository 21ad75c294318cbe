"""The workings of stability and of properties, on games that no exercise would draw."""

from itertools import product
from random import Random

import pytest

import shapgame as sg
from shapgame.games.properties import definitions
from shapgame.solutions.stability.bargaining import bargaining_set_by_definition
from shapgame.solutions.stability.kernel import kernel_by_definition, prekernel_by_definition


def drawn(seed):
    """A game with many ties, which may be one of costs, have a baseline, or have long names."""
    rng = Random(seed)
    n, cost, baseline = rng.randint(1, 4), seed % 2 == 1, rng.choice([0, 0, 3])
    sizes = [mask.bit_count() for mask in range(1, 1 << n)]
    values = [size * 3 + (-1 if cost else 1) * rng.randint(0, 2 * size - 1) for size in sizes]
    players = rng.choice(["ABCD", [1, 2, 3, 4], ["Ann Lee", "Bo & Co", "Cy", "Di_2"]])[:n]
    table = [baseline, *(baseline + value for value in values)]
    return sg.Game.from_array(table, players, order="binary", cost=cost)


def own_work(game, concept, tmp_path, options=None):
    """Return the working's steps, once they are marked right as arguments and as a file."""
    working = sg.derive(game, concept=concept, options=options, max_rows=None)
    path = tmp_path / "work.md"
    path.write_text(working.to_markdown(), encoding="utf-8")
    for work in (working.work, sg.read_work(path, game, concept=concept, options=options)):
        report = sg.check_work(game, concept=concept, options=options, **work)
        assert report.verdict == "right", (concept, str(report))
    return working.work


@pytest.mark.parametrize("seed", range(24))
def test_each_working_arrives_at_the_definition(seed, tmp_path):
    game = drawn(seed)
    core = own_work(game, "core", tmp_path)
    assert core["vertices"] == {tuple(x.values()) for x in sg.core(game).vertices}
    assert sg.prenucleolus(game) == own_work(game, "prenucleolus", tmp_path)["values"]
    points = [sg.shapley(game)]
    if not sg.imputations(game).is_empty:
        assert sg.nucleolus(game) == own_work(game, "nucleolus", tmp_path)["values"]
        assert own_work(game, "kernel", tmp_path)["member"] == "yes"
        points.append(sg.nucleolus(game))
    sets = {
        "kernel": kernel_by_definition,
        "prekernel": prekernel_by_definition,
        "bargaining_set": bargaining_set_by_definition,
    }
    for x, (concept, holds) in product(points, sets.items()):
        assert (own_work(game, concept, tmp_path, {"x": x})["member"] == "yes") == holds(game, x)
    v = {S: game[S] - game.baseline for S in [frozenset(), *game.coalitions()]}
    for concept in ("convex", "concave", "superadditive", "subadditive"):
        holds = getattr(definitions, concept.upper()).definition(v, frozenset(game.players))
        assert (own_work(game, concept, tmp_path)["verdict"] == "yes") == holds


@pytest.mark.parametrize("seed", range(12))
def test_estates_and_runways_with_ties_and_zeros(seed, tmp_path):
    rng = Random(seed)
    amounts = [rng.randint(0, 4) for _ in range(rng.randint(1, 5))]
    game = sg.bankruptcy(rng.choice([0, sum(amounts), rng.randint(0, sum(amounts))]), amounts)
    for concept in sg.division_rules(game):
        assert sg.CONCEPTS[concept].solve(game) == own_work(game, concept, tmp_path)["values"]
    runway = sg.airport(amounts)
    assert sg.shapley(runway) == own_work(runway, "airport", tmp_path)["values"]


@pytest.mark.parametrize("concept", ["core", "nucleolus", "kernel", "convex", "talmud", "airport"])
def test_a_game_past_the_limit_is_refused(concept):
    with pytest.raises(sg.LimitError, match="takes up to"):
        sg.derive(sg.airport(range(1, 32)), concept=concept)


@pytest.mark.parametrize("concept", ["talmud", "airport"])
def test_a_game_of_another_family_is_refused(concept):
    with pytest.raises(sg.UndefinedError):
        sg.derive(drawn(0), concept=concept)


def test_the_longest_queue_of_claimants_is_followed_through():
    game = sg.bankruptcy(4000, range(300, 0, -10))
    work = sg.derive(game, concept="talmud").work
    work["left"] = {player: left + 1 for player, left in work["left"].items()}
    assert sg.check_work(game, concept="talmud", **work).verdict == "wrong"

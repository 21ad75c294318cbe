"""Each kind of exercise has the answer that it is named for, and its variants differ."""

import pytest

import shapgame as sg


def awards_where(task, holds):
    return sum(map(holds, task.answer.values(), task.game.claims))


PROMISES = {
    ("core", "vertices"): lambda t: len(t.answer.vertices) in (4, 5),
    ("core", "empty"): lambda t: t.answer.is_empty and sg.is_superadditive(t.game),
    ("core", "one_point"): lambda t: len(t.answer.vertices) == 1,
    ("core", "shapley_outside"): lambda t: t.answer.point and sg.shapley(t.game) not in t.answer,
    ("core", "cost_empty"): lambda t: t.game.cost and t.answer.is_empty,
    ("excesses", "vertex"): lambda t: (
        t.options["x"] in [list(x.values()) for x in sg.core(t.game).vertices]
    ),
    ("nucleolus", "two_stages"): lambda t: all(x.q <= 2 for x in t.answer.values()),
    ("nucleolus", "empty_core"): lambda t: sg.core(t.game).is_empty,
    ("nucleolus", "not_rational"): lambda t: t.answer != sg.prenucleolus(t.game),
    ("kernel", "boundary"): lambda t: t.answer and t.options["x"] not in sg.prekernel(t.game),
    ("bargaining_set", "inside"): lambda t: t.answer and sg.core(t.game).is_empty,
    ("bargaining_set", "outside"): lambda t: not t.answer,
    ("constrained_equal_awards", "two_paid_in_full"): lambda t: (
        awards_where(t, lambda award, claim: award == claim) >= 2
    ),
    ("constrained_equal_losses", "one_gets_nothing"): lambda t: 0 in t.answer.values(),
    ("talmud", "large_estate"): lambda t: 2 * t.game.estate > sum(t.game.claims),
    ("airport", "tie"): lambda t: len(set(t.game.costs)) == 2,
    ("convex", "fails"): lambda t: not sg.is_convex(t.game),
    ("subadditive", "holds"): lambda t: t.game.cost and sg.is_subadditive(t.game),
}


@pytest.mark.parametrize(("concept", "kind"), PROMISES)
def test_a_kind_keeps_its_promise(concept, kind):
    tasks = [sg.exercise(3, f"s{number}", kind, concept=concept) for number in range(8)]
    assert all(map(PROMISES[concept, kind], tasks))
    assert len({tuple(task.game.table.tolist()) for task in tasks}) >= 7


@pytest.mark.parametrize(
    "concept", ["kernel", "bargaining_set", "convex", "concave", "superadditive", "subadditive"]
)
def test_a_plain_question_of_yes_or_no_cannot_be_guessed(concept):
    answers = [sg.exercise(3, seed, concept=concept).answer for seed in range(24)]
    assert 6 <= sum(answers) <= 18

import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy

import shapgame as sg
from tests.published import SOLUTIONS
from tests.teaching.marking.student import (
    NAMES,
    add_terms,
    add_up,
    game_of,
    order_rows,
    random_table,
    roots,
    term_columns,
    true_weights,
)

WORK = [0, 5, 3, 10, 2, 8, 7, 15]
CASES = [(seed, n, places) for seed in range(5) for n in (2, 3, 4) for places in (None, 2)]
LARGER = [case for case in CASES if case[1] > 2]


def test_two_slips_and_the_mean_that_follows(work_game):
    rows = order_rows(WORK) | {tuple("ACB"): [5, 5, 3], tuple("CBA"): [7, 5, 2]}
    report = sg.check_work(work_game, marginals=rows, values={"A": "6.33"})
    assert report.verdict == "wrong"
    assert [(f.witness, f.expected, f.found, f.root) for f in report.findings] == [
        ((tuple("ACB"), "B"), 7, 5, True),
        ((tuple("CBA"), "A"), 8, 7, True),
        ("A", sympy.Rational(13, 2), sympy.Rational(633, 100), False),
    ]
    assert "| A → C → B | 5 | ~~5~~ **7** | 3 |" in report.to_markdown()
    assert "~~6.33~~ *13/2*" in report.to_markdown()


def test_the_wrong_weight_of_the_empty_coalition(work_game):
    weights = {"": "1/6", "B": "1/6", "C": "1/6", "B,C": "1/3"}
    report = sg.check_work(work_game, weights=weights, values={"A": "17/3"})
    assert [(f.subject, f.root) for f in report.findings] == [("weight", True), ("value", False)]
    assert report.findings[0].expected == sympy.Rational(1, 3)


@pytest.mark.parametrize("name", SOLUTIONS)
def test_published_worked_examples(name):
    game, work, wrong = SOLUTIONS[name]
    report = sg.check_work(game, **work)
    assert {(finding.subject, finding.witness) for finding in report.findings} == wrong
    finished = None not in work.get("values", [None])
    assert report.verdict == ("wrong" if wrong else "right" if finished else "undecided")


@pytest.mark.parametrize(
    ("written", "right"),
    [
        ("6.17", True), (6.17, True), ("6,17", True), ("6.2", True), (37 / 6, True),
        (np.float32(6.17), True), (Decimal("6.17"), True), ("6 1/6", True), ("74/12", True),
        ("6.16", False), ("6.170", False), (Decimal("6.170"), False), (6, False), ("6.1", False),
        (sympy.Float(6.17), True), (["37/6", "6.17"], True), (["37/6", "6.71"], False),
    ],
)  # fmt: skip
def test_a_decimal_is_judged_by_its_printed_precision(written, right):
    assert sg.check_work(sg.Game({"A": "37/6"}), values={"A": written}).ok == right


def test_float_arithmetic_is_not_a_slip():
    table = [0, 76.56, 66.58, 87.77, 63.25, 76.56, 67.86, 92.29]
    rows = order_rows(table)
    values = [sum(column) / 6 for column in zip(*rows.values(), strict=True)]
    assert sg.check_work(game_of(table), rows, values=values).ok


@pytest.mark.parametrize(("seed", "n", "places"), CASES)
def test_right_work_is_never_flagged(seed, n, places):
    table = random_table(random.Random(seed), n)
    game, weights = game_of(table), true_weights(n)
    assert sg.check_work(game, **add_up(order_rows(table), places)).ok
    assert sg.check_work(game, **add_terms(term_columns(table, weights, places), places)).ok
    rounded = {size: f"{float(w):.2g}" for size, w in weights.items()}
    work = add_terms(term_columns(table, rounded, places), places)
    assert sg.check_work(game, weights=rounded, **work).ok
    assert sg.check_work(game, weights=rounded, sums=work["values"], terms=work["terms"]).ok


@pytest.mark.parametrize(("seed", "n", "places"), CASES)
def test_independent_slips_stay_apart(seed, n, places):
    rng = random.Random(seed)
    table = random_table(rng, n)
    rows = order_rows(table)
    slips = rng.sample([(order, i) for order in rows for i in range(n)], rng.randint(1, 3))
    for order, i in slips:
        rows[order][i] += rng.randrange(1, 10**4)
    report = sg.check_work(game_of(table), **add_up(rows, places))
    assert {f.witness for f in roots(report)} == {(order, NAMES[i]) for order, i in slips}


def test_two_slips_of_one_size_at_one_coalition_stay_apart(work_game):
    rows = order_rows(WORK) | {tuple("ACB"): [5, 6, 3], tuple("CBA"): [7, 5, 2]}
    assert len(roots(sg.check_work(work_game, rows))) == 2


@pytest.mark.parametrize(("seed", "n", "places"), LARGER)
@pytest.mark.parametrize("count", [1, 2])
def test_each_misread_coalition_is_one_slip(seed, n, places, count):
    rng = random.Random(seed)
    table = random_table(rng, n)
    game, misread = game_of(table), list(table)
    masks = rng.sample(range(1, 2**n), count)
    for mask in masks:
        misread[mask] += rng.randrange(1, 10**4)
    terms = add_terms(term_columns(misread, true_weights(n), places), places)
    for work in (add_up(order_rows(misread), places), terms):
        found = roots(sg.check_work(game, **work))
        assert len(found) == count
        for mask in masks:
            named = f"v({game.label(mask)}) seems to be read as {misread[mask]},"
            assert any(named in finding.message for finding in found)


@pytest.mark.parametrize(("seed", "n", "places"), LARGER)
def test_a_misreading_and_a_slip_are_two(seed, n, places):
    rng = random.Random(seed)
    table = random_table(rng, n)
    misread = list(table)
    misread[rng.randrange(1, 2**n)] += 1000
    rows = order_rows(misread)
    rows[rng.choice(list(rows))][rng.randrange(n)] += 37
    assert len(roots(sg.check_work(game_of(table), **add_up(rows, places)))) == 2


@pytest.mark.parametrize(("seed", "n", "places"), LARGER)
@pytest.mark.parametrize("shown", [True, False])
def test_a_wrong_weight_is_one_slip(seed, n, places, shown):
    rng = random.Random(seed)
    table, weights = random_table(rng, n), true_weights(n)
    weights[rng.randrange(n)] = Fraction(1, 2)
    work = add_terms(term_columns(table, weights, places), places)
    (slip,) = roots(sg.check_work(game_of(table), weights=weights if shown else None, **work))
    assert slip.subject == "weight" if shown else "weight used is 1/2" in slip.message


@pytest.mark.parametrize(("seed", "n", "places"), CASES)
def test_a_wrong_term_and_a_wrong_addition_are_two_slips(seed, n, places):
    rng = random.Random(seed)
    table = random_table(rng, n)
    terms = term_columns(table, true_weights(n), places)
    joined = rng.choice(list(terms["A"]))
    terms["A"][joined] = 17
    work = add_terms(terms, places)
    assert [f.witness for f in roots(sg.check_work(game_of(table), **work))] == [
        ("A", frozenset(joined))
    ]
    work["values"]["A"] = Fraction(work["values"]["A"]) + 1
    assert len(roots(sg.check_work(game_of(table), **work))) == 2


def test_a_mean_follows_from_a_wrong_sum(work_game):
    report = sg.check_work(work_game, order_rows(WORK), sums={"A": 40}, values={"A": 6.67})
    assert [(f.subject, f.root) for f in report.findings] == [("sum", True), ("value", False)]


def test_a_misreading_carries_to_values_whose_working_is_not_shown(work_game):
    misread = order_rows([0, 5, 3, 12, 2, 8, 7, 15])
    shown = {order: misread[order] for order in (tuple("ABC"), tuple("BAC"))}
    report = sg.check_work(work_game, shown, values=add_up(misread)["values"])
    assert (len(roots(report)), len(report.findings)) == (1, 7)


def test_a_miscopied_value_spoils_marginal_term_and_value(work_game):
    report = sg.check_work(
        work_game,
        worths={"A,B": 13},
        contributions={"A": {"B": 10}},
        terms={"A": {"B": "1.67"}},
        values={"A": 7},
    )
    assert [f.root for f in report.findings] == [True, False, False, False]


def test_a_wrong_dividend_spoils_the_larger_one_and_the_shares(work_game):
    report = sg.check_work(
        work_game,
        dividends={"A,B,C": -3, "A,B": 5},
        shares={"A": {"A,B": 2.5, "A,B,C": -1}},
        values={"A": 7, "B": 5.5},
    )
    assert [f.witness for f in roots(report)] == [frozenset("AB")]
    assert len(report.findings) == 6


def running_totals():
    game = game_of(WORK)
    return {o: [game[o[: o.index(p) + 1]] for p in "ABC"] for o in order_rows(WORK)}


def as_they_arrive():
    return {o: [row["ABC".index(p)] for p in o] for o, row in order_rows(WORK).items()}


@pytest.mark.parametrize(
    ("work", "named"),
    [
        ({"marginals": {"B,C,A": [3, 4, 8]}}, "arrival order"),
        (add_up(as_they_arrive()), "arrival order"),
        (add_up(running_totals()), "Coalition values"),
        ({"values": add_up(running_totals())["values"]}, "Coalition values"),
        ({"values": ["29/6", 4, "17/6"]}, "empty coalition"),
        ({"values": [6.5, 5, 3.5], "terms": {"B": {"": "5/3", "A": "7/6"}}}, "terms of A"),
        ({"weights": {0: "1/4", 1: "1/4", 2: "1/4"}}, "Banzhaf"),
        ({"values": [39, 30, 21]}, "not divided"),
        ({"values": [5, 6.5, 3.5]}, "swapped"),
        ({"marginals": {"A,B,C": [5, 7, 3]}}, "read as 12"),
        ({"terms": {"A": {"": "5/3", "B": "7/6"}}, "values": {"A": "17/6"}}, "no term for {C}"),
        ({"marginals": {"A,B,C": [5, 5, 5]}, "values": {"A": 5}}, "1 of the 6 orders"),
    ],
)
def test_a_known_mistake_is_named_once(work_game, work, named):
    (slip,) = roots(sg.check_work(work_game, **work))
    assert named in slip.message


def test_the_unweighted_mean_is_named_as_banzhaf():
    majority = sg.Game({"A,B": 1, "A,C": 1, "A,B,C": 1}, default=0)
    (slip,) = roots(sg.check_work(majority, values=[0.75, 0.25, 0.25]))
    assert "Banzhaf" in slip.message
    (slip,) = roots(sg.check_work(majority, {"A,B,C": [0, 0, 1]}))
    assert "pivot is B, not C" in slip.message


def test_a_forgotten_baseline_is_one_slip():
    report = sg.check_work(game_of([1, *WORK[1:]]), **add_up(order_rows(WORK)))
    (slip,) = roots(report)
    assert "v(∅)" in slip.message


def test_symbolic_work():
    a, b, c = sympy.symbols("a b c")
    game = sg.Game({"A": a, "B": b, "A,B": c})
    assert sg.check_work(game, {"A,B": [a, c - a]}, values=[(a + c - b) / 2, None], player="A").ok
    report = sg.check_work(game, {"A,B": [a, c]}, values={"B": (b + c) / 2})
    assert [f.root for f in report.findings] == [True, False]


def test_rows_of_a_game_too_large_for_a_table():
    game = sg.Game.from_function(range(40), lambda coalition: len(coalition) ** 2)
    row = [2 * k + 1 for k in range(40)]
    report = sg.check_work(game, {tuple(range(40)): row})
    assert (report.verdict, len(report.missing)) == ("undecided", 40)
    assert len(sg.check_work(game, {tuple(range(40)): [2, *row[1:]]}).findings) == 1


def test_numbered_players_keep_sizes_and_coalitions_apart():
    game = sg.Game.from_array(WORK, order="binary")
    values = [6.5, 5, 3.5]
    sizes = {"0": "1/3", "1": "1/6", "2": "1/3"}
    assert sg.check_work(game, {"132": [5, 7, 3]}, sizes, values=values).ok
    assert sg.check_work(game, weights={2: "1/3", "2": "1/6", (2, 3): "1/3"}, values=values).ok


def test_no_work_is_undecided(work_game):
    assert sg.check_work(work_game, values=[None] * 3).verdict == "undecided"


@pytest.mark.parametrize(
    ("work", "message"),
    [
        ({"marginals": {"A,B": [1, 2, 3]}}, "each of A, B, C once"),
        ({"marginals": {"A,B,C": [1, 2]}}, "2 entries"),
        ({"marginals": {"A,B,C": [1, "x", 2]}}, "marginal of B in A → B → C"),
        ({"marginals": [[1, 2, 3]]}, "mapping"),
        ({"weights": {3: 1}}, "0 to 2 members"),
        ({"terms": {"A": {"A,B": 1}}}, "lack the player"),
        ({"values": {"D": 1}}, "not a player"),
        ({"values": {"A": float("nan")}}, "finite"),
    ],
)
def test_bad_input(work_game, work, message):
    with pytest.raises(sg.ShapgameError, match=message):
        sg.check_work(work_game, **work)

"""Roles, lists of coalitions and the indices that rest on them."""

import pytest

import shapgame as sg
from tests.teaching.marking.student import roots

VOTE = sg.weighted_voting([4, 3, 2], 6, "ABC")
CASTING_VOTE = sg.simple_game(["A,B", "A,C", "A,D", "B,C,D"])


@pytest.fixture
def mark(tmp_path):
    def mark(game, concept, text):
        (tmp_path / "work.txt").write_text(text, encoding="utf-8")
        work = sg.read_work(tmp_path / "work.txt", game, concept=concept)
        return sg.check_work(game, concept=concept, **work)

    return mark


# Homework of courses on voting. The answers were found by listing every coalition.
@pytest.mark.parametrize(
    ("weights", "quota", "roles"),
    [
        ([7, 3, 2, 1], 7, "dictator null null null"),
        ([8, 4, 1], 9, "veto ordinary ordinary"),
        ([8, 4, 1], 10, "veto veto null"),
        ([8, 4, 1], 13, "veto veto veto"),
    ],
)
def test_course_questions_on_roles(weights, quota, roles):
    game = sg.weighted_voting(weights, quota)
    working = sg.derive(game, concept="voter_roles")
    assert list(working.work["roles"].values()) == roles.split() and "Reason" in str(working)
    assert sg.check_work(game, concept="voter_roles", roles=roles.split()).ok
    assert "Reason" not in str(working.blank())


@pytest.mark.parametrize(
    ("game", "winning", "minimal"),
    [(VOTE, "AB AC ABC", "AB AC"), (CASTING_VOTE, "AB AC AD ABC ABD ACD BCD ABCD", "AB AC AD BCD")],
)
def test_course_questions_on_winning_coalitions(game, winning, minimal):
    for concept, listed in (("winning", winning), ("minimal_winning", minimal)):
        assert sg.derive(game, concept=concept).work[concept] == set(map(frozenset, listed.split()))
        assert sg.check_work(game, concept=concept, **{concept: listed.split()}).ok
        assert not sg.check_work(game, concept=concept, **{concept: listed.split()[1:]}).ok


# By hand for the casting vote. A is in three minimal pairs; B is in one, and in {B, C, D}. A is
# also the only critical member of three triples.
@pytest.mark.parametrize(
    ("concept", "sums", "values"),
    [
        ("deegan_packel", ["3/2", "5/6"], ["3/8", "5/24"]),
        ("holler", [3, 2], ["1/3", "2/9"]),
        ("johnston", ["9/2", "5/6"], ["9/14", "5/42"]),
    ],
)
def test_an_index_worked_by_hand(concept, sums, values):
    work = {"sums": sums + sums[1:] * 2, "values": values + values[1:] * 2}
    assert sg.check_work(CASTING_VOTE, concept=concept, **work).ok


def test_a_coalition_left_off_the_list_is_one_slip():
    work = {"minimal_winning": ["A,B", "A,C", "A,D"], "values": ["1/2", "1/6", "1/6", "1/6"]}
    (slip,) = roots(sg.check_work(CASTING_VOTE, concept="deegan_packel", **work))
    assert slip.code == "only_the_smallest"


@pytest.mark.parametrize(
    "text",
    [
        "Winning coalitions: {A,B}, {A,C}, {A,B,C}",
        "The winning coalitions are AB, AC and ABC.",
        "Winning coalitions\nAB\nAC\nABC",
        "Winning coalition;Weight\nAB;7\nAC;6\nABC;9",
        "Winning coalitions;AB;AC;ABC",
    ],
)
def test_a_list_however_written(mark, text):
    assert mark(VOTE, "winning", text).ok
    assert mark(VOTE, "winning", text.replace("AC", "BC").replace("A,C", "B,C")).verdict == "wrong"


def test_roles_in_sentences(mark):
    game = sg.weighted_voting([8, 4, 1], 10, "ABC")
    text = "A has veto power.\nB is a veto player.\nC is a dummy.\n"
    assert mark(game, "voter_roles", text).ok
    assert mark(game, "voter_roles", text + "A is a dictator").verdict == "wrong"
    for line in ("B and C are dummies", "There is a dictator", "Dictator: A"):
        with pytest.raises(sg.InputError, match="line 4"):
            mark(game, "voter_roles", text + line)

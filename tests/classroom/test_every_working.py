"""Every listed working can be set to a class, marked, and made into a quiz."""

import json
import re
from xml.etree import ElementTree

import pytest

import shapgame as sg
from shapgame.classroom.problems import Box, Problem, Question
from shapgame.teaching.forms import Form
from shapgame.teaching.workings.catalogue import WORKINGS
from tests.classroom.students import Workbook, set_class

CONCEPTS = [concept for concept, working in WORKINGS.items() if working.problems]


def kinds(concept):
    """Return each kind of problem with a number of players that suits it, 3 if possible."""
    problems = WORKINGS[concept].problems
    return {kind: 3 if 3 in p.players else p.players[0] for kind, p in problems.items()}


@pytest.mark.parametrize("concept", CONCEPTS)
def test_a_stored_problem_is_the_exercise(concept):
    for kind, n in kinds(concept).items():
        task = sg.exercise(n, "seed", kind, concept=concept)
        drawn = Problem.draw(Question(concept, kind), n, "seed")
        problem = Problem(**json.loads(json.dumps(vars(drawn))))
        working = problem.working()
        assert problem.statement(working) == list(task.problem.blocks())
        assert Form(working).solution() == task.blank().solution()
        cells = (cell for table in drawn.layout for row in table.rows for cell in row)
        boxes = {cell for cell in cells if isinstance(cell, Box)}
        assert {box.field for box in boxes} == set(task.blank().fields)
        assert sum(box.is_answer for box in boxes) == len(working.answer_cells())


@pytest.mark.parametrize("concept", CONCEPTS)
def test_the_solutions_score_one_and_the_sheets_nothing(concept, tmp_path):
    n = next(iter(kinds(concept).values()))
    asked = [f"{concept}:{kind}" for kind, players in kinds(concept).items() if players == n]
    week, answers = set_class(tmp_path, ["a"], asked, n_players=n)
    (grade,) = sg.mark(week, week / "solutions").grades.values()
    assert (grade.scores, grade.notes) == ((1,) * len(asked), ())
    blank = Workbook(week / "sheets" / "a.xlsx")
    boxes = [cell for row in blank.sheet.iter_rows() for cell in row if cell.fill.fill_type]
    assert {(cell.value, cell.number_format) for cell in boxes} == {(None, "@")}
    blank.save(answers / "a.xlsx")
    assert sg.mark(week, answers).grades["a"].scores == (0,) * len(asked)


@pytest.mark.parametrize("concept", CONCEPTS)
def test_blank_tables_do_not_tell_one_answer_from_another(concept):
    """Their size and headings are the same for every game that is stated in the same way."""
    shapes = {}
    for kind, n in kinds(concept).items():
        for seed in range(3):
            task = sg.exercise(n, seed, kind, concept=concept)
            tables = [part for part in task.blank().blocks() if hasattr(part, "rows")]
            shape = tuple((repr(table.header), len(table.rows)) for table in tables)
            stated = n, type(task.game), task.game.cost, repr(task.options)
            if concept == "airport":  # a segment for each of the costs that the problem states
                stated += (len(set(task.game.costs)),)
            shapes.setdefault(stated, set()).add(shape)
    assert [stated for stated, found in shapes.items() if len(found) > 1] == []


@pytest.mark.parametrize("concept", CONCEPTS)
def test_a_bank_asks_something_of_each_variant(concept):
    for kind, n in kinds(concept).items():
        bank = ElementTree.fromstring(sg.question_bank(1, n, kind=kind, concept=concept))
        text = bank.find("question[@type='cloze']/questiontext/text").text
        boxes = re.findall(r"\{1:(\w+):(.*?)\}", text)
        assert boxes
        for box, content in boxes:
            is_number = re.fullmatch(r"=-?\d+(\.\d+)?:0(\.\d+)?", content)
            assert is_number if box == "NUMERICAL" else content.count("=") == 1

"""An exercise as a quiz can mark it: each part of its answer is a number, or one of a few words."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import sympy

from shapgame.errors import InputError
from shapgame.exact.numbers import Exact
from shapgame.teaching.exercises import Exercise
from shapgame.teaching.model.kinds import COALITION, PLAYER, POINT, Kind, Numbers, SetOf, Words
from shapgame.teaching.workings.catalogue import working_for

# Just over half of the last place, so that both 0.12 and 0.13 count for 1/8.
TOLERANCE = sympy.Rational(51, 10_000)
INSTRUCTION = "Give each number as a decimal, to two places or more if it is not whole."


class Part(NamedTuple):
    """Something asked, and its `answer`: a number within a `tolerance`, or one of the `choices`."""

    prompt: str
    answer: Any
    tolerance: Exact = TOLERANCE
    choices: tuple[str, ...] = ()


class Variant(NamedTuple):
    """An exercise's problem and worked solution in HTML, and what is asked about it."""

    problem: str
    solution: str
    parts: list[Part]


def _parts(label: str, kind: Kind, value: Any, task: Exercise) -> Iterator[Part]:
    game, exactly = task.game, sympy.S.Zero
    if isinstance(kind, Numbers):
        yield Part(f"What is {label}?", value)
    elif isinstance(kind, Words) or kind is PLAYER:
        yield Part(f"What is {label}?", str(value), choices=tuple(map(str, kind.every(game))))
    elif kind is POINT:
        for player, x in zip(game.players, value, strict=True):
            yield Part(f"What does {player} get in {label}?", x)
    elif isinstance(kind, SetOf) or kind is COALITION:
        # A quiz cannot compare lists, so it asks for numbers that it takes the list to find.
        yield Part(f"How many members has {label}?", sympy.Integer(len(value)), exactly)
        item = kind.item if isinstance(kind, SetOf) else None
        for k, player in enumerate(game.players):
            if item is COALITION:
                holding = sympy.Integer(sum(player in S for S in value))
                yield Part(f"In {label}, how many hold {player}?", holding, exactly)
            elif item is POINT:
                most = max((point[k] for point in value), default=sympy.S.Zero)
                prompt = f"In {label}, what is the largest amount for {player} (0 if it is empty)?"
                yield Part(prompt, most)


def variant(task: Exercise) -> Variant:
    """Return an exercise as a question of a quiz."""
    working = working_for(task.game, task.concept, task.options)
    parts = [
        part
        for cell in working.answer_cells()
        for part in _parts(
            working.label(cell), working.steps[cell.step].holds, working.value(cell), task
        )
    ]
    if not parts:
        raise InputError(f"A quiz cannot mark the answer of {task.concept}. Set it with assign.")
    return Variant(task.problem.to_html(), task.solution.to_html(), parts)

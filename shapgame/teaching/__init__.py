"""Derivations, marking and exercises."""

from shapgame.teaching.derivation import Derivation, derive
from shapgame.teaching.exercises import Exercise, ExerciseSheet, exercise, exercise_sheet
from shapgame.teaching.marking.check_work import check_work

__all__ = [
    "Derivation",
    "Exercise",
    "ExerciseSheet",
    "check_work",
    "derive",
    "exercise",
    "exercise_sheet",
]

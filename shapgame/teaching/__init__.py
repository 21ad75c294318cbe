"""Derivations and exercises."""

from shapgame.teaching.derivation import Derivation, derive
from shapgame.teaching.exercises import Exercise, ExerciseSheet, exercise, exercise_sheet

__all__ = ["Derivation", "Exercise", "ExerciseSheet", "derive", "exercise", "exercise_sheet"]

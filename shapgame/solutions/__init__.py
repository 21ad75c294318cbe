"""Solution concepts: free functions of a game."""

from shapgame.solutions.allocation import Allocation
from shapgame.solutions.coalition_values import CoalitionValues
from shapgame.solutions.families import (
    voting as structured,  # registers the algorithms of the families
)
from shapgame.solutions.power.indices import deegan_packel, holler, johnston, minimal_winning
from shapgame.solutions.stability.core import Core, core, is_balanced, least_core
from shapgame.solutions.stability.nucleolus import nucleolus, prenucleolus
from shapgame.solutions.values.banzhaf import banzhaf, equal_division, equal_surplus, semivalue
from shapgame.solutions.values.dividends import dividends
from shapgame.solutions.values.interactions import interactions
from shapgame.solutions.values.owen import myerson, owen, weighted_shapley
from shapgame.solutions.values.shapley import shapley
from shapgame.solutions.values.tau import tau

__all__ = [
    "Allocation",
    "CoalitionValues",
    "Core",
    "banzhaf",
    "core",
    "deegan_packel",
    "dividends",
    "equal_division",
    "equal_surplus",
    "holler",
    "interactions",
    "is_balanced",
    "johnston",
    "least_core",
    "minimal_winning",
    "myerson",
    "nucleolus",
    "owen",
    "prenucleolus",
    "semivalue",
    "shapley",
    "tau",
    "weighted_shapley",
]

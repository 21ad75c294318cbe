"""Solution concepts: free functions of a game."""

from shapgame.solutions import structured as structured  # registers the algorithms of the families
from shapgame.solutions.allocation import Allocation
from shapgame.solutions.asymmetric import myerson, owen, weighted_shapley
from shapgame.solutions.coalition_values import CoalitionValues
from shapgame.solutions.cores import Core, core, is_balanced, least_core
from shapgame.solutions.harsanyi import dividends
from shapgame.solutions.interaction_indices import interactions
from shapgame.solutions.linear_values import banzhaf, equal_division, equal_surplus, semivalue
from shapgame.solutions.nucleolus_value import nucleolus, prenucleolus
from shapgame.solutions.power import deegan_packel, holler, johnston, minimal_winning
from shapgame.solutions.shapley_value import shapley
from shapgame.solutions.tau_value import tau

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

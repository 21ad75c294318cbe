"""Cooperative game theory that you can check.

Examples
--------
>>> import shapgame as sg
>>> game = sg.Game({"A": 5, "B": 3, "C": 2, "A,B": 10, "A,C": 8, "B,C": 7, "A,B,C": 15})
>>> sg.shapley(game)
{'A': 13/2 (6.5), 'B': 5, 'C': 7/2 (3.5)}
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from shapgame.checks.allocation import check_axioms
from shapgame.checks.bargaining import check_bargaining_set
from shapgame.checks.kernel import check_kernel
from shapgame.checks.parameters.questions import by_cases, where
from shapgame.checks.parameters.result import Cases
from shapgame.checks.properties import (
    check_concave,
    check_constant_sum,
    check_convex,
    check_essential,
    check_monotone,
    check_simple,
    check_subadditive,
    check_superadditive,
)
from shapgame.checks.report import Finding, Report
from shapgame.checks.rules.axioms import AXIOMS, Axiom, Claim
from shapgame.checks.rules.proof import prove
from shapgame.checks.rules.search import check_rule
from shapgame.checks.rules.uniqueness import AxiomSolution, independence_rules, solve_axioms
from shapgame.checks.stability import check_balanced, check_core, check_nucleolus
from shapgame.checks.stable_set import check_stable_set
from shapgame.checks.totally_balanced import check_totally_balanced
from shapgame.checks.voting import check_weighted
from shapgame.errors import (
    FileError,
    InputError,
    InputTypeError,
    LimitError,
    MissingExtraError,
    MissingFileError,
    ModelError,
    ShapgameError,
    UndefinedError,
    UnknownPlayerError,
    UnsupportedModelError,
)
from shapgame.exact.linear_program import LinearSolution, solve_lp
from shapgame.files.games.read import parse_game, read_game
from shapgame.files.games.write import write_game
from shapgame.files.work.read import read_work
from shapgame.games.families.additive import additive
from shapgame.games.families.airport import airport
from shapgame.games.families.assignment import assignment
from shapgame.games.families.bankruptcy import bankruptcy
from shapgame.games.families.flow import flow
from shapgame.games.families.glove import glove
from shapgame.games.families.production import production
from shapgame.games.families.random import random_game
from shapgame.games.families.simple import simple_game
from shapgame.games.families.spanning_tree import spanning_tree
from shapgame.games.families.voting import unanimity, weighted_voting
from shapgame.games.game import Game
from shapgame.games.operations import (
    dual,
    graph_restricted,
    merge_players,
    savings,
    subgame,
    zero_normalize,
)
from shapgame.games.properties.predicates import (
    is_concave,
    is_constant_sum,
    is_convex,
    is_essential,
    is_monotone,
    is_simple,
    is_subadditive,
    is_superadditive,
)
from shapgame.games.properties.roles import (
    dummy_players,
    null_players,
    symmetry_classes,
    veto_players,
)
from shapgame.games.voting.weightedness import is_weighted
from shapgame.sampling.estimate import Estimate, estimate_shapley
from shapgame.solutions import shortcuts
from shapgame.solutions.allocation import Allocation
from shapgame.solutions.catalogue import CONCEPTS, Concept, Parameter
from shapgame.solutions.coalition_values import CoalitionValues
from shapgame.solutions.families.division_rules import (
    constrained_equal_awards,
    constrained_equal_losses,
    division_rules,
    proportional_division,
    talmud,
)
from shapgame.solutions.families.spanning_tree import bird
from shapgame.solutions.power.indices import deegan_packel, holler, johnston
from shapgame.solutions.power.voter_roles import voter_roles
from shapgame.solutions.power.winning import minimal_winning, swings, winning
from shapgame.solutions.stability.balanced import balanced_collections, is_totally_balanced
from shapgame.solutions.stability.core import Core, core, is_balanced, least_core
from shapgame.solutions.stability.core_cover import core_cover
from shapgame.solutions.stability.domination import dominates
from shapgame.solutions.stability.excess import excesses, max_surplus
from shapgame.solutions.stability.imputations import imputations
from shapgame.solutions.stability.kernel import Kernel, kernel, prekernel
from shapgame.solutions.stability.nucleolus import nucleolus, prenucleolus
from shapgame.solutions.stability.nucleolus_variants import (
    modiclus,
    per_capita_nucleolus,
    proportional_nucleolus,
)
from shapgame.solutions.stability.polytope import Polytope
from shapgame.solutions.stability.reduced import reduced_game
from shapgame.solutions.stability.weber import weber_set
from shapgame.solutions.values.aumann_dreze import aumann_dreze
from shapgame.solutions.values.banzhaf import banzhaf
from shapgame.solutions.values.dividends import dividends
from shapgame.solutions.values.egalitarian import equal_division, equal_surplus
from shapgame.solutions.values.gately import gately
from shapgame.solutions.values.interactions import interactions
from shapgame.solutions.values.myerson import myerson
from shapgame.solutions.values.owen import owen
from shapgame.solutions.values.semivalue import semivalue
from shapgame.solutions.values.shapley import shapley
from shapgame.solutions.values.solidarity import solidarity
from shapgame.solutions.values.tau import minimal_rights, tau, utopia_payoffs
from shapgame.solutions.values.weighted_shapley import weighted_shapley
from shapgame.teaching.derivation import Derivation, derive
from shapgame.teaching.exercises import Exercise, ExerciseSheet, exercise, exercise_sheet
from shapgame.teaching.marking.check_work import check_work

if TYPE_CHECKING:
    from shapgame import plot
    from shapgame.classroom.assignment import ClassAssignment
    from shapgame.classroom.banks import question_bank
    from shapgame.classroom.gradebook import Gradebook
    from shapgame.classroom.marking import mark
    from shapgame.classroom.setting import assign
    from shapgame.files.explanations.json_format import read_explanation, write_explanation
    from shapgame.models import (
        Background,
        EmpiricalConditional,
        Explainer,
        Explanation,
        GaussianConditional,
        Library,
        Masker,
        ModelOutput,
        Superpixels,
        TreeEnsemble,
        TreeInteractions,
        TreeNodes,
        Words,
        check_consistency,
        check_explanation,
        check_local_accuracy,
        check_missingness,
        data_game,
        explain,
        explainer,
        knn_game,
        knn_shapley,
        lime,
        loss_game,
        model_game,
        refit_game,
        register_library,
        tree_interactions,
    )

__version__ = "0.1.0"

__all__ = [
    "AXIOMS",
    "CONCEPTS",
    "Allocation",
    "Axiom",
    "AxiomSolution",
    "Background",
    "Cases",
    "Claim",
    "ClassAssignment",
    "CoalitionValues",
    "Concept",
    "Core",
    "Derivation",
    "EmpiricalConditional",
    "Estimate",
    "Exercise",
    "ExerciseSheet",
    "Explainer",
    "Explanation",
    "FileError",
    "Finding",
    "Game",
    "GaussianConditional",
    "Gradebook",
    "InputError",
    "InputTypeError",
    "Kernel",
    "Library",
    "LimitError",
    "LinearSolution",
    "Masker",
    "MissingExtraError",
    "MissingFileError",
    "ModelError",
    "ModelOutput",
    "Parameter",
    "Polytope",
    "Report",
    "ShapgameError",
    "Superpixels",
    "TreeEnsemble",
    "TreeInteractions",
    "TreeNodes",
    "UndefinedError",
    "UnknownPlayerError",
    "UnsupportedModelError",
    "Words",
    "additive",
    "airport",
    "assign",
    "assignment",
    "aumann_dreze",
    "balanced_collections",
    "bankruptcy",
    "banzhaf",
    "bird",
    "by_cases",
    "check_axioms",
    "check_balanced",
    "check_bargaining_set",
    "check_concave",
    "check_consistency",
    "check_constant_sum",
    "check_convex",
    "check_core",
    "check_essential",
    "check_explanation",
    "check_kernel",
    "check_local_accuracy",
    "check_missingness",
    "check_monotone",
    "check_nucleolus",
    "check_rule",
    "check_simple",
    "check_stable_set",
    "check_subadditive",
    "check_superadditive",
    "check_totally_balanced",
    "check_weighted",
    "check_work",
    "constrained_equal_awards",
    "constrained_equal_losses",
    "core",
    "core_cover",
    "data_game",
    "deegan_packel",
    "derive",
    "dividends",
    "division_rules",
    "dominates",
    "dual",
    "dummy_players",
    "equal_division",
    "equal_surplus",
    "estimate_shapley",
    "excesses",
    "exercise",
    "exercise_sheet",
    "explain",
    "explainer",
    "flow",
    "gately",
    "glove",
    "graph_restricted",
    "holler",
    "imputations",
    "independence_rules",
    "interactions",
    "is_balanced",
    "is_concave",
    "is_constant_sum",
    "is_convex",
    "is_essential",
    "is_monotone",
    "is_simple",
    "is_subadditive",
    "is_superadditive",
    "is_totally_balanced",
    "is_weighted",
    "johnston",
    "kernel",
    "knn_game",
    "knn_shapley",
    "least_core",
    "lime",
    "loss_game",
    "mark",
    "max_surplus",
    "merge_players",
    "minimal_rights",
    "minimal_winning",
    "model_game",
    "modiclus",
    "myerson",
    "nucleolus",
    "null_players",
    "owen",
    "parse_game",
    "per_capita_nucleolus",
    "plot",
    "prekernel",
    "prenucleolus",
    "production",
    "proportional_division",
    "proportional_nucleolus",
    "prove",
    "question_bank",
    "random_game",
    "read_explanation",
    "read_game",
    "read_work",
    "reduced_game",
    "refit_game",
    "register_library",
    "savings",
    "semivalue",
    "shapley",
    "shortcuts",
    "simple_game",
    "solidarity",
    "solve_axioms",
    "solve_lp",
    "spanning_tree",
    "subgame",
    "swings",
    "symmetry_classes",
    "talmud",
    "tau",
    "tree_interactions",
    "unanimity",
    "utopia_payoffs",
    "veto_players",
    "voter_roles",
    "weber_set",
    "weighted_shapley",
    "weighted_voting",
    "where",
    "winning",
    "write_explanation",
    "write_game",
    "zero_normalize",
]

# These load on first use, since the command and the browser rarely need them. So do the models.
_LATER = {
    "ClassAssignment": "classroom.assignment",
    "Gradebook": "classroom.gradebook",
    "assign": "classroom.setting",
    "mark": "classroom.marking",
    "question_bank": "classroom.banks",
    "read_explanation": "files.explanations.json_format",
    "write_explanation": "files.explanations.json_format",
}


def __getattr__(name: str) -> Any:
    if name in ("models", "plot", "testing"):
        return import_module(f"shapgame.{name}")
    if name in __all__:
        return getattr(import_module(f"shapgame.{_LATER.get(name, 'models')}"), name)
    raise AttributeError(f"module 'shapgame' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)

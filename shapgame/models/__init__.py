"""Any model as a game, and explanations of its predictions."""

from shapgame.errors import UnsupportedModelError
from shapgame.models.checks.explanation import check_explanation
from shapgame.models.checks.properties import (
    check_consistency,
    check_local_accuracy,
    check_missingness,
)
from shapgame.models.explain_model import Explainer, explain, explainer
from shapgame.models.explanation import Explanation
from shapgame.models.games.data import data_game
from shapgame.models.games.loss import loss_game
from shapgame.models.games.neighbours import knn_game, knn_shapley
from shapgame.models.games.prediction import model_game
from shapgame.models.games.refit import refit_game
from shapgame.models.interactions import TreeInteractions, tree_interactions
from shapgame.models.libraries.base import Library
from shapgame.models.libraries.outputs import ModelOutput
from shapgame.models.libraries.registry import register_library
from shapgame.models.libraries.tree_format import TreeEnsemble, TreeNodes
from shapgame.models.lime_surrogate import lime
from shapgame.models.maskers.base import Background, Masker
from shapgame.models.maskers.conditional import EmpiricalConditional, GaussianConditional
from shapgame.models.maskers.images import Superpixels
from shapgame.models.maskers.text import Words

__all__ = [
    "Background",
    "EmpiricalConditional",
    "Explainer",
    "Explanation",
    "GaussianConditional",
    "Library",
    "Masker",
    "ModelOutput",
    "Superpixels",
    "TreeEnsemble",
    "TreeInteractions",
    "TreeNodes",
    "UnsupportedModelError",
    "Words",
    "check_consistency",
    "check_explanation",
    "check_local_accuracy",
    "check_missingness",
    "data_game",
    "explain",
    "explainer",
    "knn_game",
    "knn_shapley",
    "lime",
    "loss_game",
    "model_game",
    "refit_game",
    "register_library",
    "tree_interactions",
]

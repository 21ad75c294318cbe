"""Any model as a game, and explanations of its predictions."""

from shapgame.models.conditional import EmpiricalConditional, GaussianConditional
from shapgame.models.explaining import explain
from shapgame.models.explanation import Explanation
from shapgame.models.games import model_game
from shapgame.models.guarantees import check_consistency, check_local_accuracy, check_missingness
from shapgame.models.images import Superpixels
from shapgame.models.maskers import Background, Masker
from shapgame.models.problem import UnsupportedModelError
from shapgame.models.referee import check_explanation
from shapgame.models.surrogate import lime
from shapgame.models.text import Words
from shapgame.models.trees.solve import tree_interactions

__all__ = [
    "Background",
    "EmpiricalConditional",
    "Explanation",
    "GaussianConditional",
    "Masker",
    "Superpixels",
    "UnsupportedModelError",
    "Words",
    "check_consistency",
    "check_explanation",
    "check_local_accuracy",
    "check_missingness",
    "explain",
    "lime",
    "model_game",
    "tree_interactions",
]

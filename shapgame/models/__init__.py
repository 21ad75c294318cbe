"""Any model as a game, and explanations of its predictions."""

from shapgame.models.explanation import Explanation
from shapgame.models.maskers import Background, Masker
from shapgame.models.problem import UnsupportedModelError

__all__ = ["Background", "Explanation", "Masker", "UnsupportedModelError"]

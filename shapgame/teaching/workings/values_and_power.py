"""The workings of the values and of voting power, for the `catalogue`."""

from shapgame.teaching.model.working import Working
from shapgame.teaching.workings.shapley.working import Shapley, ShapleyShubik
from shapgame.teaching.workings.values.by_orders import Myerson, Owen
from shapgame.teaching.workings.values.equal_surplus import EqualSurplus
from shapgame.teaching.workings.values.tau import Tau
from shapgame.teaching.workings.values.weighted_shapley import WeightedShapley
from shapgame.teaching.workings.voting.banzhaf import Banzhaf, NormalizedBanzhaf, Swings
from shapgame.teaching.workings.voting.coalitions import MinimalWinning, Winning
from shapgame.teaching.workings.voting.indices import DeeganPackel, Holler, Johnston
from shapgame.teaching.workings.voting.roles import Roles

VALUES_AND_POWER: list[type[Working]] = [
    Shapley,
    WeightedShapley,
    Owen,
    Myerson,
    Tau,
    EqualSurplus,
    Winning,
    MinimalWinning,
    Roles,
    ShapleyShubik,
    Swings,
    Banzhaf,
    NormalizedBanzhaf,
    DeeganPackel,
    Holler,
    Johnston,
]

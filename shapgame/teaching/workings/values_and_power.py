"""The workings of the values and of voting power, for the `catalogue`."""

from shapgame.teaching.model.working import Working
from shapgame.teaching.workings.shapley.working import Shapley, ShapleyShubik
from shapgame.teaching.workings.values.tau import Tau
from shapgame.teaching.workings.voting.banzhaf import Banzhaf, NormalizedBanzhaf, Swings

VALUES_AND_POWER: list[type[Working]] = [
    Shapley,
    ShapleyShubik,
    Swings,
    Banzhaf,
    NormalizedBanzhaf,
    Tau,
]

"""Cooperative game theory that you can check.

Examples
--------
>>> import shapgame as sg
>>> game = sg.Game({"A": 5, "B": 3, "C": 2, "A,B": 10, "A,C": 8, "B,C": 7, "A,B,C": 15})
>>> sg.shapley(game)
{'A': 13/2 (6.5), 'B': 5, 'C': 7/2 (3.5)}
"""

from shapgame import plot as plot
from shapgame.checks import *
from shapgame.errors import *
from shapgame.files import *
from shapgame.games import *
from shapgame.models import *
from shapgame.solutions import *
from shapgame.solutions.sampling import *
from shapgame.teaching import *

__version__ = "0.1.0"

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

from shapgame.errors import *
from shapgame.exact.collector import collector_paused

with collector_paused():
    from shapgame.games import *
    from shapgame.solutions import *

__version__ = "0.1.0"

if TYPE_CHECKING:
    from shapgame import plot as plot
    from shapgame.checks import *
    from shapgame.files import *
    from shapgame.models import *
    from shapgame.sampling import *
    from shapgame.teaching import *
else:
    # The upper layers load on first use, lowest first, so a script pays only for what it calls.
    _LAYERS = "errors", "games", "solutions", "checks", "teaching"
    _LAYERS += "sampling", "models", "files"

    @collector_paused()
    def __getattr__(name: str) -> Any:
        modules = (import_module(f"shapgame.{layer}") for layer in _LAYERS)
        if name in (*_LAYERS, "plot", "testing"):
            return import_module(f"shapgame.{name}")
        if name == "__all__":
            return ["plot", *(public for module in modules for public in module.__all__)]
        for module in () if name.startswith("_") else modules:
            if name in module.__all__:
                return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module 'shapgame' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __getattr__("__all__")

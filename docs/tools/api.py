"""The API pages: every public name, on the page of the layer that defines it."""

from importlib import import_module

import shapgame

PAGES = {
    "games": ("Games", "shapgame.games"),
    "solutions": ("Solutions", "shapgame.solutions"),
    "shortcuts": ("Shortcuts for families", "shapgame.solutions.shortcuts"),
    "sampling": ("Estimates", "shapgame.sampling"),
    "checks": ("Checks", "shapgame.checks"),
    "teaching": ("Derivations, marking and exercises", "shapgame.teaching"),
    "classroom": ("Running a class", "shapgame.classroom"),
    "models": ("Models", "shapgame.models"),
    "plot": ("Plots", "shapgame.plot"),
    "files": ("Files", "shapgame.files"),
    "testing": ("Testing", "shapgame.testing"),
    "exact": ("Linear programs", "shapgame.exact"),
    "display": ("Display", "shapgame.display"),
    "errors": ("Errors", "shapgame.errors"),
}
# These do not know their own module.
CONSTANTS = {"AXIOMS": "shapgame.checks.rules.axioms", "CONCEPTS": "shapgame.solutions.catalogue"}


def _home(name: str) -> str:
    return CONSTANTS.get(name) or getattr(getattr(shapgame, name), "__module__", "")


def page(title: str, layer: str) -> str:
    """Return a page of mkdocstrings directives, one for each public name of a layer."""
    module = import_module(layer)
    paths = {name: _home(name) for name in shapgame.__all__ if _home(name).startswith(layer)}
    source = "shapgame" if paths else layer
    paths = paths or dict.fromkeys(module.__all__, layer)
    summary = str(module.__doc__).split("\n\n")[0]
    directives = [f"::: {paths[name]}.{name}" for name in sorted(paths, key=str.lower)]
    return "\n\n".join([f"# {title}", f"{summary} Import these from `{source}`.", *directives])

"""The API pages, listed from each subpackage's `__all__`."""

from importlib import import_module

PAGES = {
    "games": ("Games", "shapgame.games"),
    "solutions": ("Solutions", "shapgame.solutions"),
    "sampling": ("Estimates", "shapgame.sampling"),
    "checks": ("Checks", "shapgame.checks"),
    "teaching": ("Derivations and exercises", "shapgame.teaching"),
    "models": ("Models", "shapgame.models"),
    "plot": ("Plots", "shapgame.plot"),
    "files": ("Files", "shapgame.files"),
    "testing": ("Testing", "shapgame.testing"),
    "display": ("Display", "shapgame.display"),
    "errors": ("Errors", "shapgame.errors"),
}


def page(title: str, module_name: str) -> str:
    """Return a page of mkdocstrings directives, one for each public name of a module."""
    module, package = import_module(module_name), import_module("shapgame")
    names = sorted(module.__all__, key=str.lower)
    home = "shapgame" if all(hasattr(package, name) for name in names) else module_name
    summary = str(module.__doc__).split("\n\n")[0]
    directives = [f"::: {module_name}.{name}" for name in names]
    return "\n\n".join([f"# {title}", f"{summary} Import these from `{home}`.", *directives])

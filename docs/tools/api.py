"""The API pages, listed from each subpackage's `__all__`."""

from importlib import import_module

PAGES = {
    "games": ("Games", "shapgame.games"),
    "solutions": ("Solutions", "shapgame.solutions"),
    "sampling": ("Estimates", "shapgame.solutions.sampling"),
    "checks": (
        "Checks",
        "shapgame.checks",
        "shapgame.checks.properties",
        "shapgame.checks.stability",
    ),
    "teaching": ("Derivations and exercises", "shapgame.teaching"),
    "models": ("Models", "shapgame.models"),
    "trees": ("Trees", "shapgame.models.trees"),
    "plot": ("Plots", "shapgame.plot"),
    "files": ("Files", "shapgame.files"),
    "testing": ("Testing", "shapgame.testing"),
    "display": ("Display", "shapgame.display"),
    "errors": ("Errors", "shapgame.errors"),
}


def page(title: str, *module_names: str) -> str:
    """Return a page of mkdocstrings directives, one for each public name of the modules."""
    modules, package = list(map(import_module, module_names)), import_module("shapgame")
    paths = {name: f"{module.__name__}.{name}" for module in modules for name in module.__all__}
    home = "shapgame" if all(hasattr(package, name) for name in paths) else module_names[0]
    summary = str(modules[0].__doc__).split("\n\n")[0]
    directives = [f"::: {paths[name]}" for name in sorted(paths, key=str.lower)]
    return "\n\n".join([f"# {title}", f"{summary} Import these from `{home}`.", *directives])

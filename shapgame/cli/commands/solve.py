"""`shapgame solve`: any concepts of the catalogue, with their working and a figure."""

import io
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import get_args

import click
from click import Choice, option

import shapgame as sg
from shapgame.cli import options
from shapgame.cli.on_a_game import GAME_HELP, Request, on_a_game
from shapgame.cli.output import Results
from shapgame.display import Document
from shapgame.files import disk
from shapgame.teaching.derivation import Method

_CHECKED_PLAYERS = 22  # past this, checking the axioms would take far longer than solving


def _with_concept_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add an option for each parameter in the catalogue."""
    for name, parameter in reversed(list(options.OPTIONS.items())):
        purpose = f"For {', '.join(options.users(name))}."
        command = option(f"--{name}", metavar=parameter.example, help=purpose)(command)
    return command


def _save_plot(game: sg.Game, results: Results, path: Path) -> None:
    import matplotlib

    matplotlib.use("agg")
    allocations = [result for result in results.values() if isinstance(result, sg.Allocation)]
    if "core" in results and game.n == 3:
        ax = sg.plot.triangle(game)
    elif "core" in results and game.n == 4:
        ax = sg.plot.tetrahedron(game)
    elif allocations:
        ax = sg.plot.allocation(allocations if len(allocations) > 1 else allocations[0])
    elif "division_rules" in results:
        ax = sg.plot.allocation(sg.division_rules(game))
    else:
        raise sg.InputError("--plot draws payoffs, or the core of three or four players.")
    figure, image = ax.get_figure(root=True), io.BytesIO()
    with disk.naming(path):
        if figure is None or path.suffix.lower() not in (".png", ".svg", ".pdf"):
            raise sg.InputError("The suffix picks the format: use .png, .svg or .pdf.")
        figure.savefig(image, format=path.suffix.lower()[1:], dpi=150)
        disk.write_bytes(path, image.getvalue())


@click.command(epilog=GAME_HELP)
@option(
    "--concept",
    multiple=True,
    metavar="NAME",
    help=f"One or more of: {', '.join(options.CONCEPTS)}. By default shapley.",
)
@option(
    "--steps",
    type=Choice(get_args(Method)),
    is_flag=False,
    flag_value="permutations",
    help="Show the working of the Shapley value; alone, by permutations.",
)
@option("--plot", type=Path, metavar="FILE", help="Save a figure as .png, .svg or .pdf.")
@_with_concept_options
@on_a_game
def solve(
    request: Request,
    concept: Sequence[str],
    steps: Method | None,
    plot: Path | None,
    **typed: str | None,
) -> None:
    """Solve a game exactly. The Shapley value comes with its axioms checked."""
    names = [name for text in concept or ["shapley"] for name in text.split(",")]
    game, given = request.game, {k: text for k, text in typed.items() if text is not None}
    results = options.solve_all(names, game, given, request.options.decimal)
    if steps:
        if "shapley" not in results:
            raise sg.InputError("--steps shows the working of the Shapley value only.")
        results = {"steps": Document(sg.derive(game, steps).blocks()), **results}
    if "shapley" in results and game.n <= _CHECKED_PLAYERS and request.style != "csv":
        results["axioms"] = sg.check_axioms(game, results["shapley"])
    if plot:
        _save_plot(game, results, plot)
    request.finish(results)

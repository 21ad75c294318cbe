"""The subcommands and their options."""

import io
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click
from click import Choice, option

import shapgame as sg
from shapgame.cli import options
from shapgame.cli.inputs import load_game, parse_amounts
from shapgame.cli.output import Format, Results, render, typeset
from shapgame.display import Document
from shapgame.exact.numerals import Mark
from shapgame.files import disk
from shapgame.files.work.read import read_work
from shapgame.teaching.derivation import Method
from shapgame.teaching.exercises import Kind

_CHECKED_PLAYERS = 22  # past this, checking the axioms would take far longer than solving
_GAME = (
    "GAME is a CSV, TSV, JSON, xlsx, Markdown or text file; - for standard input; or the game "
    'itself, such as "[51: 50, 49, 1]" or "v(A)=1, v(B)=2, v(AB)=5".'
)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(sg.__version__, message="shapgame %(version)s")
def app() -> None:
    """Exact cooperative game theory: solve a game, check an answer, set an exercise."""


def _on_a_game(command: Callable[..., None]) -> Callable[..., None]:
    """Add the argument and options that say how to read a game and how to print results."""

    @click.argument("source", metavar="GAME")
    @option("--format", "style", type=Choice(get_args(Format)), default="text")
    @option("--standalone", is_flag=True, help="Make the LaTeX a whole document.")
    @option("--cost/--profit", default=None, help="Whether the values are costs.")
    @option("--decimal", type=Choice(get_args(Mark)), help="The file's decimal mark, if in doubt.")
    @option("--sheet", metavar="NAME", help="The worksheet, if several hold tables.")
    @wraps(command)
    def run(
        source: str, cost: bool | None, decimal: Mark | None, sheet: str | None, **rest: Any
    ) -> None:
        if source == rest.get("work") == "-":
            raise sg.InputError("Only one of GAME and --work can be standard input.")
        command(load_game(source, cost, decimal, sheet), **rest)

    return run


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
    elif allocations:
        ax = sg.plot.allocation(allocations if len(allocations) > 1 else allocations[0])
    else:
        raise sg.InputError("--plot draws payoffs, or the core of a game of three players.")
    figure, image = ax.get_figure(root=True), io.BytesIO()
    with disk.naming(path):
        if figure is None or path.suffix.lower() not in (".png", ".svg", ".pdf"):
            raise sg.InputError("The suffix picks the format: use .png, .svg or .pdf.")
        figure.savefig(image, format=path.suffix.lower()[1:], dpi=150)
        disk.write_bytes(path, image.getvalue())


def _finish(game: sg.Game, results: Results, style: Format, standalone: bool) -> None:
    print(render(game, results, style, standalone))
    if not all(result for result in results.values() if isinstance(result, sg.Report)):
        raise click.exceptions.Exit(1)


@app.command(epilog=_GAME)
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
@_on_a_game
def solve(
    game: sg.Game,
    concept: Sequence[str],
    steps: Method | None,
    plot: Path | None,
    style: Format,
    standalone: bool,
    **typed: str | None,
) -> None:
    """Solve a game exactly. The Shapley value comes with its axioms checked."""
    names = [name for text in concept or ["shapley"] for name in text.split(",")]
    results = options.solve_all(
        names, game, {k: text for k, text in typed.items() if text is not None}
    )
    if steps:
        if "shapley" not in results:
            raise sg.InputError("--steps shows the working of the Shapley value only.")
        results = {"steps": Document(sg.derive(game, steps).blocks()), **results}
    if "shapley" in results and game.n <= _CHECKED_PLAYERS and style != "csv":
        results["axioms"] = sg.check_axioms(game, results["shapley"])
    if plot:
        _save_plot(game, results, plot)
    _finish(game, results, style, standalone)


@app.command(epilog=_GAME)
@option("--work", metavar="FILE", help="A worked answer to mark.")
@option("--allocation", metavar='"6.5, 5, 3.5"', help="Payoffs to hold against the axioms.")
@_on_a_game
def check(
    game: sg.Game, work: str | None, allocation: str | None, style: Format, standalone: bool
) -> None:
    """Mark a worked answer, or check payoffs (by default the Shapley value) against the axioms.

    The exit status is 1 unless all is right.
    """
    results = {}
    if work is not None:
        results["work"] = sg.check_work(game, **read_work(work, game))
    if allocation is not None or work is None:
        payoffs = None if allocation is None else parse_amounts(allocation, game, "--allocation")
        results["axioms"] = sg.check_axioms(game, payoffs)
    _finish(game, results, style, standalone)


@app.command(context_settings={"show_default": True})
@option("--players", default=3, help="How many players, from 2 to 6.")
@option("--seed", default=0, help="The same seed gives the same sheet.")
@option("--count", default=1, help="How many problems.")
@option("--kind", type=Choice(get_args(Kind)), help="The kind of problem; by default each in turn.")
@option("--solutions", is_flag=True, help="Print the solution sheet.")
@option("--format", "style", type=Choice(["text", "markdown", "latex"]), default="text")
def exercise(
    players: int, seed: int, count: int, kind: Kind | None, solutions: bool, style: Format
) -> None:
    """Print a sheet of exercises on the Shapley value, or its solutions."""
    sheet = sg.exercise_sheet(count, players, seed, kind)
    print(typeset(sheet.solutions if solutions else sheet.problems, style, standalone=True))

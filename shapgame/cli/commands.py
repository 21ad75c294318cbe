"""The subcommands and their options."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import typer

import shapgame as sg
from shapgame.cli import concepts
from shapgame.cli.inputs import load_game, parse_allocation
from shapgame.cli.output import Format, Results, render, typeset
from shapgame.files import disk
from shapgame.teaching.derivation import Method
from shapgame.teaching.exercises import Kind

_CHECKED_PLAYERS = 22  # past this, checking the axioms would take far longer than solving

app = typer.Typer(
    help="Exact cooperative game theory: solve a game, check an answer, set an exercise.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # a name such as [red] must stay text
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _option(text: str, metavar: str | None = None, name: str | None = None) -> Any:
    return typer.Option(*([name] if name else []), help=text, metavar=metavar, show_default=False)


GameArgument = Annotated[
    str,
    typer.Argument(
        metavar="GAME",
        help="A CSV, TSV, JSON, xlsx, Markdown or text file; - for standard input; or the game "
        'itself, such as "[51: 50, 49, 1]" or "v(A)=1, v(B)=2, v(AB)=5".',
    ),
]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the result.")]
Standalone = Annotated[bool, _option("Make the LaTeX a whole document.", name="--standalone")]
Cost = Annotated[bool | None, _option("Whether the values are costs.", name="--cost/--profit")]
Decimal = Annotated[Literal[".", ","] | None, _option("The file's decimal mark, if in doubt.")]
Sheet = Annotated[str | None, _option("The worksheet, if several hold tables.", "NAME")]


def with_default_steps(arguments: Sequence[str]) -> list[str]:
    """Let a bare --steps mean --steps permutations, which typer cannot express."""
    filled = []
    for argument, following in zip(arguments, [*arguments[1:], "-"], strict=False):
        bare = argument == "--steps" and not following.isalpha()
        filled += [argument, *[get_args(Method)[0]] * bare]
    return filled


def _show_version(asked: bool) -> None:
    if asked:
        print(f"shapgame {sg.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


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


def _solve_all(names: Sequence[str], game: sg.Game, options: dict[str, str]) -> dict[str, Any]:
    """Give each concept the options that it takes; one that none takes goes to the first."""
    names = [name.strip().lower().replace("-", "_") for name in names]
    known = {name: concepts.CONCEPTS[name] for name in names if name in concepts.CONCEPTS}
    wanted = {name: {*concept.needs, *concept.takes} for name, concept in known.items()}
    stray = options.keys() - set().union(*wanted.values())
    return {
        name: concepts.solve(
            name, game, {k: options[k] for k in options.keys() & (wanted.get(name, set()) | stray)}
        )
        for name in names
    }


def _finish(game: sg.Game, results: Results, style: Format, standalone: bool) -> None:
    print(render(game, results, style, standalone))
    if not all(result for result in results.values() if isinstance(result, sg.Report)):
        raise typer.Exit(1)


@app.command()
def solve(
    source: GameArgument,
    concept: Annotated[
        list[str] | None,
        _option(f"One or more of: {', '.join(concepts.CONCEPTS)}. [default: shapley]", "NAME"),
    ] = None,
    steps: Annotated[
        Method | None, _option("Show the working of the Shapley value; alone, by permutations.")
    ] = None,
    style: FormatOption = "text",
    standalone: Standalone = False,
    plot: Annotated[Path | None, _option("Save a figure as .png, .svg or .pdf.", "FILE")] = None,
    weights: Annotated[str | None, _option("For weighted_shapley, semivalue.", "1,2,3")] = None,
    unions: Annotated[str | None, _option("For owen.", "A,B;C")] = None,
    edges: Annotated[str | None, _option("For myerson.", "A-B;B-C")] = None,
    order: Annotated[str | None, _option("For interactions. [default: 2]", "K")] = None,
    index: Annotated[
        str | None, _option("For interactions: shapley, banzhaf or shapley_taylor.", "NAME")
    ] = None,
    cost: Cost = None,
    decimal: Decimal = None,
    sheet: Sheet = None,
) -> None:
    """Solve a game exactly. The Shapley value comes with its axioms checked."""
    game = load_game(source, cost, decimal, sheet)
    typed = {"weights": weights, "unions": unions, "edges": edges, "order": order, "index": index}
    names = [name for text in concept or ["shapley"] for name in text.split(",")]
    results = _solve_all(names, game, {k: text for k, text in typed.items() if text is not None})
    if steps:
        if "shapley" not in results:
            raise sg.InputError("--steps shows the working of the Shapley value only.")
        results = {"steps": sg.derive(game, steps), **results}
    if "shapley" in results and game.n <= _CHECKED_PLAYERS and style != "csv":
        results["axioms"] = sg.check_axioms(game, results["shapley"])
    if plot:
        _save_plot(game, results, plot)
    _finish(game, results, style, standalone)


@app.command()
def check(
    source: GameArgument,
    work: Annotated[str | None, _option("A worked answer to mark.", "FILE")] = None,
    allocation: Annotated[
        str | None, _option("Payoffs to hold against the axioms.", '"6.5, 5, 3.5"')
    ] = None,
    style: FormatOption = "text",
    standalone: Standalone = False,
    cost: Cost = None,
    decimal: Decimal = None,
    sheet: Sheet = None,
) -> None:
    """Mark a worked answer, or check payoffs (by default the Shapley value) against the axioms.

    The exit status is 1 unless all is right.
    """
    if source == work == "-":
        raise sg.InputError("Only one of GAME and --work can be standard input.")
    game = load_game(source, cost, decimal, sheet)
    results = {}
    if work is not None:
        results["work"] = sg.check_work(game, **sg.read_work(work, game))
    if allocation is not None or work is None:
        payoffs = None if allocation is None else parse_allocation(allocation, game)
        results["axioms"] = sg.check_axioms(game, payoffs)
    _finish(game, results, style, standalone)


@app.command()
def exercise(
    players: Annotated[int, typer.Option(help="How many players, from 2 to 6.", metavar="N")] = 3,
    seed: Annotated[int, typer.Option(help="The same seed gives the same sheet.", metavar="N")] = 0,
    solutions: Annotated[bool, _option("Print the solution sheet.", name="--solutions")] = False,
    count: Annotated[int, typer.Option(help="How many problems.", metavar="N")] = 1,
    kind: Annotated[Kind | None, _option("The kind of problem. [default: each in turn]")] = None,
    style: Annotated[
        Literal["text", "markdown", "latex"],
        typer.Option("--format", help="LaTeX comes as a whole document."),
    ] = "text",
) -> None:
    """Print a sheet of exercises on the Shapley value, or its solutions."""
    sheet = sg.exercise_sheet(count, players, seed, kind)
    print(typeset(sheet.solutions if solutions else sheet.problems, style, standalone=True))

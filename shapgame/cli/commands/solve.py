"""`shapgame solve`: any concepts of the catalogue, with their working and a figure."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path

import click
from click import Choice, option

import shapgame as sg
from shapgame.cli import options, worked
from shapgame.cli.on_a_game import GAME_HELP, Request, on_a_game
from shapgame.cli.output import Results
from shapgame.cli.parameters import solve_by_cases
from shapgame.display import Block, Document
from shapgame.files import disk
from shapgame.solutions.catalogue import plain_name
from shapgame.teaching.workings.catalogue import WORKINGS, find_working
from shapgame.wording import listed

_USUAL = "usual"
_CHECKED_PLAYERS = 22  # past this, checking the axioms would take far longer than solving


def _save_plot(game: sg.Game, results: Results, path: Path) -> None:
    import matplotlib

    matplotlib.use("agg")
    allocations = [result for result in results.values() if isinstance(result, sg.Allocation)]
    if cases := [result for result in results.values() if isinstance(result, sg.Cases)]:
        ax = sg.plot.cases(cases[-1])
    elif results.keys() & {"core", "kernel"} and game.n in (3, 4):
        draw = sg.plot.triangle if game.n == 3 else sg.plot.tetrahedron
        ax = draw(game, kernel="kernel" in results)
    elif allocations:
        ax = sg.plot.allocation(allocations if len(allocations) > 1 else allocations[0])
    elif "division_rules" in results:
        ax = sg.plot.allocation(sg.division_rules(game))
    else:
        raise sg.InputError("--plot draws payoffs, or the core or kernel of three or four players.")
    figure, image = ax.get_figure(root=True), io.BytesIO()
    with disk.naming(path):
        if figure is None or path.suffix.lower() not in (".png", ".svg", ".pdf"):
            raise sg.InputError("The suffix picks the format: use .png, .svg or .pdf.")
        figure.savefig(image, format=path.suffix.lower()[1:], dpi=150)
        disk.write_bytes(path, image.getvalue())


def _with_steps(names: Sequence[str], game: sg.Game) -> Sequence[str]:
    """Return the concepts whose working can be shown; all, if none can, so as to say why."""
    workings = {name: WORKINGS.get(plain_name(name)) for name in names}
    able = [
        name for name, working in workings.items() if working and game.n <= working.most_players
    ]
    return able or names


def _steps(
    request: Request, names: Sequence[str], method: str | None, typed: Mapping[str, str]
) -> Document:
    """Return the working of each concept. The method is for those that have a choice of them."""
    blocks: list[Block] = []
    for name in names:
        has_choice = len(names) == 1 or len(find_working(name).methods) > 1
        arguments = worked.read_options(name, request, typed)
        derived = sg.derive(
            request.game, method if has_choice else None, concept=name, options=arguments
        )
        blocks += derived.blocks()
    return Document(blocks)


@click.command(epilog=GAME_HELP)
@option(
    "--concept",
    multiple=True,
    metavar="NAME",
    help=f"One or more of: {', '.join({**options.CONCEPTS, **WORKINGS})}. By default shapley.",
)
@option(
    "--steps",
    type=Choice([_USUAL, *worked.METHODS]),
    is_flag=False,
    flag_value=_USUAL,
    help="Show the working. That of the Shapley value is usually by permutations.",
)
@option("--plot", type=Path, metavar="FILE", help="Save a figure as .png, .svg or .pdf.")
@option("--parameters", metavar="b,c", help="Letters in GAME, to solve for by cases.")
@option("--given", "assumed", metavar='"0<=b<=9"', help="What is known of the parameters.")
@worked.with_concept_options()
@on_a_game
def solve(
    request: Request,
    concept: Sequence[str],
    steps: str | None,
    plot: Path | None,
    parameters: str | None,
    assumed: str | None,
    **typed: str | None,
) -> None:
    """Solve a game exactly. The Shapley value comes with its axioms checked."""
    names = [name for text in concept or ["shapley"] for name in text.split(",")]
    game, given = request.game, {k: text for k, text in typed.items() if text is not None}
    if parameters is None and assumed is not None:
        raise sg.InputError("--given is about parameters. Name them with --parameters.")
    if parameters is not None:
        if steps:
            raise sg.InputError("--steps needs numbers, and does not go with --parameters.")
        cases = solve_by_cases(names, game, given, request.options.decimal, assumed)
        if plot:
            _save_plot(game, cases, plot)
        request.finish(cases)
        return
    # What has a working and no function, such as a property, is always shown with its steps.
    solved = [
        name
        for name in names
        if plain_name(name) in options.CONCEPTS or plain_name(name) not in WORKINGS
    ]
    shown = _with_steps(names, game) if steps else [name for name in names if name not in solved]
    for_steps = {p.option for name in shown for p in worked.parameters_of(name)}
    for_results = {
        k: text
        for k, text in given.items()
        if k not in for_steps or set(options.users(k)) & set(map(plain_name, solved))
    }
    if for_results and not solved:
        worked.expect_used(names[0], for_results)
    undefined: dict[str, sg.UndefinedError] = {}
    results = options.solve_all(solved, game, for_results, request.options.decimal, undefined)
    shown = [name for name in shown if plain_name(name) not in undefined]
    reasons = " ".join(map(str, undefined.values()))
    if not (results or shown):
        raise sg.UndefinedError(reasons)
    if "shapley" in results and game.n <= _CHECKED_PLAYERS and request.style != "csv":
        results["axioms"] = sg.check_axioms(game, results["shapley"])
    working = _steps(request, shown, None if steps == _USUAL else steps, given)
    if plot:
        _save_plot(game, results, plot)
    if request.style not in ("json", "csv"):  # each working ends with its result
        results = {k: x for k, x in results.items() if k not in map(plain_name, shown)}
    request.finish({"steps": working, **results} if shown else results)
    if undefined:
        raise sg.UndefinedError(f"Left out {listed(list(undefined))}. {reasons}")

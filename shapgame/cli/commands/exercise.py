"""`shapgame exercise`: print a sheet of problems, or its solutions."""

import re

import click
from click import Choice, option

import shapgame as sg
from shapgame.cli.output import Format, emit, typeset
from shapgame.teaching.exercises import exercise_kinds
from shapgame.teaching.workings.catalogue import WORKINGS


@click.command(context_settings={"show_default": True})
@option("--concept", default="shapley", metavar="NAME", help=f"One of: {', '.join(WORKINGS)}.")
@option("--players", default=3, help="How many players, from 2 to 6.")
@option("--seed", default="0", help="A number or text. The same seed gives the same sheet.")
@option("--count", default=1, help="How many problems.")
@option(
    "--kind",
    help="The kind of problem; by default each in turn. "
    f"For shapley: {', '.join(exercise_kinds('shapley'))}.",
)
@option("--solutions", is_flag=True, help="Print the solution sheet.")
@option("--format", "style", type=Choice(["text", "markdown", "latex"]), default="text")
def exercise(
    concept: str,
    players: int,
    seed: str,
    count: int,
    kind: str | None,
    solutions: bool,
    style: Format,
) -> None:
    """Print a sheet of exercises on a concept, or its solutions."""
    is_number = re.fullmatch(r"0|-?[1-9][0-9]{0,99}", seed)  # an id such as 007 stays text
    sheet = sg.exercise_sheet(
        count, players, int(seed) if is_number else seed, kind, concept=concept
    )
    emit(typeset(sheet.solutions if solutions else sheet.problems, style, standalone=True))

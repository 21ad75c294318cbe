"""`shapgame exercise`: print a sheet of problems, or its solutions."""

from typing import get_args

import click
from click import Choice, option

import shapgame as sg
from shapgame.cli.output import Format, emit, typeset
from shapgame.teaching.exercises import Kind


@click.command(context_settings={"show_default": True})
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
    emit(typeset(sheet.solutions if solutions else sheet.problems, style, standalone=True))

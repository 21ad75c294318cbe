"""The command and its subcommands."""

import click

import shapgame as sg
from shapgame.cli.commands.assign import assign
from shapgame.cli.commands.check import check
from shapgame.cli.commands.exercise import exercise
from shapgame.cli.commands.mark import mark
from shapgame.cli.commands.solve import solve


@click.group(
    commands=[solve, check, exercise, assign, mark],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(sg.__version__, message="shapgame %(version)s")
def app() -> None:
    """Exact cooperative game theory: solve a game, check an answer, set and mark a class."""

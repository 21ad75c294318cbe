"""`shapgame exercise`: a sheet of problems, its solutions, or a bank for a quiz."""

import re
from typing import Literal

import click
from click import Choice, option

import shapgame as sg
from shapgame.cli.output import emit, typeset
from shapgame.errors import InputError
from shapgame.files import disk
from shapgame.teaching.exercises import exercise_kinds
from shapgame.teaching.workings.catalogue import WORKINGS


@click.command(context_settings={"show_default": True})
@option("--concept", default="shapley", metavar="NAME", help=f"One of: {', '.join(WORKINGS)}.")
@option("--players", default=3, help="How many players, from 2 to 6.")
@option("--seed", default="0", help="A number or text. The same seed gives the same sheet.")
@option("--count", default=1, help="How many problems.")
@option(
    "--kind",
    help="The kind of problem; by default each in turn, or for a quiz the first. "
    f"For shapley: {', '.join(exercise_kinds('shapley'))}.",
)
@option("--solutions", is_flag=True, help="Print the solution sheet.")
@option(
    "--format",
    "style",
    type=Choice(["text", "markdown", "latex", "moodle", "qti"]),
    default="text",
    help="moodle and qti (for Canvas) make a bank of variants for a quiz.",
)
@option("--out", metavar="FILE", help="Write to this file. qti needs one, ending in .zip.")
def exercise(
    concept: str,
    players: int,
    seed: str,
    count: int,
    kind: str | None,
    solutions: bool,
    style: Literal["text", "markdown", "latex", "moodle", "qti"],
    out: str | None,
) -> None:
    """Print a sheet of exercises on a concept, or its solutions."""
    is_number = re.fullmatch(r"0|-?[1-9][0-9]{0,99}", seed)  # an id such as 007 stays text
    arguments = count, players, int(seed) if is_number else seed, kind
    if style == "qti" and out in (None, "-"):
        raise InputError("A QTI bank is a zip. Name it, as in --out bank.zip.")
    if style == "moodle" or style == "qti":
        if solutions:
            raise InputError("A bank holds its solutions as feedback. Leave out --solutions.")
        data = sg.question_bank(*arguments, concept=concept, format=style)
    else:
        sheet = sg.exercise_sheet(*arguments, concept=concept)
        text = typeset(sheet.solutions if solutions else sheet.problems, style, standalone=True)
        data = f"{text}\n".encode()
    if out is None or out == "-":
        emit(data.decode().removesuffix("\n"))
    else:
        with disk.naming(out):
            disk.write_bytes(out, data)

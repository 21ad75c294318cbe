"""`shapgame assign`: set each student of a class their own sheet."""

import click
from click import option

import shapgame as sg
from shapgame.cli.output import emit
from shapgame.display import printable


@click.command()
@click.argument("roster")
@option("--out", required=True, metavar="FOLDER", help="The assignment's folder.")
@option(
    "--concept",
    "concepts",
    multiple=True,
    metavar="NAMES",
    help="One for each question, as in shapley,core; shapley:cost picks a kind. [default: shapley]",
)
@option("--players", type=int, help="How many players, from 2 to 6. [default: 3]")
@option("--seed", help="A number or text. Another seed gives other problems. [default: 0]")
@option("--title", help="The heading of the sheets, and of the grades in Moodle or Canvas.")
@option("--id-column", metavar="HEADING", help="The roster's column of ids.")
@option("--encoding", help="The roster's encoding, if its names come out wrong.")
def assign(
    roster: str,
    out: str,
    concepts: tuple[str, ...],
    players: int | None,
    seed: str | None,
    title: str | None,
    id_column: str | None,
    encoding: str | None,
) -> None:
    """Set each student in ROSTER their own sheet.

    ROSTER is a CSV file or workbook from Moodle or Canvas, or one with ids and names. Run it again
    with a longer roster to add a late student.
    """
    assignment = sg.assign(
        roster,
        out,
        ",".join(concepts) if concepts else None,
        n_players=players,
        seed=seed,
        title=title,
        id_column=id_column,
        encoding=encoding,
    )
    emit(f"{assignment}\nIn {printable(out)}, hand out sheets/ or print class.tex. Keep the rest.")

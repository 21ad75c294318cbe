"""`shapgame mark`: mark a class, and write its gradebook."""

import click

import shapgame as sg
from shapgame.cli.output import emit
from shapgame.display import printable


@click.command()
@click.argument("folder")
@click.argument("answers")
@click.option(
    "--points",
    type=float,
    help="What full marks are worth in Moodle or Canvas. [default: the roster's maximum, or 100]",
)
def mark(folder: str, answers: str, points: float | None) -> None:
    """Mark a class, and write its gradebook and feedback.

    FOLDER is what `assign` wrote. ANSWERS is a folder of the students' files, or the zip that
    Moodle or Canvas downloads.
    """
    gradebook = sg.mark(folder, answers, points=points)
    lines = [
        gradebook.counts,
        *(f"Not marked: {file.file}: {file.reason}" for file in gradebook.unreadable),
        *(f"To look at: {g.id}: {note}" for g in gradebook.marked for note in g.notes),
        f"In {folder}: {', '.join(gradebook.written)}, feedback/ and summary.html.",
    ]
    emit("\n".join(map(printable, lines)))

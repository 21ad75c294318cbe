"""Setting a class its problems."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from shapgame.arguments import whole_number
from shapgame.classroom import pages
from shapgame.classroom.assignment import (
    FILE_NAME,
    ClassAssignment,
    Settings,
    Sheet,
    as_folder,
    file_stem,
    load,
    save,
    write,
)
from shapgame.classroom.problems import Question
from shapgame.classroom.roster import Roster, read_roster, same_form
from shapgame.classroom.workbooks import write_workbook
from shapgame.display import printable
from shapgame.display.progress import Progress
from shapgame.errors import InputError, LimitError
from shapgame.files.disk import PathLike
from shapgame.teaching.forms import Form
from shapgame.wording import quoted

MAX_QUESTIONS = 20
_DEFAULTS = Settings((Question("shapley", "integers"),), n_players=3, seed="0", title="")
_DRAWING = 0.3  # its share of the time


def _settings(
    base: Settings,
    concepts: str | Sequence[str] | None,
    n_players: int | None,
    seed: int | str | None,
    title: str | None,
) -> Settings:
    """Return some settings, with those that are given in their place."""
    if concepts is not None:
        names = concepts.split(",") if isinstance(concepts, str) else list(concepts)
        if not 1 <= len(names) <= MAX_QUESTIONS:
            raise LimitError(f"Set from 1 to {MAX_QUESTIONS} questions, not {len(names):,}.")
        base = replace(base, questions=tuple(map(Question.read, names)))
    if n_players is not None:
        base = replace(base, n_players=whole_number(n_players, "The number of players", least=2))
    if seed is not None:
        text = seed if isinstance(seed, str) else str(whole_number(seed, "seed"))
        base = replace(base, seed=printable(text))
    return base if title is None else replace(base, title=printable(str(title).strip()))


def _difference(earlier: ClassAssignment, settings: Settings, roster: Roster) -> str | None:
    """Say how a folder's assignment differs from the one that is asked for, if it does."""
    old = earlier.settings
    if old.questions != settings.questions:
        return "its concepts are " + ",".join(":".join(question) for question in old.questions)
    if old.n_players != settings.n_players:
        return f"its games have {old.n_players} players"
    if old.seed != settings.seed:
        return f"its seed is {quoted(old.seed)}"
    if old.title != settings.title:
        return f"its title is {quoted(old.title)}"
    if earlier.platform != roster.platform:
        return f"it was set from a {earlier.platform.capitalize() or 'plain'} roster"
    known = {same_form(key): sheet.student for key, sheet in earlier.sheets.items()}
    pairs = [(known[key], s) for s in roster.students if (key := same_form(s.id)) in known]
    for before, now in pairs:
        if before.id != now.id:
            return f"it has the id {quoted(before.id)} for {quoted(now.id)}"
    # A spreadsheet that opens and saves a roster drops the zeros, which would double the class.
    unpadded = {key.lstrip("0"): student for key, student in known.items()}
    for now in roster.students:
        twin = unpadded.get(same_form(now.id).lstrip("0"))
        if twin and twin.name == now.name and now.id not in earlier.sheets:
            return f"it has the id {quoted(twin.id)} for {quoted(now.id)}"
    if not pairs:
        return "it has none of these students"
    renamed = [before for before, now in pairs if before.name != now.name]
    if 2 * len(renamed) > len(pairs):  # a few are corrections, and most are another class
        return f"its student {quoted(renamed[0].id)} is {quoted(renamed[0].name)}"
    return None


def _write_sheet(assignment: ClassAssignment, sheet: Sheet, folder: Path) -> str:
    """Write those of a student's files that are not there yet, and return their LaTeX."""
    title, stem = assignment.title, file_stem(sheet.student.id)
    workings = [problem.working() for problem in sheet.problems]
    forms = list(map(Form, workings))
    statements = [p.statement(w) for p, w in zip(sheet.problems, workings, strict=True)]
    blocks = pages.sheet_blocks(sheet, workings, forms)
    latex = pages.latex_sheet(title, blocks)
    files: dict[str, Callable[[], str | bytes]] = {
        f"sheets/{stem}.xlsx": lambda: write_workbook(title, sheet, statements),
        f"sheets/{stem}.html": lambda: pages.page(title, blocks),
        f"sheets/{stem}.tex": lambda: pages.latex_document(title, [sheet.student], [latex]),
        f"solutions/{stem}.xlsx": lambda: write_workbook(
            title, sheet, statements, [form.solution() for form in forms]
        ),
    }
    for name, make in files.items():
        if not (folder / name).exists():
            write(folder / name, make())
    return latex


def assign(
    roster: PathLike,
    out: PathLike,
    concepts: str | Sequence[str] | None = None,
    *,
    n_players: int | None = None,
    seed: int | str | None = None,
    title: str | None = None,
    id_column: str | None = None,
    encoding: str | None = None,
) -> ClassAssignment:
    """Set each student of a class their own variant of each question.

    The folder gets `assignment.json`, which holds the games; in `sheets`, each student's workbook
    to fill in, with a web page and LaTeX to read; in `solutions`, the workbooks filled in; and
    `class.tex`, which prints every sheet. Called again, it adds the students who are new and
    changes nobody else's sheet. Settings that are left out are then the folder's, and different
    ones are refused.

    Parameters
    ----------
    roster : str or path
        A CSV file or workbook from Moodle or Canvas, or any with ids and names.
    out : str or path
        The assignment's folder.
    concepts : str or sequence of str, optional
        One for each question, as in `"shapley,core"`. `"shapley:cost"` asks for a kind of problem
        that `exercise` lists. By default there is one question, on the Shapley value.
    n_players : int, optional
        The number of players in each game. By default, 3.
    seed : int or str, optional
        With a student's id, it decides their problems. By default, 0.
    title : str, optional
        The heading of the sheets, and of the grades in Moodle or Canvas.
    id_column : str, optional
        The heading of the ids, if it is unusual or there are several.
    encoding : str, optional
        The roster's encoding, where it is not Unicode and is not told right.

    Returns
    -------
    ClassAssignment
        Every student's problems, and who was `added`.

    References
    ----------
    The shapgame manual, *Run a class* (docs/classroom.md).

    Examples
    --------
    >>> import shapgame as sg
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     roster = pathlib.Path(folder, "roster.csv")
    ...     _ = roster.write_text("id,name\\n007,A\\n008,B")
    ...     print(sg.assign(roster, pathlib.Path(folder, "week1"), "shapley,core"))
    2 students have 2 questions each: Shapley value, Core. The ids are from the column 'id'.
    """
    folder = as_folder(out)
    earlier = load(folder) if (folder / FILE_NAME).exists() else None
    settings = _settings(
        earlier.settings if earlier else _DEFAULTS, concepts, n_players, seed, title
    )
    if earlier and earlier.platform and id_column is None:
        id_column = earlier.id_column  # a late student who lacks this id must not change the choice
    listed = read_roster(roster, id_column, encoding)
    if earlier is None:
        for name in ("sheets", "solutions", "class.tex"):
            if (folder / name).is_file() or any((folder / name).glob("*")):
                raise InputError(f"{folder} has {name}, but no {FILE_NAME}. Give a new folder.")
    elif difference := _difference(earlier, settings, listed):
        raise InputError(
            f"{folder} holds a different assignment: {difference}. Give a new folder for a new "
            "assignment. To add a student to this one, give its whole roster and no other option."
        )

    sheets = dict(earlier.sheets) if earlier else {}
    added = tuple(student.id for student in listed.students if student.id not in sheets)
    with Progress(title="Setting") as progress:
        for student in listed.students:
            sheet = sheets.get(student.id) or Sheet.draw(student, settings)
            sheets[student.id] = sheet._replace(student=student)
            progress.advance(_DRAWING / len(listed.students))
        assignment = ClassAssignment(
            settings, sheets, listed.id_column, listed.platform, listed.points, added
        )
        save(assignment, folder)  # first, so that a run that is stopped can be taken up again
        printed = []
        for sheet in sheets.values():
            printed.append(_write_sheet(assignment, sheet, folder))
            progress.advance((1 - _DRAWING) / len(sheets))
    students = [sheet.student for sheet in sheets.values()]
    write(folder / "class.tex", pages.latex_document(assignment.title, students, printed))
    return assignment

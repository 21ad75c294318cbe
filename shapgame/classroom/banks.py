"""Banks of variants for a quiz, in Moodle XML and in QTI 1.2 as Canvas writes it."""

import io
import zipfile
from collections.abc import Sequence
from hashlib import sha256
from html import escape
from typing import Literal
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from shapgame.arguments import expect_one_of
from shapgame.classroom.gradebook import rounded
from shapgame.classroom.problems import Question
from shapgame.classroom.quiz import INSTRUCTION, Part, Variant, variant
from shapgame.display import printable
from shapgame.teaching.exercises import exercise_kinds, exercise_sheet

_PLACES = 8
_RESPONSE = "response1"


def _add(parent: Element, path: str, text: str | None = None, **attributes: str) -> Element:
    """Add elements one inside another, as in `name/text`, and return the innermost."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = text
    parent.attrib.update(attributes)
    return parent


def _document(root: Element) -> bytes:
    indent(root)
    return bytes(tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _question_text(problem: str, parts: Sequence[Part], boxes: Sequence[str]) -> str:
    lines = [f"{escape(p.prompt)} {box}".strip() for p, box in zip(parts, boxes, strict=True)]
    if not all(part.choices for part in parts):
        lines.insert(0, INSTRUCTION)
    return problem + "".join(f"<p>{line}</p>" for line in lines)


def _cloze(part: Part) -> str:
    """Write a box of one of Moodle's embedded-answer questions."""
    if part.choices:
        choices = ("=" + word if word == part.answer else word for word in part.choices)
        return f"{{1:MULTICHOICE:{'~'.join(choices)}}}"
    return f"{{1:NUMERICAL:={rounded(part.answer, _PLACES)}:{rounded(part.tolerance)}}}"


def _moodle(title: str, variants: Sequence[Variant]) -> bytes:
    quiz = Element("quiz")
    category = "$course$/top/" + title.replace("/", "//")  # one slash would start a subcategory
    _add(_add(quiz, "question", type="category"), "category/text", category)
    for number, (problem, solution, parts) in enumerate(variants, start=1):
        question = _add(quiz, "question", type="cloze")
        _add(question, "name/text", f"{title}, variant {number}")
        text = _question_text(problem, parts, list(map(_cloze, parts)))
        _add(_add(question, "questiontext", format="html"), "text", text)
        _add(_add(question, "generalfeedback", format="html"), "text", solution)
    return _document(quiz)


def _qti_item(item: Element, problem: str, solution: str, part: Part) -> None:
    metadata = _add(item, "itemmetadata/qtimetadata")
    kind = "multiple_choice_question" if part.choices else "numerical_question"
    for label, entry in (("question_type", kind), ("points_possible", "1")):
        field = _add(metadata, "qtimetadatafield")
        _add(field, "fieldlabel", label)
        _add(field, "fieldentry", entry)
    shown = _add(item, "presentation")
    _add(shown, "material/mattext", _question_text(problem, [part], [""]), texttype="text/html")

    marking = _add(item, "resprocessing")
    _add(
        marking, "outcomes/decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal"
    )
    always = _add(marking, "respcondition", **{"continue": "Yes"})
    _add(always, "conditionvar/other")
    _add(always, "displayfeedback", feedbacktype="Response", linkrefid="general_fb")
    right = _add(marking, "respcondition", **{"continue": "No"})
    if part.choices:
        response = _add(shown, "response_lid", ident=_RESPONSE, rcardinality="Single")
        choices = _add(response, "render_choice")
        for k, word in enumerate(part.choices, start=1):
            choice = _add(choices, "response_label", ident=str(k))
            _add(choice, "material/mattext", word, texttype="text/plain")
        chosen = str(part.choices.index(part.answer) + 1)
        _add(right, "conditionvar/varequal", chosen, respident=_RESPONSE)
    else:
        response = _add(shown, "response_str", ident=_RESPONSE, rcardinality="Single")
        _add(_add(response, "render_fib", fibtype="Decimal"), "response_label", ident="answer1")
        either = _add(right, "conditionvar/or")
        _add(either, "varequal", rounded(part.answer, _PLACES), respident=_RESPONSE)
        between = _add(either, "and")
        _add(between, "vargte", rounded(part.answer - part.tolerance, _PLACES), respident=_RESPONSE)
        _add(between, "varlte", rounded(part.answer + part.tolerance, _PLACES), respident=_RESPONSE)
    _add(right, "setvar", "100", action="Set", varname="SCORE")
    feedback = _add(item, "itemfeedback", ident="general_fb")
    _add(feedback, "flow_mat/material/mattext", solution, texttype="text/html")


def _qti(title: str, variants: Sequence[Variant]) -> bytes:
    # Canvas replaces what it has imported under the same name, so the name follows the content.
    name = "shapgame_" + sha256(repr((title, variants)).encode()).hexdigest()[:16]
    root = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    section = _add(
        _add(root, "assessment", ident=name, title=title), "section", ident="root_section"
    )
    group = _add(section, "section", ident=f"{name}_group", title=title)
    selection = _add(group, "selection_ordering/selection")
    _add(selection, "selection_number", "1")
    _add(selection, "selection_extension/points_per_item", "1")
    for k, (problem, solution, parts) in enumerate(variants):
        # A numerical question has one box, so the variants take the parts in turn.
        item = _add(group, "item", ident=f"{name}_{k + 1}", title=f"{title}, variant {k + 1}")
        _qti_item(item, problem, solution, parts[k % len(parts)])

    path = f"{name}/{name}.xml"
    manifest = Element(
        "manifest", xmlns="http://www.imsglobal.org/xsd/imscp_v1p1", identifier=f"{name}_manifest"
    )
    _add(manifest, "organizations")
    resource = _add(
        manifest, "resources/resource", identifier=name, type="imsqti_xmlv1p2", href=path
    )
    _add(resource, "file", href=path)
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for member, content in (("imsmanifest.xml", manifest), (path, root)):
            archive.writestr(zipfile.ZipInfo(member), _document(content), zipfile.ZIP_DEFLATED)
    return out.getvalue()


def question_bank(
    count: int = 5,
    n_players: int = 3,
    seed: int | str = 0,
    kind: str | None = None,
    *,
    concept: str = "shapley",
    format: Literal["moodle", "qti"] = "moodle",
    title: str | None = None,
) -> bytes:
    """Make a bank of variants of one exercise, for a quiz in Moodle or Canvas to draw from.

    A number counts within 0.0051, so two decimal places are enough. Where the answer is a list,
    the quiz asks for numbers about it, such as its length. The feedback is the worked solution.

    Parameters
    ----------
    count : int
        The number of variants, from 1 to 1,000.
    n_players : int
        The number of players in each, from 2 to 6.
    seed : int or str
        The same arguments give the same bank.
    kind : str, optional
        One of the kinds that `exercise` lists. By default, the first.
    concept : str
        A concept that has a working.
    format : {"moodle", "qti"}
        Moodle XML, where a question asks for the whole answer; or a zip of QTI 1.2 for Canvas,
        where it asks for one part.
    title : str, optional
        The name of the bank. By default, the concept's.

    Returns
    -------
    bytes
        The file to import.

    References
    ----------
    Moodle documentation, *Moodle XML format* and *Embedded Answers (Cloze) question type*.

    IMS Global Learning Consortium (2002). *Question and Test Interoperability*, version 1.2.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.question_bank(10, concept="nucleolus").count(b'<question type="cloze">')
    10
    """
    expect_one_of(format, "format", ["moodle", "qti"])
    kind = exercise_kinds(concept)[0] if kind is None else kind
    tasks = exercise_sheet(count, n_players, seed, kind, concept=concept).exercises
    name = printable(title or Question(tasks[0].concept, kind).title)
    write = _moodle if format == "moodle" else _qti
    return write(name, list(map(variant, tasks)))

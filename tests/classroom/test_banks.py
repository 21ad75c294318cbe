"""Banks are read as the importers read them.

Moodle: question/format/xml/format.php and question/type/multianswer/questiontype.php.
Canvas: lib/cc/qti/qti_items.rb and gems/plugins/qti_exporter/lib/qti/numeric_interaction.rb.
"""

import io
import re
import zipfile
from fractions import Fraction
from itertools import permutations
from xml.etree import ElementTree

import pytest

import shapgame as sg
from shapgame.cli import main


def shapley_of(page):
    """Work out the Shapley value of the game that a question states."""
    rows = re.findall(r">\{([A-C, ]+)\}</td><td[^>]*>(-?\d+)<", page)
    v = {frozenset(S.split(", ")): int(x) for S, x in rows} | {frozenset(): 0}
    values = dict.fromkeys("ABC", Fraction())
    for order in permutations("ABC"):
        for k, player in enumerate(order):
            values[player] += Fraction(v[frozenset(order[: k + 1])] - v[frozenset(order[:k])], 6)
    return values


def qti_items(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    resource = ElementTree.fromstring(archive.read("imsmanifest.xml")).find(".//{*}resource")
    assert resource.get("type") == "imsqti_xmlv1p2"
    return ElementTree.fromstring(archive.read(resource.get("href"))).findall(".//{*}item")


def test_moodle_accepts_two_places_and_no_neighbour():
    category, *questions = ElementTree.fromstring(sg.question_bank(8, kind="plain", title="A/<B>"))
    assert category.findtext("category/text") == "$course$/top/A//<B>"
    assert len({question.findtext("questiontext/text") for question in questions}) == 8
    for question in questions:
        text = question.findtext("questiontext/text")
        boxes = re.findall(r"for (\w)\? \{1:NUMERICAL:=(-?[\d.]+):([\d.]+)\}", text)
        assert [player for player, _, _ in boxes] == list("ABC")
        for player, answer, margin in boxes:
            true = shapley_of(text)[player]
            assert abs(round(true, 2) - Fraction(answer)) <= Fraction(margin) < Fraction(1, 100)
            assert abs(true - Fraction(answer)) < 1e-8
        assert "C → B → A" in question.findtext("generalfeedback/text")


def test_qti_has_an_exact_answer_with_a_margin():
    items = qti_items(sg.question_bank(6, kind="plain", format="qti"))
    assert len({item.get("ident") for item in items}) == 6
    for item, player in zip(items, "ABCABC", strict=True):
        assert item.findtext(".//{*}fieldentry") == "numerical_question"
        text = item.findtext("{*}presentation/{*}material/{*}mattext")
        assert f"value for {player}?" in text
        low, exact, high = (
            Fraction(item.findtext(f".//{{*}}or//{{*}}{tag}"))
            for tag in ("vargte", "varequal", "varlte")
        )
        assert abs(shapley_of(text)[player] - exact) < 1e-8
        assert exact - low == high - exact == Fraction("0.0051")
        linked = item.find(".//{*}displayfeedback").get("linkrefid")
        assert "C → B → A" in item.findtext(f"{{*}}itemfeedback[@ident='{linked}']//{{*}}mattext")


def test_a_word_is_chosen_from_a_list():
    chosen = []
    for item in qti_items(
        sg.question_bank(12, kind="dictator", concept="voter_roles", format="qti")
    ):
        right = item.findtext(".//{*}varequal")
        chosen.append(item.findtext(f".//{{*}}response_label[@ident='{right}']//{{*}}mattext"))
    assert set(chosen) == {"dictator", "null"}  # beside a dictator, nobody has any say


def test_a_list_is_asked_for_by_its_numbers():
    def answers(kind):
        bank = sg.question_bank(1, kind=kind, concept="core").decode()
        return re.findall(r"NUMERICAL:=([\d.]+)", bank)

    assert answers("empty") == ["0"] * 4
    count, *point = answers("one_point")
    game = sg.exercise(kind="one_point", concept="core").game
    assert count == "1" and sg.check_core(game, point).ok


def test_the_command(tmp_path, capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["exercise", "--count", "2", *arguments])
        return stop.value.code, *capsys.readouterr()

    assert run("--format", "moodle")[:2] == (0, sg.question_bank(2).decode())
    assert run("--format", "qti", "--out", str(tmp_path / "bank.zip"))[0] == 0
    assert (tmp_path / "bank.zip").read_bytes() == sg.question_bank(2, format="qti")
    assert "--out bank.zip" in run("--format", "qti")[2]
    assert run("--format", "moodle", "--solutions")[0] == 2
    run("--out", str(tmp_path / "sheet.txt"))
    assert (tmp_path / "sheet.txt").read_text(encoding="utf-8") == run()[1]

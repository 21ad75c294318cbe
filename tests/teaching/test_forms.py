import pytest

import shapgame as sg
from shapgame.teaching.forms import Field


def test_a_blank_form_has_keys_and_no_answers():
    form = sg.derive(sg.weighted_voting([40, 30, 20], 60, "ABC"), concept="banzhaf").blank()
    assert not any(map(str.isdigit, str(form))) and "win" not in str(form)
    assert form.parts[0].rows[3][0] == "{A, B}"
    assert form.parts[0].rows[3][3] == Field(
        "critical[{A, B}]", "the set of critical voters in {A, B}", False
    )
    assert [name for name, field in form.fields.items() if field.is_answer] == [
        "values[A]",
        "values[B]",
        "values[C]",
    ]


def test_typed_fields_are_marked_with_follow_through(work_game):
    form = sg.derive(work_game).blank()
    typed = {"marginals[C → B → A][A]": "15 - 8 = 7", "values[A]": "38/6", "values[B]": " "}
    report = sg.check_work(work_game, **form.work(typed))
    assert [finding.root for finding in report.findings] == [True, False]
    with pytest.raises(sg.InputError, match="no field"):
        form.work({"values[D]": "1"})

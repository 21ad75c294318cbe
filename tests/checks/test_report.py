import json

import sympy

import shapgame as sg


def test_a_report_as_plain_data_keeps_every_finding_exactly():
    findings = (sg.Finding("Too low.", sympy.Rational(13, 2), 6), sg.Finding("So.", root=False))
    data = sg.Report("wrong", "No.", findings * 15, {1: "fails"}).to_json()
    assert json.loads(json.dumps(data)) == {
        "verdict": "wrong",
        "message": "No.",
        "outcomes": {"1": "fails"},
        "findings": [
            {"message": "Too low.", "expected": "13/2", "found": "6", "root": True},
            {"message": "So.", "expected": None, "found": None, "root": False},
        ]
        * 15,
    }

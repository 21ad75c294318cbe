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
            {
                "message": "Too low.",
                "expected": "13/2",
                "found": "6",
                "root": True,
                "witness": None,
            },
            {"message": "So.", "expected": None, "found": None, "root": False, "witness": None},
        ]
        * 15,
        "details": [],
    }


def test_a_report_as_plain_data_keeps_its_witness_and_its_evidence(work_game):
    data = sg.check_work(work_game, contributions={"A": {"C,B": 9}}).to_json()
    assert json.loads(json.dumps(data))["findings"][0]["witness"] == ["A", ["B", "C"]]
    assert data["details"][-1] == [["Coalition joined", "Marginal"], ["{B, C}", "9 ✗ 8"]]
    assert sg.check_balanced(work_game).to_json()["details"]
    json.dumps(sg.check_rule(sg.banzhaf, "efficiency").to_json())

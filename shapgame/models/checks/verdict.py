"""The report on somebody's attributions."""

import numpy as np

from shapgame.checks.report import Finding, Report, Verdict
from shapgame.models.checks.attributions import KEPT_FINDINGS, place
from shapgame.models.checks.comparison import Case
from shapgame.models.checks.diagnoses import diagnose
from shapgame.models.summary import count


def _value_findings(case: Case) -> list[Finding]:
    truth, claim, cells = case.truth, case.claim, np.argwhere(case.wrong)
    errors = np.nan_to_num(np.abs(claim.values - truth.values)[case.wrong], nan=np.inf)
    findings = []
    for row, i, k in cells[np.argsort(-errors, kind="stable")[:KEPT_FINDINGS]].tolist():
        expected, found = float(truth.values[row, i, k]), float(claim.values[row, i, k])
        name = truth.feature_names[i]
        bar = f" with a standard error of {truth.stderr[row, i, k]:.2g}" * case.sampled
        message = (
            f"{place(row, truth, k)}, {name} is given {found:.8g}, but its Shapley value is "
            f"{expected:.8g}{bar}."
        )
        witness = {"row": row, "feature": name, "output": truth.output_names[k]}
        findings.append(Finding(message, expected, found, witness, subject=str(name)))
    return findings


def _row_findings(case: Case) -> list[Finding]:
    """Report base values, and sums that are off although no one value can be blamed."""
    truth, claim = case.truth, case.claim
    unexplained = (np.abs(case.excess) > case.sum_slack) & ~case.wrong.any(axis=1)
    kinds = [
        ("the base value", case.wrong_base, truth.base_values, claim.base_values),
        ("the sum of the values", unexplained, truth.values.sum(axis=1), claim.values.sum(axis=1)),
    ]
    return [
        Finding(
            f"{place(row, truth, k)}, {subject} is {found[row, k]:.8g}, but should be "
            f"{expected[row, k]:.8g}.",
            float(expected[row, k]),
            float(found[row, k]),
            {"row": row, "output": truth.output_names[k]},
            subject=subject,
        )
        for subject, faulty, expected, found in kinds
        for row, k in np.argwhere(faulty)[:KEPT_FINDINGS].tolist()
    ]


def judge(case: Case) -> Report:
    """Give each feature and the whole claim a verdict, and say what explains a wrong one."""
    truth, wrong = case.truth, case.wrong
    errors = np.abs(case.claim.values - truth.values)
    unsure = (errors > case.tolerance).any(axis=(0, 2)) | case.sampled
    outcomes: dict[object, Verdict] = {
        name: "wrong" if faulty else "undecided" if doubtful else "right"
        for name, faulty, doubtful in zip(
            truth.feature_names, wrong.any(axis=(0, 2)), unsure, strict=True
        )
    }
    game, values = f"({truth.describe()})", count(wrong.size, "value")
    if findings := (*_value_findings(case), *_row_findings(case)):
        fault = f"{findings[0].subject.capitalize()} is wrong {game}."
        if wrong.any():
            largest = abs(findings[0].found - findings[0].expected)
            fault = f"Errors of up to {largest:.3g} are in {wrong.sum():,} of {values} {game}."
        return Report("wrong", f"{fault} {diagnose(case)}", findings, outcomes)
    if unsure.any():
        remedy = " A larger budget narrows it." * case.sampled
        message = (
            f"No value is off by more than sampling error, up to {case.slack.max():.2g} {game}."
        )
        return Report("undecided", message + remedy, outcomes=outcomes)
    message = f"The largest error in {values} is {errors.max(initial=0):.2g} {game}."
    return Report("right", message, outcomes=outcomes)

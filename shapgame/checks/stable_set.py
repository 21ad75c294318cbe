"""The check of a finite stable set."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from shapgame.checks.allocation import AllocationCheck
from shapgame.checks.report import Finding, Report
from shapgame.checks.stability import imputation_findings
from shapgame.display import number_text
from shapgame.errors import InputTypeError
from shapgame.games.game import Game, expect_game
from shapgame.solutions.allocation import Allocation
from shapgame.solutions.stability.domination import Domination, check_stable_set_size
from shapgame.solutions.stability.polytope import rational_payoffs
from shapgame.wording import quoted


def _text(x: Allocation) -> str:
    return "(" + ", ".join(number_text(payoff, x.measured) for payoff in x.values()) + ")"


def _read_allocations(game: Game, allocations: Any) -> list[Allocation]:
    expect_game(game)
    if isinstance(allocations, str | Mapping) or not isinstance(allocations, Iterable):
        raise InputTypeError(
            "allocations must be a finite list such as [[1, 0], [0, 1]], "
            f"not {quoted(allocations)}."
        )
    entries = list(allocations)
    check_stable_set_size(game, len(entries))
    return [rational_payoffs(game, x) for x in entries]


def check_stable_set(game: Game, allocations: Any) -> Report:
    """Check that a finite set of imputations is stable, in exact arithmetic.

    It is internally stable if none of them `dominates` another, and externally stable if each of
    the infinitely many other imputations is dominated by one of them.

    Parameters
    ----------
    game : Game
    allocations : sequence
        The members of the set, each a mapping or a sequence of payoffs.

    Returns
    -------
    Report
        The witness against internal stability is (x, y, S), where x dominates y through S. That
        against external stability is an imputation outside the set that nothing in it dominates.

    References
    ----------
    von Neumann, J. and Morgenstern, O. (1944). *Theory of Games and Economic Behavior*.
    Princeton University Press.

    Examples
    --------
    >>> import shapgame as sg
    >>> majority = 2 * sg.weighted_voting([1, 1, 1], quota=2, players="ABC")
    >>> sg.check_stable_set(majority, [[1, 1, 0], [1, 0, 1], [0, 1, 1]]).ok
    True
    >>> sg.check_stable_set(majority, [[1, 1, 0], [1, 0, 1]]).findings[0].witness
    {'A': 0, 'B': 1, 'C': 1}
    """
    points = _read_allocations(game, allocations)
    findings = [
        replace(finding, message=f"{_text(x)} is not an imputation. {finding.message}", witness=x)
        for x in points
        for finding in imputation_findings(AllocationCheck(game, x))
    ]
    if findings:
        return Report("wrong", "A stable set holds only imputations.", tuple(findings))
    domination = Domination(game, points)
    for a, b, mask in domination.within():
        message = f"{_text(points[a])} dominates {_text(points[b])} through {game.label(mask)}."
        witness = points[a], points[b], game.coalition(mask)
        findings.append(Finding(message, witness=witness, subject="internal stability"))
    if (outsider := domination.undominated_outsider()) is not None:
        message = f"{_text(outsider)} is an imputation outside the set, and no member dominates it."
        findings.append(Finding(message, witness=outsider, subject="external stability"))
    failed = {finding.subject for finding in findings}
    outcomes = {
        part: "fails" if part in failed else "holds"
        for part in ("internal stability", "external stability")
    }
    if findings:
        return Report("wrong", "The set is not stable.", tuple(findings), outcomes)
    conclusion = (
        "The set is stable: no member dominates another, and every other imputation is dominated "
        "by a member."
    )
    return Report("right", conclusion, outcomes=outcomes)

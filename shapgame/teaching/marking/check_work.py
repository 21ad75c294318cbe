"""Marking somebody's working of a Shapley value."""

from collections.abc import Mapping
from typing import Any

from shapgame.checks.report import Report
from shapgame.display import Paragraph
from shapgame.games.game import Game, expect_game
from shapgame.teaching.marking.marked_sheet import finding_for, marked_tables
from shapgame.teaching.marking.sheet import Sheet
from shapgame.teaching.workings.shapley.follow_through import FollowThrough
from shapgame.teaching.workings.shapley.slips import mark_steps, mark_weights
from shapgame.teaching.workings.shapley.wrong_formulas import name_mistakes
from shapgame.wording import counted

Part = Mapping[Any, Any] | None


def check_work(
    game: Game,
    marginals: Part = None,
    weights: Part = None,
    terms: Part = None,
    sums: Any = None,
    values: Any = None,
    *,
    totals: Part = None,
    worths: Part = None,
    contributions: Part = None,
    dividends: Part = None,
    shares: Part = None,
) -> Report:
    """Mark whole or partial working of the Shapley value, as a fair marker does.

    Every wrong entry is a finding. It is a `root` if it is a slip of its own, and not if it
    follows from the writer's earlier entries or repeats the same mistake. A decimal or a float
    is judged by its printed precision, and rounding that is carried forward is no slip.

    Any entry may be None for a blank, or a list if it was written more than once.

    Parameters
    ----------
    game : Game
        The game that the work is about.
    marginals : mapping
        Arrival order to its row, in player order or keyed by player.
    weights : mapping
        The size of the coalition joined, or that coalition, to its weight.
    terms : mapping
        Player to {coalition joined: weight times marginal}.
    sums, values : mapping or sequence
        Each player's column total, and final value.
    totals : mapping
        An order, `"sums"`, `"values"` or `"weights"`, to the total of those entries.
    worths : mapping
        Coalition to its value, as the writer copied it.
    contributions : mapping
        Player to {coalition joined: marginal}.
    dividends, shares : mapping
        Coalition to dividend, and player to {coalition: share of its dividend}.

    Returns
    -------
    Report
        Its `details` hold the marked tables. A finding's `subject` is the argument's name in the
        singular, and its `witness` the place, such as (order, player).

    References
    ----------
    Shapley, L. S. (1953). A value for n-person games. *Contributions to the Theory of Games II*,
    307-317.

    Examples
    --------
    >>> import shapgame as sg
    >>> game = sg.Game({"A": 5, "B": 3, "C": 2, "A,B": 10, "A,C": 8, "B,C": 7, "A,B,C": 15})
    >>> report = sg.check_work(game, marginals={"C,B,A": [7, 5, 2]}, values={"A": 6.33})
    >>> for finding in report.findings:
    ...     print(finding.root, finding.message)
    True The marginal of A in C → B → A is 15 − 7 = 8, not 7.
    False The value for A is 13/2 (6.5), not 6.33. It follows from the marginal of A in C → B → A.
    """
    expect_game(game)
    work = {
        "marginals": marginals, "weights": weights, "terms": terms, "sums": sums, "values": values,
        "totals": totals, "worths": worths, "contributions": contributions, "dividends": dividends,
        "shares": shares,
    }  # fmt: skip
    sheet = Sheet(game, work)
    mark_weights(sheet)
    mark_steps(sheet)
    follow_through = FollowThrough(sheet)
    for subject in ("dividend", "share", "sum", "value", "total"):
        follow_through.follow(subject)
        if subject in ("sum", "value"):
            name_mistakes(follow_through, subject)

    entries = list(sheet)
    if not entries:
        return Report("undecided", "There is no work to mark.")
    findings = tuple(finding_for(sheet, entry) for entry in entries if entry.wrong)
    details, size = list(marked_tables(sheet)), counted(len(entries), "entry", "entries")
    rounded = sum(not e.wrong and not e.written.agrees(e.truth) for e in entries)
    if rounded:
        note = f"{counted(rounded, 'entry is', 'entries are')} off only by earlier rounding."
        details.append(Paragraph(note))
    if not findings:
        return Report("right", f"No slip in {size}.", details=details)
    slips = sum(finding.root for finding in findings)
    message = f"{counted(slips, 'slip')} in {size}"
    if following := len(findings) - slips:
        message += f", with {counted(following, 'consequence')}"
    return Report("wrong", f"{message}.", findings, details=details)

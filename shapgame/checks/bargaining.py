"""The check of a point of the bargaining set, with the objections and what answers them."""

from typing import Any

from shapgame.checks.allocation import read_allocation
from shapgame.checks.kernel import check_kernel
from shapgame.checks.report import Finding, Report
from shapgame.checks.stability import imputation_findings, within
from shapgame.display import Block, Inline, Number, Paragraph, Table, elide, number_text
from shapgame.display.blocks import elision_note
from shapgame.games.game import Game
from shapgame.solutions.stability.bargaining import MAX_BARGAINING_PLAYERS, Bargaining, Objection
from shapgame.solutions.stability.core import Core
from shapgame.solutions.stability.polytope import SHOWN_ROWS, rational_payoffs
from shapgame.wording import named

_MAX_KERNEL_TRIAL = 20  # players; past that, trying the kernel would delay the refusal


def _justified(game: Game, bargaining: Bargaining, objection: Objection) -> Report:
    measured, target = objection.payoffs.measured, named(objection.target)
    verb = "pays" if game.cost else "gets"
    offers = (f"{named(k)} {verb} {number_text(y, measured)}" for k, y in objection.payoffs.items())
    message = (
        f"{named(objection.objector, start=True)} has a justified objection against {target}: in "
        f"{game.label(game.mask(objection.coalition))}, {', '.join(offers)}. Each is better off, "
        f"and {target} has no counter-objection."
    )
    bids = list(bargaining.bids(objection))
    coalitions = f"coalition with {target} and without {named(objection.objector)}"
    details: list[Block] = [Paragraph(f"Every {coalitions} has a negative excess.")]
    if bids:

        def row(i: int) -> list[Inline]:
            mask, excess, promised = bids[i]
            return [game.label(mask), Number(excess, measured), Number(promised, measured)]

        text = (
            f"Each {coalitions} has a negative excess or is listed here, with an excess below the "
            "gains that the objection promises its members."
        )
        rows = [None if i is None else row(i) for i in elide(len(bids), SHOWN_ROWS)]
        table = Table(["Coalition", "Excess", "Promised"], rows)
        details = [Paragraph(text), table, *elision_note(len(bids), SHOWN_ROWS, "coalitions")]
    finding = Finding(message, witness=objection, subject="objection")
    conclusion = "The allocation is not in the bargaining set."
    return Report("wrong", conclusion, (finding,), details=details)


def _answers(game: Game, bargaining: Bargaining) -> list[Block]:
    grounds = bargaining.grounds
    places = elide(len(grounds), SHOWN_ROWS)
    shown = {k: bargaining.best_objection(*grounds[k]) for k in places if k is not None}

    def row(objection: Objection) -> list[Inline]:
        counters = [
            game.label(game.mask(T)) + (f" × {weight}" if len(objection.counters) > 1 else "")
            for T, weight in objection.counters.items()
        ]
        return [
            str(objection.objector),
            str(objection.target),
            game.label(game.mask(objection.coalition)),
            Number(objection.excess, objection.payoffs.measured),
            ", ".join(counters),
        ]

    text = (
        "However the objecting coalition splits its excess, the coalition beside it can match the "
        "offer: it has at least as large an excess, or needs none of the same players."
    )
    if any(len(objection.counters) > 1 for objection in shown.values()):
        text += (
            " Where there are several, one of them can: their weighted excesses come to at least "
            "the objection's, and no objecting player has a weight of more than 1 in them."
        )
    rows = [None if k is None else row(shown[k]) for k in places]
    table = Table(["Objector", "Against", "With", "Excess", "Countered with"], rows, align="lllrl")
    return [Paragraph(text), table, *elision_note(len(grounds), SHOWN_ROWS, "objections")]


def check_bargaining_set(game: Game, x: Any, *, tolerance: Any = None) -> Report:
    """Check that payoffs are an imputation at which every objection has a counter-objection.

    Player i objects against j with a coalition that holds i and not j, and a split of its value
    that is better for each member. Then j counters with a coalition that holds j and not i, and a
    split that is as good as x for each member, and as good as the objection for those in both.

    Parameters
    ----------
    game : Game
    x : mapping or sequence
        The payoffs to check.
    tolerance : number, optional
        The largest shortfall to overlook. The default is as in `check_axioms`.

    Returns
    -------
    Report
        If it is right, it shows what counters each objection. If an objection is justified, that
        is the witness, with its `.objector`, `.target`, `.coalition` and `.payoffs`.

    References
    ----------
    Aumann, R. J. and Maschler, M. (1964). The bargaining set for cooperative games. *Advances in
    Game Theory*, 443-476.

    Examples
    --------
    >>> import shapgame as sg
    >>> majority = sg.weighted_voting([1, 1, 1], quota=2, players="ABC")
    >>> sg.check_bargaining_set(majority, ["1/3", "1/3", "1/3"]).ok
    True
    >>> objection = sg.check_bargaining_set(majority, ["1/2", "1/2", 0]).findings[0].witness
    >>> objection.objector, objection.target, objection.payoffs
    ('C', 'B', {'A': 3/4 (0.75), 'C': 1/4 (0.25)})
    """
    check = read_allocation(game, x, tolerance)
    payoffs = rational_payoffs(game, check.payoffs)
    if findings := imputation_findings(check):
        conclusion = "The allocation is not an imputation, and so not in the bargaining set."
        return Report("wrong", conclusion, tuple(findings))
    opening = f"The allocation is in the bargaining set{within(check)}"
    if game.n == 1 or Core(game).largest_excess(payoffs)[0] <= check.tolerance:
        return Report("right", f"{opening}: it is in the core, so nobody has an objection.")
    if MAX_BARGAINING_PLAYERS < game.n <= _MAX_KERNEL_TRIAL:
        kernel = check_kernel(game, x, tolerance=tolerance)
        if kernel.ok:
            reason = "it is in the kernel, where no objector outweighs their target"
            return Report("right", f"{opening}: {reason}.", details=kernel.details)
    bargaining = Bargaining(game, payoffs, check.tolerance)
    if objection := bargaining.justified_objection():
        return _justified(game, bargaining, objection)
    conclusion = f"{opening}: every objection has a counter-objection."
    return Report("right", conclusion, details=_answers(game, bargaining))

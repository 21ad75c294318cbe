"""Checking that a simple game is weighted, with the evidence either way."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from shapgame.checks.report import Finding, Report
from shapgame.display import Block, Table, elide, exact_text
from shapgame.exact.numbers import Exact, to_exact
from shapgame.games.coalitions import members
from shapgame.games.game import Game
from shapgame.games.voting.weightedness import Weighting, weights_or_trade
from shapgame.solutions.allocation import Allocation
from shapgame.wording import listed, named

_SHOWN_ROWS = 40
_SHOWN_MEMBERS = 30


@dataclass(frozen=True, repr=False, eq=False)
class WeightedReport(Report):
    """A report that also holds the `weights` and the `quota`, which are None if there are none."""

    weights: Allocation | None = None
    quota: Exact = None

    def to_json(self) -> dict[str, Any]:
        """Add the `weights` and the `quota`, or the `trade`, to a report's plain data."""
        if self.weights is not None:
            evidence = {"weights": self.weights.to_json(), "quota": exact_text(self.quota)}
            return super().to_json() | evidence
        wins, losses = ([sorted(map(str, S)) for S in side] for side in self.findings[0].witness)
        return super().to_json() | {"trade": {"winning": wins, "losing": losses}}


def check_weighted(game: Game) -> WeightedReport:
    """Check that some weights and a quota give a simple game.

    If none do, there is a trade: winning coalitions that all lose once they exchange members.

    Parameters
    ----------
    game : Game
        A simple game.

    Returns
    -------
    Report
        If it holds, `.weights` and `.quota` give the game. If it fails, the witness is a pair: the
        winning coalitions, and as many losing ones, which hold each voter equally often.

    References
    ----------
    Taylor, A. and Zwicker, W. (1992). A characterization of weighted voting. *Proceedings of the
    American Mathematical Society* 115, 1089-1094.

    Examples
    --------
    >>> import shapgame as sg
    >>> report = sg.check_weighted(sg.simple_game(["A,B", "A,C", "A,D", "B,C,D"]))
    >>> report.quota, report.weights
    (3, {'A': 2, 'B': 1, 'C': 1, 'D': 1})
    >>> wins, losses = sg.check_weighted(sg.simple_game(["A,B", "C,D"])).findings[0].witness
    >>> [sorted(S) for S in wins], [sorted(S) for S in losses]
    ([['A', 'B'], ['C', 'D']], [['A', 'C'], ['B', 'D']])
    """
    found = weights_or_trade(game)
    if isinstance(found, Weighting):
        weights = Allocation(zip(game.players, found.weights, strict=True), "Weight")
        quota = to_exact(found.quota)
        message = f"The game is weighted: a coalition wins at a weight of {exact_text(quota)}."
        return WeightedReport(
            "right", message, details=weights.blocks(), weights=weights, quota=quota
        )
    wins, losses = found.masks()
    witness = tuple(tuple(map(game.coalition, side)) for side in (wins, losses))
    finding = Finding(_trade_message(game, wins, losses), witness=witness, subject="weighted")
    details = [_side(game, wins, "These win"), _side(game, losses, "After the trade, these lose")]
    return WeightedReport("wrong", "The game is not weighted.", (finding,), details=details)


def _trade_message(game: Game, wins: Sequence[int], losses: Sequence[int]) -> str:
    moved = min((wins[0] ^ loss for loss in losses), key=int.bit_count)
    if len(wins) == 2 and moved.bit_count() == 2 and (moved & wins[0]).bit_count() == 1:
        first, second = map(named, members(moved, game.players))
        trade = f"Two winning coalitions both lose once they swap {first} and {second}"
    else:
        trade = f"{len(wins):,} winning coalitions all lose once they trade members"
    return f"{trade}. A trade keeps their total weight, so no weights can do that."


def _side(game: Game, masks: Sequence[int], title: str) -> Block:
    def row(mask: int, times: int) -> list[str]:
        coalition = f"{{{listed(members(mask, game.players), _SHOWN_MEMBERS)}}}" if mask else "∅"
        return [coalition if times == 1 else f"{coalition}, {times:,} times"]

    uses = list(Counter(masks).items())
    return Table(
        [title], [None if i is None else row(*uses[i]) for i in elide(len(uses), _SHOWN_ROWS)]
    )

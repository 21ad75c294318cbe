"""The check that every subgame has a core."""

from dataclasses import replace

from shapgame.checks.report import Report
from shapgame.checks.stability import check_balanced
from shapgame.display import Block, Inline, Number, Paragraph, Table, elide
from shapgame.display.blocks import elision_note
from shapgame.games.coalitions import nth_mask
from shapgame.games.game import Game
from shapgame.games.operations import subgame
from shapgame.solutions.stability.balanced import settling_theorem, unbalanced_subgame
from shapgame.solutions.stability.core import Core
from shapgame.solutions.stability.polytope import SHOWN_ROWS


def _core_points(game: Game) -> list[Block]:
    def row(mask: int) -> list[Inline]:
        point = dict(Core(subgame(game, game.coalition(mask))).point or {})
        cells = (Number(point[p], game.measured) if p in point else "" for p in game.players)
        return [game.label(mask), *cells]

    count = 2**game.n - 1
    rows = [None if i is None else row(nth_mask(i + 1, game.n)) for i in elide(count, SHOWN_ROWS)]
    return [
        Paragraph("Here is a point in the core of each."),
        Table(["Subgame", *map(str, game.players)], rows),
        *elision_note(count, SHOWN_ROWS, "subgames"),
    ]


def check_totally_balanced(game: Game) -> Report:
    """Check that every subgame has a core, the game itself included.

    Parameters
    ----------
    game : Game

    Returns
    -------
    Report
        It shows a point in each core, unless a theorem settles it. If some core is empty, the
        witness is a smallest such coalition, and the balanced collection that proves it is shown.
        Past 12 players, the witness is the whole game.

    References
    ----------
    Shapley, L. S. and Shubik, M. (1969). On market games. *Journal of Economic Theory* 1, 9-25.

    Examples
    --------
    >>> import shapgame as sg
    >>> game = sg.Game({"A": 2, "B": 2, "A,B": 3, "A,B,C": 9}, default=0)
    >>> sg.is_balanced(game), sorted(sg.check_totally_balanced(game).findings[0].witness)
    (True, ['A', 'B'])
    """
    opening = "The game is totally balanced"
    if reason := settling_theorem(game):
        return Report("right", f"{opening}: {reason}.")
    if (part := unbalanced_subgame(game)) is None:
        return Report("right", f"{opening}: every subgame has a core.", details=_core_points(game))
    proof, coalition = check_balanced(part), frozenset(part.players)
    finding = replace(proof.findings[0], witness=coalition, subject="totally balanced")
    conclusion = (
        f"The game is not totally balanced: the subgame of {game.label(game.mask(coalition))} has "
        "an empty core."
    )
    return Report("wrong", conclusion, (finding,), details=proof.details)

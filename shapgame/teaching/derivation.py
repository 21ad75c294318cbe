"""The working of a Shapley value, as a textbook prints it."""

from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

from shapgame.arguments import expect_one_of, whole_number
from shapgame.display import (
    Block,
    Document,
    Heading,
)
from shapgame.errors import LimitError
from shapgame.games.coalitions import Player
from shapgame.games.game import Game, expect_game
from shapgame.solutions.allocation import Allocation
from shapgame.solutions.values.shapley import TITLE
from shapgame.teaching.workings.shapley.tables import ShapleyTables

Method: TypeAlias = Literal["permutations", "coalitions", "dividends", "pivots"]

MAX_DERIVED_PLAYERS = 100

_TITLES = {
    "permutations": "arrival orders",
    "coalitions": "weighted coalitions",
    "dividends": "dividends",
    "pivots": "pivots",
}


class Derivation(Document):
    """The working of a Shapley value, as `derive` returns it.

    It prints as text, displays in a notebook, and has `to_markdown`, `to_latex`, `to_html` and
    `to_json`.

    Attributes
    ----------
    result : Allocation
        The Shapley value that the working arrives at.

    Examples
    --------
    >>> import shapgame as sg
    >>> working = sg.derive(sg.Game({"A": 5, "B": 3, "A,B": 10}), "dividends")
    >>> working.result
    {'A': 6, 'B': 4}
    >>> working.to_json()["result"]
    {'A': '6', 'B': '4'}
    """

    def __init__(self, blocks: Iterable[Block], result: Allocation) -> None:
        super().__init__(blocks)
        self.result = result

    def to_json(self) -> dict[str, Any]:
        """Return the `result`, and the `steps`: each paragraph as a string, each table as rows."""
        return {"result": self.result.to_json(), "steps": super().to_json()}


def derive(
    game: Game,
    method: Method = "permutations",
    *,
    player: Player | None = None,
    max_rows: int | None = 32,
) -> Derivation:
    """Show the working of the Shapley value, ending with the efficiency check.

    The Shapley value gives each player the mean, over all orders of arrival, of what their arrival
    adds. Each `method` is one way to lay that sum out by hand.

    Where every row is shown, the result is the sum of those rows. Rows that are left out are
    never listed: their totals come from `shapley`.

    Parameters
    ----------
    game : Game
        A game of up to 100 players. Its values may hold symbols.
    method : {"permutations", "coalitions", "dividends", "pivots"}
        The table of arrival orders; each player's coalitions with marginal, weight and term;
        dividends and their shares; or, for a simple game, the pivot of each order.
    player : optional
        Show this player's working alone.
    max_rows : int or None
        The most rows in a table. None shows them all.

    Returns
    -------
    Derivation
        It prints as text, displays in a notebook, and has `to_markdown`, `to_latex`, `to_html`
        and the `result`.

    References
    ----------
    Shapley, L. S. (1953). A value for n-person games. *Contributions to the Theory of Games II*,
    307-317.

    Shapley, L. S. and Shubik, M. (1954). A method for evaluating the distribution of power in a
    committee system. *American Political Science Review* 48(3), 787-792.

    Harsanyi, J. C. (1963). A simplified bargaining model for the n-person cooperative game.
    *International Economic Review* 4(2), 194-220.

    Examples
    --------
    >>> import shapgame as sg
    >>> print(sg.derive(sg.Game({"A": 5, "B": 3, "A,B": 10})).to_markdown())
    ### Shapley value by arrival orders
    ...
    | Order | A | B | Total |
    | :-- | --: | --: | --: |
    | A → B | 5 | 5 | 10 |
    | B → A | 7 | 3 | 10 |
    | **Sum** | **12** | **8** | **20** |
    | **Mean** | **6** | **4** | **10** |
    ...
    """
    expect_game(game)
    expect_one_of(method, "method", _TITLES)
    if max_rows is not None:
        max_rows = whole_number(max_rows, "max_rows", least=1)
    if game.n > MAX_DERIVED_PLAYERS:
        raise LimitError(
            f"The working is shown for up to {MAX_DERIVED_PLAYERS} players, and this game has "
            f"{game.n:,}. shapley(game) gives the result alone."
        )
    tables = ShapleyTables(game, player, max_rows)
    steps = getattr(tables, method)()
    payoffs = [tables.payoff(i) for i in range(game.n)]
    result = Allocation.of(game, payoffs, TITLE, tables.v.measured)
    heading = Heading(f"{TITLE} by {_TITLES[method]}")
    return Derivation([heading, *steps, *tables.efficiency(result)], result)

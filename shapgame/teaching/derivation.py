"""The working of a concept, as a textbook prints it."""

from collections.abc import Mapping
from typing import Any

from shapgame.arguments import whole_number
from shapgame.display import Document, Heading
from shapgame.errors import LimitError
from shapgame.games.coalitions import Player
from shapgame.games.game import Game
from shapgame.teaching.forms import Form, solved_blocks
from shapgame.teaching.model.arguments import Work, work_of
from shapgame.teaching.model.working import Working
from shapgame.teaching.workings.catalogue import working_for

MAX_DERIVED_PLAYERS = 100


class Derivation(Document):
    """The working of a concept, as `derive` returns it.

    It prints as text, displays in a notebook, and has `to_markdown`, `to_latex`, `to_html` and
    `to_json`.

    Attributes
    ----------
    result
        What the working arrives at, as the concept's own function returns it.
    work : dict
        All that it shows, as arguments for `check_work`.

    Examples
    --------
    >>> import shapgame as sg
    >>> working = sg.derive(sg.Game({"A": 5, "B": 3, "A,B": 10}), "dividends")
    >>> working.result, working.work["values"]
    ({'A': 6, 'B': 4}, {'A': 6, 'B': 4})
    >>> working.to_json()["result"]
    {'A': '6', 'B': '4'}
    """

    def __init__(self, working: Working) -> None:
        by = f" by {working.methods[working.method]}" if working.methods else ""
        super().__init__([Heading(working.title + by), *solved_blocks(working, working.parts())])
        self._working, self.result = working, working.result

    @property
    def work(self) -> Work:
        return work_of(self._working)

    def blank(self) -> Form:
        """Return the same tables with their cells left to fill in."""
        return Form(self._working)

    def to_json(self) -> dict[str, Any]:
        """Return the `result`, and the `steps`: each paragraph as a string, each table as rows."""
        return {"result": result_to_json(self.result), "steps": super().to_json()}


def result_to_json(result: Any) -> Any:
    """Return a concept's result as plain data. A property's is True or False already."""
    return result if isinstance(result, bool) else result.to_json()


def derive(
    game: Game,
    method: str | None = None,
    *,
    concept: str = "shapley",
    options: Mapping[str, Any] | None = None,
    player: Player | None = None,
    max_rows: int | None = 32,
) -> Derivation:
    """Show the working of a concept, step by step, as a student is expected to write it.

    The Shapley value gives each player the mean, over all orders of arrival, of what their arrival
    adds. Each `method` is one way to lay that sum out by hand, and ends with the efficiency check.

    Parameters
    ----------
    game : Game
        Of up to 100 players for the Shapley value, whose values may hold symbols. The manual gives
        the other concepts' limits.
    method : {"permutations", "coalitions", "dividends", "pivots"}, optional
        For the Shapley value: the table of arrival orders; each player's coalitions with marginal,
        weight and term; dividends and their shares; or, for a simple game, the pivot of each order.
    concept : str
        A concept that has a working, such as "shapley", "banzhaf_normalized" or "tau".
    options : mapping, optional
        The concept's own arguments, such as its `unions`.
    player : optional
        Show this player's working alone, where it can be taken apart from the others'.
    max_rows : int or None
        The most rows in a table. None shows them all. The totals always cover every row.

    Returns
    -------
    Derivation
        It prints as text, displays in a notebook, and has `to_markdown`, `to_latex`, `to_html`,
        the `result`, the `work` and a `blank` form.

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
    if max_rows is not None:
        max_rows = whole_number(max_rows, "max_rows", least=1)
    working = working_for(game, concept, options, method, player, max_rows)
    if game.n > MAX_DERIVED_PLAYERS:
        raise LimitError(
            f"The working is shown for up to {MAX_DERIVED_PLAYERS} players, and this game has "
            f"{game.n:,}. shapley(game) gives the result alone."
        )
    return Derivation(working)

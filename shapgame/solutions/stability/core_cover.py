"""The core cover: the efficient payoffs between the minimal rights and the utopia payoffs."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from shapgame.display import Inline
from shapgame.display.numbers import distinct_texts
from shapgame.exact.numbers import Exact
from shapgame.exact.vector import Vector
from shapgame.games.game import Game
from shapgame.solutions.allocation import Allocation, Payoffs
from shapgame.solutions.engine.programs.double_description import (
    Cone,
    check_vertex_players,
    exact_points,
)
from shapgame.solutions.stability.polytope import Polytope
from shapgame.solutions.values.tau import (
    minimal_rights,
    minimal_rights_by_definition,
    tau,
    utopia_payoffs,
    utopia_payoffs_by_definition,
)
from shapgame.wording import named


def core_cover_by_definition(game: Game, x: Payoffs) -> bool:
    """Whether x shares out v(N), and m ≤ x ≤ M; in a cost game, M ≤ x ≤ m."""
    m, M = minimal_rights_by_definition(game), utopia_payoffs_by_definition(game)
    low, high = (M, m) if game.cost else (m, M)
    return sum(x.values()) == game.worth and all(low[i] <= x[i] <= high[i] for i in game.players)


class CoreCover(Polytope):
    """A box, cut by the plane of efficient payoffs."""

    title = "Core cover"

    @cached_property
    def _box(self) -> tuple[Allocation, Allocation]:
        rights, utopia = minimal_rights(self._game), utopia_payoffs(self._game)
        return (utopia, rights) if self._game.cost else (rights, utopia)

    @property
    def measured(self) -> bool:
        return any(bounds.measured for bounds in self._box)

    @cached_property
    def _obstacle(self) -> str | None:
        """Why the set is empty, if it is."""
        (low, high), worth = self._box, self._game.worth
        verb = "pay" if self._game.cost else "get"
        for player in self._game.players:
            if low[player] > high[player]:
                least, most = distinct_texts(low[player], high[player], self.measured)
                return f"{named(player)} would have to {verb} at least {least} and at most {most}"
        if not low.total <= worth <= high.total:
            word, bound = ("least", low.total) if worth < low.total else ("most", high.total)
            total, shared = distinct_texts(bound, worth, self.measured)
            return f"the players would have to {verb} at {word} {total}, with {shared} to share"
        return None

    @property
    def is_empty(self) -> bool:
        return self._obstacle is not None

    def summary(self) -> Inline:
        if self.is_empty:
            return f"The core cover is empty: {self._obstacle}."
        return super().summary()

    def _holds(self, x: Allocation) -> bool:
        low, high = self._box
        return x.total == self._game.worth and all(low[i] <= x[i] <= high[i] for i in x)

    def _some_point(self) -> Allocation:
        return self._allocation(tau(self._game).values())

    def _extreme_points(self) -> Iterable[Sequence[Exact]]:
        n, (low, high) = self._game.n, self._box
        check_vertex_players(n)
        amounts = Vector.from_expressions([*low.values(), *high.values(), self._game.worth])
        bounds = amounts.numerators().astype(object)
        axes = np.eye(n, dtype=np.int64).astype(object) * amounts.denominator
        efficient = np.array([*axes.sum(axis=0), -bounds[-1]], dtype=object)
        positive = np.array([0] * n + [1], dtype=object)
        above, below = np.column_stack([axes, -bounds[:n]]), np.column_stack([-axes, bounds[n:-1]])
        cone = Cone.whole(n + 1).cut([positive, efficient, -efficient, *above, *below])
        return exact_points(cone.rays)


def core_cover(game: Game) -> CoreCover:
    """Return the efficient payoffs between the `minimal_rights` and the `utopia_payoffs`.

    It holds the core, and is not empty just if the game has a tau value.

    Parameters
    ----------
    game : Game

    Returns
    -------
    Polytope
        A set, with `in`, `.is_empty` and `.vertices`. Its `.point` is the tau value.

    References
    ----------
    Tijs, S. H. and Lipperts, F. A. S. (1982). The hypercube and the core cover of n-person
    cooperative games. *Cahiers du Centre d'Études de Recherche Opérationnelle* 24, 27-37.

    Examples
    --------
    >>> import shapgame as sg
    >>> sg.core_cover(sg.Game({"A,B": 9, "A,C": 4, "B,C": 7, "A,B,C": 11}, default=0)).vertices
    ({'A': 2, 'B': 7, 'C': 2}, {'A': 4, 'B': 5, 'C': 2}, {'A': 4, 'B': 7, 'C': 0})
    """
    return CoreCover(game)

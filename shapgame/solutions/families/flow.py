"""Flow games: paying the arcs of a least cut their capacities gives a point in the core."""

from collections.abc import Sequence

import numpy as np
import sympy

from shapgame.exact.numbers import Exact
from shapgame.games.families.flow import FlowGame
from shapgame.solutions.shortcuts import core_point, why_totally_balanced


@core_point.register
def _least_cut(game: FlowGame) -> Sequence[Exact] | None:
    """No coalition can send more than the capacity that it has in the cut (Kalai and Zemel).

    Public arcs in the cut earn something that no player has a right to. So this works only if they
    hold just the baseline, and otherwise the core may be empty.
    """
    capacities = game.capacities.numerators().astype(object)
    public = np.where(np.array(game.owners) == game.n, capacities, 0)
    # The second term is too small to do more than choose, of the least cuts, the least public.
    weights = capacities * (public.sum() + 1) + public
    cut = game.network.maximum_flow(weights[:, None])[1][:, 0]
    earned = [sympy.S.Zero] * (game.n + 1)
    for i in np.flatnonzero(cut).tolist():
        earned[game.owners[i]] += game.capacities[i]
    return earned[:-1] if earned[-1] == game.baseline else None


@why_totally_balanced.register
def _every_subgame(game: FlowGame) -> str | None:
    if game.n in game.owners:  # some arc is public
        return None
    return "so is every flow game without public arcs (Kalai and Zemel, 1982)"

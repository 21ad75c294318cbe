"""Simple and compound games: power from the diagram, and a core for the veto players."""

from collections.abc import Mapping, Sequence

import sympy

from shapgame.errors import LimitError
from shapgame.exact.numbers import Exact
from shapgame.games.coalitions import MAX_PLAYERS
from shapgame.games.families.simple import VotingGame
from shapgame.games.properties.roles import veto_players
from shapgame.solutions.engine.counting.by_diagram import tally_by_size
from shapgame.solutions.engine.marginal_sums import MarginalSums, marginal_sums, marginal_totals
from shapgame.solutions.shortcuts import (
    alone_or_without_one,
    balanced_collection,
    core_nucleolus,
    core_tests,
    minimal_counts,
    why_totally_balanced,
)


@marginal_sums.register
def _swings_by_size(game: VotingGame) -> MarginalSums:
    return MarginalSums(tally_by_size(game.diagram, "swings"))


@marginal_totals.register
def _swings(game: VotingGame) -> MarginalSums:
    return MarginalSums([[count] for count in game.diagram.tally("swings")])


@minimal_counts.register
def minimal_by_diagram(game: VotingGame) -> Sequence[Sequence[int]] | None:
    try:
        return [[0, *row] for row in tally_by_size(game.minimal_diagram, "members")]
    except LimitError:
        if game.n > MAX_PLAYERS:
            raise
        return None


@core_nucleolus.register
def _veto(game: VotingGame) -> Sequence[Exact] | None:
    """The veto players share equally."""
    vetoes = set(veto_players(game))
    if not vetoes:
        return None
    return [sympy.Rational(int(player in vetoes), len(vetoes)) for player in game.players]


@balanced_collection.register
def _all_but_one(game: VotingGame) -> Mapping[int, Exact] | None:
    """If nobody has a veto, every coalition of all but one wins."""
    if veto_players(game):
        return None
    everyone = (1 << game.n) - 1
    return {everyone ^ 1 << i: sympy.Rational(1, game.n - 1) for i in range(game.n)}


@why_totally_balanced.register
def _every_subgame(game: VotingGame) -> str | None:
    if not veto_players(game):
        return None
    return "in every subgame that can win, giving all to a veto player is in the core"


core_tests.register(VotingGame, alone_or_without_one)

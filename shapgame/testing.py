"""Assertions and Hypothesis strategies for testing allocation rules.

Hypothesis is imported only when a strategy is asked for.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from shapgame.checks.rules.axioms import Axioms, Rule, expect_count
from shapgame.checks.rules.search import MAX_SEARCH_PLAYERS, check_rule
from shapgame.errors import LimitError, require
from shapgame.games import reshaping as shapes
from shapgame.games.families.random import letters
from shapgame.games.game import Game

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

__all__ = [
    "assert_axioms",
    "game_pairs",
    "games",
    "games_with_dummy",
    "games_with_null_player",
    "games_with_symmetric_pair",
]


def assert_axioms(rule: Rule, axioms: Axioms = None, **options: Any) -> None:
    """Raise `AssertionError`, with the counterexample, unless `check_rule` comes out right.

    The options are those of `check_rule`.

    Examples
    --------
    >>> from shapgame import shapley
    >>> assert_axioms(shapley)
    """
    __tracebackhide__ = True  # pytest then points at the caller
    report = check_rule(rule, axioms, **options)
    if not report.ok:
        raise AssertionError(report.to_text())


def _strategies() -> Any:
    return require("hypothesis.strategies", "A strategy for games", "dev")


def _of_size(n: int, values: Any) -> Any:
    st = _strategies()
    if values is None:  # small integers tie often; the others try signs, scales and fractions
        values = st.integers(-3, 3) | st.integers() | st.fractions(max_denominator=12)
    tables = st.lists(values, min_size=2**n - 1, max_size=2**n - 1)
    return tables.map(lambda table: Game.from_array(table, letters(n), order="binary"))


def _by_size(low: int, high: int, build: Callable[[int], Any]) -> SearchStrategy[Any]:
    expect_count("min_players", low)
    expect_count("max_players", high, low)
    if high > MAX_SEARCH_PLAYERS:
        raise LimitError(f"Games are drawn with up to {MAX_SEARCH_PLAYERS} players, not {high}.")
    strategy: SearchStrategy[Any] = _strategies().integers(low, high).flatmap(build)
    return strategy


def games(
    min_players: int = 1, max_players: int = 5, values: SearchStrategy[Any] | None = None
) -> SearchStrategy[Game]:
    """Draw games on the players A, B, ... with v(∅) = 0, and the other values from `values`.

    Examples
    --------
    >>> from hypothesis import given
    >>> from shapgame import shapley
    >>> @given(games(max_players=3))
    ... def test_efficiency(game):
    ...     assert shapley(game).total == game.worth
    >>> test_efficiency()
    """
    return _by_size(min_players, max_players, lambda n: _of_size(n, values))


def game_pairs(
    min_players: int = 1, max_players: int = 5, values: SearchStrategy[Any] | None = None
) -> SearchStrategy[tuple[Game, Game]]:
    """Draw two games on the same players."""
    tuples = _strategies().tuples
    return _by_size(min_players, max_players, lambda n: tuples(*[_of_size(n, values)] * 2))


def _shaped(
    shape: Callable[..., Game], count: int, low: int, high: int, values: Any
) -> SearchStrategy[Any]:
    st = _strategies()

    def build(game: Game, order: list[str]) -> tuple[Any, ...]:
        return shape(game, *order[:count]), *order[:count]

    return _by_size(
        max(low, count),
        high,
        lambda n: st.builds(build, _of_size(n, values), st.permutations(letters(n))),
    )


def games_with_null_player(
    min_players: int = 1, max_players: int = 5, values: SearchStrategy[Any] | None = None
) -> SearchStrategy[tuple[Game, str]]:
    """Draw (game, player), where the player adds nothing to any coalition."""
    return _shaped(shapes.with_null, 1, min_players, max_players, values)


def games_with_dummy(
    min_players: int = 1, max_players: int = 5, values: SearchStrategy[Any] | None = None
) -> SearchStrategy[tuple[Game, str]]:
    """Draw (game, player), where the player always adds their stand-alone worth."""
    return _shaped(shapes.with_dummy, 1, min_players, max_players, values)


def games_with_symmetric_pair(
    min_players: int = 2, max_players: int = 5, values: SearchStrategy[Any] | None = None
) -> SearchStrategy[tuple[Game, str, str]]:
    """Draw (game, player, player), where the two are interchangeable."""
    return _shaped(shapes.with_twins, 2, min_players, max_players, values)

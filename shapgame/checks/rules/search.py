"""Searching for a game on which a rule breaks an axiom."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from random import Random
from typing import Any

from shapgame.arguments import whole_number
from shapgame.checks.report import Report
from shapgame.checks.rules.axioms import Axiom, Axioms, Rule, expect_rule, read_axioms
from shapgame.checks.rules.evaluate_axiom import CRASH, Evaluator, Instance, Violation, refutation
from shapgame.checks.rules.sample_games import sample_sizes, samples
from shapgame.checks.rules.shrinking import shrink
from shapgame.display import number_text
from shapgame.errors import InputError, LimitError, UndefinedError
from shapgame.games.coalitions import check_table_size
from shapgame.games.game import Game, expect_game
from shapgame.wording import counted, listed

DEFAULT_GAMES = 200
MAX_SEARCH_PLAYERS = 12
_PARTNERS = 4  # a given game is combined with this many others, itself included


@dataclass
class _Tally:
    """How one axiom has fared."""

    axiom: Axiom
    passed: int = 0
    skipped: int = 0
    violation: Violation | None = None

    def outcome(self) -> str:
        if self.violation:
            return "fails"
        passed, skipped = counted(self.passed, "game"), counted(self.skipped, "game")
        if not self.passed:
            return f"undefined on all {skipped}" if self.skipped else "not exercised"
        if self.skipped:
            return f"no counterexample in {passed} ({self.skipped:,} more skipped as undefined)"
        return f"no counterexample in {passed}"


Round = Iterable[tuple[_Tally, Iterable[Instance]]]


def _generated(tallies: Sequence[_Tally], sizes: list[int], seed: int) -> Iterator[Round]:
    together = max(2, *(tally.axiom.games for tally in tallies))
    rng = Random(seed)
    for games in samples(rng, sizes, together):
        players = rng.sample(games[0].players, games[0].n)
        yield [
            (tally, [Instance(games[: tally.axiom.games], players[: tally.axiom.players])])
            for tally in tallies
            if tally.axiom.players <= len(players)
        ]


def _instances_of(axiom: Axiom, game: Game, others: Sequence[Game]) -> Iterator[Instance]:
    """Yield the instances that a given game holds as it stands."""
    for players in permutations(game.players, axiom.players):
        if axiom.shape is None or axiom.shape(game, *players) == game:
            for k in range(min(len(others), _PARTNERS) if axiom.games > 1 else 1):
                rest = (others[(k + j) % len(others)] for j in range(axiom.games - 1))
                yield Instance([game, *(other.reorder(game.players) for other in rest)], players)


def _given(tallies: Sequence[_Tally], games: list[Game]) -> Iterator[Round]:
    alike: dict[Any, list[Game]] = {}
    for game in games:
        expect_game(game)
        check_table_size(game.n)  # before any game is tried
        alike.setdefault((frozenset(game.players), game.cost), []).append(game)
    for group in alike.values():
        for k, game in enumerate(group):
            others = [group[(k + j) % len(group)] for j in range(min(len(group), _PARTNERS))]
            yield [(tally, _instances_of(tally.axiom, game, others)) for tally in tallies]


def _report(tallies: Sequence[_Tally], crash: Violation | None, count: int, allowed: Any) -> Report:
    outcomes = {tally.axiom.name: tally.outcome() for tally in tallies}
    within = ""
    if allowed:
        share = number_text(allowed, measured=True)
        within = f" Payoffs may be off by {share} of the largest value, or of 1."
    failed = [tally.violation for tally in tallies if tally.violation]
    if violations := failed + ([crash] if crash else []):
        return refutation(violations, outcomes, within)
    if untested := [tally.axiom.name for tally in tallies if not tally.passed]:
        message = f"No game tested {listed(untested)}: the rule is undefined, or the axiom silent."
        return Report("undecided", message, (), outcomes)
    skipped = max(tally.skipped for tally in tallies)
    tested = max(tally.passed for tally in tallies) if skipped else count
    message = f"There is no counterexample in {counted(tested, 'game')}. That is no proof."
    if skipped:
        message += f" Up to {skipped:,} for an axiom were skipped, as the rule is undefined there."
    return Report("right", message + within, (), outcomes)


def check_rule(
    rule: Rule,
    axioms: Axioms = None,
    games: Iterable[Game] | int | None = None,
    seed: int = 0,
    *,
    tolerance: Any = None,
    max_players: int = 7,
) -> Report:
    """Search for games on which an allocation rule breaks an axiom, and shrink what turns up.

    The verdict is "right" if there is no counterexample, which is no proof. Games where the rule
    raises `UndefinedError` are skipped; any other error is a finding. An axiom that no game tests
    leaves the verdict "undecided".

    Parameters
    ----------
    rule : callable
        Takes a `Game`, and returns payoffs as a mapping or in player order.
    axioms : names or Axiom objects, or "all"
        By default efficiency, dummy, symmetry and additivity. `AXIOMS` lists the rest.
    games : int or iterable of Game
        How many games to generate (200 by default), or your own, which are used as they stand
        and not shrunk. Generated games have the players A, B, ... and v(∅) = 0.
    seed : int
        Picks the generated games. The same seed always gives the same report.
    tolerance : number, optional
        The error to overlook, as a share of the largest value in the games, or of 1 if that is
        more. By default 0 for an exact rule, 1e-9 for floats and 1e-5 for float32.
    max_players : int
        The size of the largest generated games.

    Returns
    -------
    Report
        One finding for each axiom that fails. Its witness is the game, or the tuple of games,
        that the rule was run on.

    References
    ----------
    Shapley, L. S. (1953). A value for n-person games. *Contributions to the Theory of Games II*,
    307-317.

    Young, H. P. (1985). Monotonic solutions of cooperative games. *International Journal of Game
    Theory*, 14, 65-72.

    Myerson, R. B. (1980). Conference structures and fair allocation rules. *International Journal
    of Game Theory*, 9, 169-182.

    Examples
    --------
    >>> import shapgame as sg
    >>> report = sg.check_rule(lambda game: [game.worth / game.n] * game.n)
    >>> report.findings[0].message
    'Dummy: The payoff of ..., who always adds the same, is 1/2, and should be ....'
    """
    expect_rule(rule)
    tallies = [_Tally(axiom) for axiom in read_axioms(axioms)]
    evaluator = Evaluator(rule, tolerance)
    seed = whole_number(seed, "seed")
    max_players = whole_number(max_players, "max_players", least=1)
    if given := isinstance(games, Game | Iterable):
        own = [games] if isinstance(games, Game) else list(games)
        if not own:
            raise InputError("games is empty. Give some games, or None to generate them.")
        rounds = _given(tallies, own)
    else:
        count = DEFAULT_GAMES if games is None else whole_number(games, "games", least=1)
        if max_players > MAX_SEARCH_PLAYERS:
            raise LimitError(
                f"Games are generated with up to {MAX_SEARCH_PLAYERS} players, not {max_players}. "
                "Pass larger ones as games=."
            )
        rounds = _generated(tallies, sample_sizes(count, max_players), seed)

    def smallest(axiom: Axiom, instance: Instance, violation: Violation) -> Violation:
        return violation if given else shrink(evaluator, axiom, instance, violation)

    crash, count = None, 0
    for tests in rounds:
        count += 1
        for tally, instances in tests:
            if tally.violation:
                continue
            passed = skipped = False
            for instance in instances:
                try:
                    result = evaluator.evaluate(tally.axiom, instance)
                except UndefinedError:
                    skipped = True
                    continue
                if not isinstance(result, Violation):
                    passed |= result
                elif result.subject != CRASH:
                    tally.violation = smallest(tally.axiom, instance, result)
                    break
                elif crash is None:
                    crash = smallest(tally.axiom, instance, result)
            tally.passed += passed
            tally.skipped += skipped and not passed
    return _report(tallies, crash, count, evaluator.allowed)

"""Searching for a game on which a rule breaks an axiom."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from shapgame.arguments import whole_number
from shapgame.checks.report import Report
from shapgame.checks.rules.axioms import Axiom, Axioms, Rule, built_in, expect_rule, read_axioms
from shapgame.checks.rules.classes import GameClass, read_class
from shapgame.checks.rules.evaluate_axiom import (
    CRASH,
    DOES_NOT_APPLY,
    Evaluator,
    Instance,
    Violation,
    has_no_instance,
    refutation,
)
from shapgame.checks.rules.sample_games import sample_sizes, samples
from shapgame.checks.rules.shrinking import shrink
from shapgame.display import Block, Bold, Paragraph, number_text, printable
from shapgame.errors import InputError, LimitError, UndefinedError
from shapgame.games.coalitions import check_table_size
from shapgame.games.game import Game, expect_game
from shapgame.wording import counted, listed

DEFAULT_GAMES = 200
DEFAULT_GAMES_OF_A_CLASS = 500  # its counterexamples are rarer
MAX_SEARCH_PLAYERS = 12
_ATTEMPTS = 10  # at most this many games are generated for each that is asked for
_PARTNERS = 4  # a given game is combined with this many others, itself included
_COALITIONS = 4  # how many are picked at random, besides those that lack one player
_COMPARE_WITH_HIGHER = built_in(
    "marginality", "strong monotonicity", "aggregate monotonicity", "coalitional monotonicity"
)


class NothingFound(Report):
    """A search without a counterexample. It is `ok`, but is not headed "Right"."""

    def __repr__(self) -> str:
        return printable(f"<Report: no counterexample found. {self.message}>")

    def blocks(self) -> Sequence[Block]:
        headline = Paragraph((Bold("No counterexample found."), " ", self.message))
        return [headline, *super().blocks()[1:]]


@dataclass
class _Tally:
    """How one axiom has fared."""

    axiom: Axiom
    applies: bool
    passed: int = 0
    skipped: int = 0
    violation: Violation | None = None

    def is_open(self, wanted: float) -> bool:
        return self.applies and not self.violation and self.passed < wanted

    def outcome(self) -> str:
        if self.violation:
            return "fails"
        if not self.applies:
            return DOES_NOT_APPLY
        passed, skipped = counted(self.passed, "game"), counted(self.skipped, "game")
        if not self.passed:
            return f"undefined on all {skipped}" if self.skipped else "not exercised"
        if self.skipped:
            return f"no counterexample in {passed} ({self.skipped:,} more skipped as undefined)"
        return f"no counterexample in {passed}"


Round = Iterable[tuple[_Tally, Iterable[Instance]]]


def random_instances(rng: Random, axiom: Axiom, games: Sequence[Game]) -> Iterator[Instance]:
    """Yield some instances of an axiom in generated games."""
    first, games = games[0], games[: axiom.games]
    if axiom.players > first.n:
        return
    choices = [rng.sample(first.players, axiom.players)]
    if axiom.shape and type(first) is not Game:  # reshaped, it would no longer be of its family
        choices += [list(p) for p, _ in axiom.choices(first) if axiom.shaped(first, p) is first]
    everyone = (1 << first.n) - 1
    masks = [everyone ^ 1 << i for i in range(first.n) if first.n > 1]
    masks += [rng.randint(1, everyone) for _ in range(_COALITIONS)]
    for players in choices[:_PARTNERS]:
        if not axiom.coalitions:
            yield Instance(games, players)
            continue
        for mask in dict.fromkeys(masks):
            others = rng.choices(masks, k=axiom.coalitions - 1)
            yield Instance(games, players, [first.coalition(m) for m in (mask, *others)])


def _generated(
    tallies: Sequence[_Tally], sizes: list[int], seed: int, among: GameClass | None
) -> Iterator[Round]:
    """Go on until each axiom has applied to as many games as there are sizes, or give up."""
    together = max(2, *(tally.axiom.games for tally in tallies))
    rng = Random(seed)
    further = rng.choices(sizes, k=(_ATTEMPTS - 1) * len(sizes))
    for k, games in enumerate(samples(rng, sizes + further, together, among)):
        if not any(tally.is_open(len(sizes)) for tally in tallies):
            return
        # With a generator of its own, an axiom meets the same instances whichever others are asked.
        yield [
            (tally, random_instances(Random(f"{seed} {k}"), tally.axiom, games))
            for tally in tallies
            if tally.is_open(len(sizes))
        ]


def _instances_of(axiom: Axiom, game: Game, others: Sequence[Game]) -> Iterator[Instance]:
    """Yield the instances that a given game holds as it stands."""
    others = [other.reorder(game.players) for other in others]
    if axiom in _COMPARE_WITH_HIGHER:  # so that a game on its own is not just compared with itself
        others += [game + other for other in others]
    for players, coalitions in axiom.choices(game):
        if axiom.shaped(game, players) is game:
            for k in range(len(others) if axiom.games > 1 else 1):
                rest = (others[(k + j) % len(others)] for j in range(axiom.games - 1))
                yield Instance([game, *rest], players, coalitions)


def _given(tallies: Sequence[_Tally], games: list[Game]) -> Iterator[Round]:
    alike: dict[Any, list[Game]] = {}
    for game in games:
        expect_game(game)
        check_table_size(game.n)  # before any game is tried
        alike.setdefault((frozenset(game.players), game.cost), []).append(game)
    for group in alike.values():
        for k, game in enumerate(group):
            others = [group[(k + j) % len(group)] for j in range(min(len(group), _PARTNERS))]
            yield [
                (tally, _instances_of(tally.axiom, game, others))
                for tally in tallies
                if tally.is_open(len(games))
            ]


def _report(
    tallies: Sequence[_Tally], crash: Violation | None, evaluator: Evaluator, tolerance: Any
) -> Report:
    outcomes, among = {tally.axiom.name: tally.outcome() for tally in tallies}, evaluator.among
    within = ""
    if evaluator.allowed:
        share = number_text(evaluator.allowed, measured=True)
        within = f" Payoffs may be off by {share} of the largest value"
        within += "." if tolerance is None else ", or of 1."
    failed = [tally.violation for tally in tallies if tally.violation]
    if violations := failed + ([crash] if crash else []):
        return refutation(violations, outcomes, among, within)
    applying = [tally for tally in tallies if tally.applies] or tallies
    if untested := [tally.axiom.name for tally in applying if not tally.passed]:
        message = f"No game tested {listed(untested)}: the rule is undefined, or the axiom silent."
        return Report("undecided", message, (), outcomes)
    fewest, most = (end(tally.passed for tally in applying) for end in (min, max))
    tested = counted(most, f"{among.name} game" if among else "game")
    if fewest < most:
        tested = f"{fewest:,} to {tested}, depending on the axiom"
    message = f"There is no counterexample in {tested}. That is no proof."
    if skipped := max(tally.skipped for tally in tallies):
        message += f" Up to {skipped:,} for an axiom were skipped, as the rule is undefined there."
    if silent := [tally.axiom.name for tally in tallies if not tally.applies]:
        message += f" The class has no instance of {listed(silent)}."
    return NothingFound("right", message + within, (), outcomes)


def check_rule(
    rule: Rule,
    axioms: Axioms = None,
    games: Iterable[Game] | int | None = None,
    seed: int = 0,
    *,
    among: str | None = None,
    tolerance: Any = None,
    max_players: int = 7,
) -> Report:
    """Search for games on which an allocation rule breaks an axiom, and shrink what turns up.

    The report is `ok` if no counterexample is found, which is no proof. Games where the rule raises
    `UndefinedError` are skipped; any other error is a finding. An axiom that no game tests leaves
    the verdict "undecided".

    Parameters
    ----------
    rule : callable
        Takes a `Game`, and returns payoffs as a mapping or in player order.
    axioms : names or Axiom objects, or "all"
        By default efficiency, dummy, symmetry and additivity. `AXIOMS` lists the rest.
    games : int or iterable of Game
        How many games each axiom should apply to (by default 200, and 500 in a class), for which
        up to ten times as many are generated. They have the players A, B, ..., and include costs,
        baselines, floats and the families. Or your own, used as they stand and not shrunk.
    seed : int
        Picks the generated games. The same seed always gives the same report.
    among : {"monotone", "superadditive", "convex", "balanced", "simple", "weighted"}, optional
        Keep to this class of profit games. Every game that an axiom compares is of the class.
    tolerance : number, optional
        The error to overlook, as a share of the largest value net of the baseline. By default 0 for
        an exact rule, 1e-9 for floats and 1e-5 for float32. One that you give holds as an absolute
        error too.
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
    >>> sg.check_rule(sg.tau, "core selection", among="convex").message
    'Among convex games, the rule fails core selection.'
    """
    expect_rule(rule)
    kind = read_class(among)
    tallies = [_Tally(axiom, not has_no_instance(axiom, kind)) for axiom in read_axioms(axioms)]
    evaluator = Evaluator(rule, tolerance, kind)
    seed = whole_number(seed, "seed")
    max_players = whole_number(max_players, "max_players", least=1)
    if given := isinstance(games, Game | Iterable):
        own = [games] if isinstance(games, Game) else list(games)
        if not own:
            raise InputError("games is empty. Give some games, or None to generate them.")
        rounds = _given(tallies, own)
    else:
        default = DEFAULT_GAMES_OF_A_CLASS if kind else DEFAULT_GAMES
        count = default if games is None else whole_number(games, "games", least=1)
        if max_players > MAX_SEARCH_PLAYERS:
            raise LimitError(
                f"Games are generated with up to {MAX_SEARCH_PLAYERS} players, not {max_players}. "
                "Pass larger ones as games=."
            )
        rounds = _generated(tallies, sample_sizes(count, max_players, kind), seed, kind)

    def smallest(axiom: Axiom, instance: Instance, violation: Violation) -> Violation:
        return violation if given else shrink(evaluator, axiom, instance, violation)

    crash = None
    for tests in rounds:
        for tally, instances in tests:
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
    return _report(tallies, crash, evaluator, tolerance)

"""Reading a rule's payoffs as linear formulas, by running it on a game of unknowns."""

from collections.abc import Iterator
from random import Random

from shapgame.checks.rules.axioms import Axiom, Claim, Rule, Solve
from shapgame.checks.rules.chance import global_random_states, refers_to_chance
from shapgame.checks.rules.evaluate_axiom import Evaluator, Instance
from shapgame.checks.rules.linear_forms import (
    LinearForm,
    combine,
    form_of,
    recording_refusals,
    refuse,
    unknown_game,
    value_of,
)
from shapgame.checks.rules.sample_games import samples
from shapgame.errors import UndefinedError
from shapgame.exact.numbers import divide
from shapgame.exact.vector import Vector
from shapgame.games.coalitions import Player
from shapgame.games.game import Game
from shapgame.solutions.allocation import Allocation, in_player_order
from shapgame.wording import quoted

_SAMPLED_GAMES = 26  # two of each family, most of which are full of ties and zeros
_CONSTANT_LEVELS = (0, 1)  # in these games every coalition ties with every other
CONFIRMING_GAMES = _SAMPLED_GAMES + len(_CONSTANT_LEVELS)


class NoFormula(Exception):
    """Says what the rule does that a proof cannot follow, to complete "The rule ..."."""


class Formulas:
    """A rule's payoffs as linear forms in the values, for each set of players that is needed."""

    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        self._forms: dict[tuple[tuple[Player, ...], bool], list[LinearForm]] = {}
        self.evaluator = Evaluator(rule)

    def _run(self, players: tuple[Player, ...], cost: bool = False) -> list[LinearForm]:
        """Run the rule on unknowns."""
        game = unknown_game(players, cost)
        try:
            with recording_refusals() as refusals:
                forms = [form_of(payoff) for payoff in in_player_order(game, self._rule(game))]
        except Exception as error:
            text = quoted(str(error), 80)
            refusals.append(f"raises {type(error).__name__} on unknown values ({text})")
        if refusals:
            raise NoFormula(refusals[0])
        return forms

    def _agrees(self, players: tuple[Player, ...], cost: bool, forms: list[LinearForm]) -> bool:
        """Compare with the rule on numbers, in case it told unknowns from numbers unseen."""

        def agreement(rule: Solve, game: Game) -> Iterator[Claim]:
            values, q = game.table.numerators().tolist(), game.table.denominator
            for found, (terms, denominator) in zip(rule(game).values(), forms, strict=True):
                total = sum(c * (q if v is None else values[v[1]]) for v, c in terms.items())
                yield Claim("The payoff", found, "==", divide(total, denominator * q))

        n, axiom = len(players), Axiom("agreement", agreement)
        tables = [game.table for (game,) in samples(Random(0), [n] * _SAMPLED_GAMES, 1)]
        tables += [Vector.from_integers([0] + [level] * (2**n - 1)) for level in _CONSTANT_LEVELS]
        instances = (Instance([Game.from_vector(table, players, cost)], ()) for table in tables)
        try:
            return all(self.evaluator.evaluate(axiom, instance) is True for instance in instances)
        except UndefinedError:
            return False

    def of(self, players: tuple[Player, ...], cost: bool = False) -> list[LinearForm]:
        """Return each player's payoff, in the variables (0, mask), or raise `NoFormula`."""
        if (players, cost) not in self._forms:
            states = global_random_states()
            forms = self._run(players, cost)
            agrees = self._agrees(players, cost, forms)
            if global_random_states() != states or refers_to_chance(self._rule):
                raise NoFormula("uses random numbers or the clock")
            if not agrees:
                raise NoFormula("treats some games of numbers otherwise than the unknown game")
            self._forms[players, cost] = forms
        return self._forms[players, cost]

    def _same_for(self, players: tuple[Player, ...], cost: bool, forms: list[LinearForm]) -> bool:
        try:
            return self._run(players, cost) == forms
        except NoFormula:
            return False

    def dependence(self, players: tuple[Player, ...]) -> str | None:
        """Say what the formulas depend on besides the values, if anything: names, or costs."""
        forms = self.of(players)
        numbered = tuple(f"Player {k + 1}" for k in range(len(players)))
        if not all(self._same_for(names, False, forms) for names in (players[::-1], numbered)):
            return "depends on the players' names"
        if not self._same_for(players, True, forms):
            return "treats cost games differently"
        return None

    def solve(self, game: Game) -> Allocation:
        """Stand in for the rule on any game of unknowns, by putting its values in the formulas."""
        values, one = [form_of(value) for value in game.table.tolist()], LinearForm({None: 1})
        if values[0].terms:
            refuse("needs a game with a baseline")
        payoffs = (
            combine(((c, q), one if v is None else values[v[1]]) for v, c in terms.items())
            for terms, q in self.of(game.players, game.cost)
        )
        return Allocation.of(game, map(value_of, payoffs), "Payoff")

"""Reading a rule's payoffs as formulas, case by case, by running it on a game of unknowns."""

from collections.abc import Iterator
from random import Random

from shapgame.checks.cases.linear_forms import LinearForm, Point
from shapgame.checks.cases.solver import Budget, GaveUp
from shapgame.checks.cases.unknowns import Case, Refused, Run, case_at
from shapgame.checks.rules.axioms import Axiom, Claim, Rule, Solve
from shapgame.checks.rules.classes import GameClass
from shapgame.checks.rules.evaluate_axiom import Evaluator, Instance
from shapgame.checks.rules.sample_games import tables
from shapgame.exact.vector import Vector
from shapgame.games.coalitions import Player
from shapgame.games.game import Game
from shapgame.solutions.allocation import in_player_order
from shapgame.wording import quoted

_SAMPLED_GAMES = 34  # two of each family, most of which are full of ties and zeros
_CONSTANT_LEVELS = (0, 1)  # in these games every coalition ties with every other

Players = tuple[Player, ...]


class NoFormula(Exception):
    """Says what the rule does that a proof cannot follow, to complete "The rule ..."."""


class Formulas:
    """The cases of a rule that are known so far, for each set of players that is needed.

    A case's result is each player's payoff as a form in the variables (0, mask).
    """

    def __init__(self, rule: Rule, among: GameClass | None, budget: Budget) -> None:
        self._rule, self._budget = rule, budget
        self._cases: dict[tuple[Players, bool], list[Case]] = {}
        self._confirmed: set[tuple[Players, bool]] = set()
        self.evaluator = Evaluator(rule, among=among)
        self.games_compared = 0

    @property
    def known(self) -> list[Case]:
        """All the cases found so far."""
        return [case for cases in self._cases.values() for case in cases]

    def _run(self, players: Players, cost: bool, point: Point) -> Case:
        def payoffs(run: Run) -> list[LinearForm]:
            game = run.game(players, cost)
            return [run.form(payoff) for payoff in in_player_order(game, self._rule(game))]

        try:
            return case_at(payoffs, point, self._budget)
        except GaveUp:
            raise
        except Refused as refusal:
            raise NoFormula(str(refusal)) from None
        except Exception as error:
            text = quoted(str(error), 80)
            raise NoFormula(f"raises {type(error).__name__} on unknown values ({text})") from error

    def _agrees(self, game: Game, case: Case, point: Point) -> bool:
        """Compare with the rule on numbers, in case it told unknowns from numbers unseen."""

        def agreement(rule: Solve, game: Game) -> Iterator[Claim]:
            for found, form in zip(rule(game).values(), case.result, strict=True):
                yield Claim("The payoff", found, "==", point.value(form))

        self.games_compared += 1
        is_undefined = self.evaluator.payoffs(game) is None
        if is_undefined or case.result is None:
            return is_undefined and case.result is None
        return self.evaluator.evaluate(Axiom("agreement", agreement), Instance([game])) is True

    def learn(self, game: Game) -> None:
        """Make sure that a known case holds this game of numbers, and gives the rule's payoffs."""
        point = Point({(0, mask): value for mask, value in enumerate(game.table.tolist())})
        cases = self._cases.setdefault((game.players, game.cost), [])
        case = next((case for case in cases if all(map(point.meets, case.conditions))), None)
        if case is None:
            self._budget.allow(len(cases) + 1)
            try:
                case = self._run(game.players, game.cost, point)
            except NoFormula:
                self.evaluator.payoffs(game)  # if it fails on numbers too, that is a finding
                raise
            if not cases and self._run(game.players, game.cost, point)[:2] != case[:2]:
                raise NoFormula("does not do the same when it is run again")
            cases.append(case)
        if not self._agrees(game, case, point):
            raise NoFormula("treats some games of numbers otherwise than the unknown game")

    def cases(self, players: Players, cost: bool = False) -> list[Case]:
        """Return the known cases, which are at least those of some games with many ties."""
        if (players, cost) not in self._confirmed:
            n, among = len(players), self.evaluator.among
            samples = [game.table for (game,) in tables(Random(0), [n] * _SAMPLED_GAMES, 1, among)]
            samples += [Vector.from_integers([0] + [x] * (2**n - 1)) for x in _CONSTANT_LEVELS]
            for game in (Game.from_vector(table, players, cost) for table in samples):
                if among is None or among.holds(game):
                    self.learn(game)
            self._confirmed.add((players, cost))
        return self._cases.setdefault((players, cost), [])

    def linear(self, players: Players, cost: bool = False) -> list[LinearForm] | None:
        """Return the payoffs, if one linear formula gives them in all games."""
        match self.cases(players, cost):
            case [Case((), list(forms))] if all(form.is_linear for form in forms):
                return forms
        return None

    def _has(self, forms: list[LinearForm], players: Players, cost: bool) -> bool:
        try:
            case = self._run(players, cost, self.known[0].point)
        except NoFormula:
            return False
        return not case.conditions and case.result == forms

    def dependence(self, players: Players) -> str | None:
        """Say what a linear rule's formulas depend on besides the values: names, or costs."""
        forms = self.linear(players)
        if forms is None:
            return None
        numbered = tuple(f"Player {k + 1}" for k in range(len(players)))
        if not all(self._has(forms, names, False) for names in (players[::-1], numbered)):
            return "depends on the players' names"
        if not self._has(forms, players, True):
            return "treats cost games differently"
        return None

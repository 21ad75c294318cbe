"""The table of excesses, by itself and as the start of the other workings of stability."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from shapgame.display import Block, Inline, Math, Number, Paragraph
from shapgame.exact.numbers import Exact
from shapgame.games.coalitions import Coalition, Player
from shapgame.solutions.allocation import Allocation, as_allocation
from shapgame.teaching.exercise_games import superadditive_game
from shapgame.teaching.model.kinds import COALITION, NUMBER, POINT, ListOf
from shapgame.teaching.model.layout import Column, Part, Sentence
from shapgame.teaching.model.problems import Problem
from shapgame.teaching.model.steps import mistake, step
from shapgame.teaching.model.working import Working
from shapgame.teaching.workings.stability.notation import baseline_note, formula, function_of
from shapgame.teaching.workings.stability.problem_games import (
    costs_of,
    game_with_a_core,
    with_an_imputation,
)
from shapgame.teaching.workings.stability.stages import free_directions

REVERSED = "The sign is reversed. Here an excess is a complaint: it is positive if leaving pays."
_TASK = (
    "Find the excess of each coalition at these payoffs. Are they a point of the core? A vertex?"
)


class ExcessWorking(Working):
    """The steps that lead from some payoffs to the excess of each coalition."""

    @cached_property
    def x(self) -> Allocation:
        """The payoffs that the question gives."""
        return as_allocation(self.game, self.options["x"])

    def payoff(self, i: Player) -> Exact:
        """Return the payoff at which the excesses are taken."""
        return self.x[i]

    @property
    def proper(self) -> list[Coalition]:
        """The coalitions other than the empty one and the grand one."""
        return self.coalitions[:-1]

    @property
    def direction(self) -> int:
        """1 if the players want more, and -1 if they want to pay less."""
        return -1 if self.game.cost else 1

    @step(
        "the total payoff of {}",
        COALITION,
        heading=Math("x(S)", "x(S)"),
        also="received|paid",
        subject="total_payoff",
        optional=True,
    )
    def received(self, S: Coalition) -> Exact:
        return sum(self.payoff(i) for i in S)

    def _difference(self, S: Coalition) -> str:
        if self.game.cost:
            return self.subtraction(self.received(S), self.v(S))
        return self.subtraction(self.v(S), self.received(S))

    @step(
        "the excess of {}",
        COALITION,
        heading="Excess",
        also=r"excesses|complaints?|e(?: ?\( ?s(?:, ?x)? ?\))?",
        subject="excess",
        how=_difference,
    )
    def excesses(self, S: Coalition) -> Exact:
        return self.direction * (self.v(S) - self.received(S))

    @step(
        "the list of sorted excesses",
        heading="Sorted excesses",
        holds=ListOf(NUMBER),
        also=r"(?:θ|\\?theta)(?: ?\(x\))?|excess vector|ordered excesses",
        subject="sorted_excesses",
        optional=True,
    )
    def sorted_excesses(self) -> list[Exact]:
        return sorted(map(self.excesses, self.proper), reverse=True)

    @mistake("excesses", REVERSED)
    def sign_reversed(self, S: Coalition) -> Exact:
        return self.direction * (self.received(S) - self.v(S))

    @mistake("excesses", "The excess is the whole coalition's, and is not divided by its size.")
    def excess_per_member(self, S: Coalition) -> Exact:
        return self.direction * (self.v(S) - self.received(S)) / len(S)

    def excess_formula(self) -> Math:
        """Return the definition of an excess in this game."""
        return formula("e(S) = x(S) − c(S)" if self.game.cost else "e(S) = v(S) − x(S)")

    def payoffs_shown(self) -> Inline:
        """Return the payoffs that the question gives, as x = (7, 5, 3)."""
        point = POINT.show(tuple(self.x.values()), self.game, self.x.measured)
        return formula("x ="), " ", point

    def excess_table(self) -> Part:
        """Lay out each coalition with its value, its payoff and its excess."""
        worths = Column(formula(f"{function_of(self.game)}(S)"), self.worths.at)
        return self.table(COALITION, self.proper, [worths, self.received, self.excesses])

    def opening(self, payoffs: Any) -> Iterator[Part]:
        """Yield the definition of an excess, and the table of excesses at some payoffs."""
        yield from baseline_note(self.game)
        yield Sentence(
            *("The excess ", self.excess_formula(), " is what a coalition would gain by leaving. "),
            *("These are the excesses at ", payoffs, "."),
        )
        yield self.excess_table()

    def sorted_sentence(self) -> Paragraph:
        """Return the sentence that lists the excesses in order."""
        return Sentence("From the largest down, the excesses are ", self.sorted_excesses.at(), ".")

    def statement(self) -> list[Block]:
        if "x" not in self.options:
            return super().statement()
        return [*super().statement(), Paragraph(("The payoffs are ", self.payoffs_shown(), "."))]


def _place(w: Any) -> str:
    """Say where efficient payoffs lie: "outside" the core, at a "vertex" of it, or "inside" it."""
    if any(w.excesses(S) > 0 for S in w.proper):
        return "outside"
    tight = tuple(S for S in w.proper if w.excesses(S) == 0)
    return "inside" if free_directions(w.players, (w.N, *tight)) else "vertex"


def _problem(draw: Any, place: str | None) -> Problem:
    def wanted(w: Any) -> bool:
        return place is None or _place(w) == place

    return Problem(_TASK, with_an_imputation(draw), wanted, range(3, 5))


class Excesses(ExcessWorking):
    concept = "excesses"
    title = "Excesses"
    answer = ("excesses",)
    most_players = 8
    problems = {
        "outside": _problem(superadditive_game, "outside"),
        "inside": _problem(game_with_a_core, "inside"),
        "vertex": _problem(game_with_a_core, "vertex"),
        "cost": _problem(costs_of(game_with_a_core), None),
    }

    @cached_property
    def _can_be_sorted(self) -> bool:
        return all(amount.is_Rational for amount in [*self.x.values(), *self.game.table.tolist()])

    def layout(self) -> Iterator[Part]:
        yield from self.opening(self.payoffs_shown())
        if self._can_be_sorted and self.proper:
            yield self.sorted_sentence()

    def conclusion(self) -> Iterator[Paragraph]:
        if not self._can_be_sorted:
            return
        if self.x.total != self.v(self.N):
            total, worth = (Number(x, self.measured) for x in (self.x.total, self.v(self.N)))
            yield Paragraph(
                ("The payoffs sum to ", total, ", not ", worth, ", so they are outside the core.")
            )
        elif (place := _place(self)) == "outside":
            worst = COALITION.text(max(self.proper, key=self.excesses), self.game)
            yield Paragraph(f"The payoffs are outside the core: {worst} gains most by leaving.")
        elif place == "vertex":
            yield Paragraph(
                "No excess is positive, so the payoffs are in the core. The coalitions with no "
                "excess leave no payoff free, so this is a vertex."
            )
        else:
            yield Paragraph(
                "No excess is positive, so the payoffs are in the core. They can move without "
                "changing any excess that is zero, so this is not a vertex."
            )

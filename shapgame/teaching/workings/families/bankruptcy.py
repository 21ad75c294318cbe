"""The workings of the four bankruptcy rules: the common award or loss, and how it is found."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from random import Random
from typing import Any

from shapgame.display import Block, Inline, Math, Number, Paragraph, Table
from shapgame.exact.numbers import Exact
from shapgame.games.coalitions import Player
from shapgame.games.families.bankruptcy import BankruptcyGame, bankruptcy
from shapgame.games.game import Game
from shapgame.solutions.families.division_rules import equal_awards, equal_losses, expect_bankruptcy
from shapgame.teaching.exercise_games import pick, shuffled
from shapgame.teaching.model.kinds import PLAYER, RATIO, Words
from shapgame.teaching.model.layout import Part
from shapgame.teaching.model.problems import Players, Problem
from shapgame.teaching.model.steps import BoundStep, mistake, step
from shapgame.teaching.model.working import ANSWER, Working

_LAMBDA = Math("λ", r"\lambda")
_AWARD = rf"{ANSWER}|awards?|payments?|gets|receives|cea|cel|talmud"
_SIDE = Words({"awards": "gains|equal awards|cea", "losses": "equal losses|cel"})


def _claims(rng: Random, players: Players) -> list[int]:
    """Draw distinct claims in round numbers."""
    return shuffled(rng, range(20, 310, 10))[: len(players)]


def _estate_game(rng: Random, players: Players) -> Game:
    claims = _claims(rng, players)
    return bankruptcy(10 * pick(rng, 1, sum(claims) // 10 - 1), claims, players)


def _round_fraction_game(rng: Random, players: Players) -> Game:
    """Draw claims of which the estate is a simple fraction."""
    parts = (3, 4, 5, 10)[pick(rng, 0, 3)]
    unit = {3: 15, 4: 20}.get(parts, 10)
    claims = [claim * unit // 10 for claim in _claims(rng, players)]
    return bankruptcy(sum(claims) // parts * pick(rng, 1, parts - 1), claims, players)


def _caps_bind(fewest: int, most: int, side: str | None, w: Any) -> bool:
    """Whether so many claimants stop short of the common amount, on that side of the half-sum."""
    capped = sum(1 for i in w.players if w.cap(i) < w.common())
    return fewest <= capped <= most and (side is None or w.side() == side)


def _problem(rule: str, fewest: int, most: int, side: str | None = None) -> Problem:
    wanted: Callable[[Any], bool] = partial(_caps_bind, fewest, most, side)
    sizes = range(max(fewest + 1, 2), 7)
    return Problem(f"Divide the estate by {rule}.", _estate_game, wanted, sizes, denominator=1)


class DivisionWorking(Working):
    """What the rules share: the claims, the estate, and how they are stated."""

    most_players = 30

    @cached_property
    def problem(self) -> BankruptcyGame:
        """The game, with its estate and its claims."""
        return expect_bankruptcy(self.game)

    @property
    def measured(self) -> bool:
        return self.game.measured

    @step("the claim of {}", PLAYER, heading="Claim", also="debts?|d|c", optional=True)
    def claims(self, i: Player) -> Exact:
        return self.problem.claims[self.game.position(i)]

    def amount(self, value: Exact) -> Inline:
        """Return an amount of money for display."""
        return Number(value, self.measured)

    def statement(self) -> list[Block]:
        rows = [[str(i), self.amount(self.claims(i))] for i in self.players]
        estate = Paragraph(("The estate is ", self.amount(self.problem.estate), "."))
        return [estate, Table(["Claimant", "Claim"], rows)]

    def by_rule(self, rule: Callable[[Exact, Any], list[Exact]], i: Player) -> Exact:
        """Return what another rule would award."""
        return rule(self.problem.estate, self.problem.claims)[self.game.position(i)]

    def in_proportion(self, i: Player) -> Exact:
        """Return a claimant's award, were every claim paid in the same proportion."""
        return self.problem.estate * self.claims(i) / self.totals("claims")


class ProportionalDivision(DivisionWorking):
    concept = "proportional_division"
    title = "Proportional division"
    problems = {
        "plain": Problem(
            "Divide the estate in proportion to the claims.", _round_fraction_game, denominator=1
        ),
    }

    @step("the fraction λ", heading=_LAMBDA, holds=RATIO, also="lambda|fraction|rate")
    def fraction(self) -> Exact:
        total = self.totals("claims")
        return self.problem.estate / total if total != 0 else 0

    @step("the award of {}", PLAYER, heading="Award", also=_AWARD)
    def values(self, i: Player) -> Exact:
        return self.fraction() * self.claims(i)

    @mistake("fraction", "The claims are divided by the estate, and not the estate by the claims.")
    def fraction_inverted(self) -> Exact | None:
        return self.totals("claims") / self.problem.estate if self.problem.estate != 0 else None

    @mistake("values", "This is what the claimant loses, and not what they get.")
    def loss_given_as_award(self, i: Player) -> Exact:
        return (1 - self.fraction()) * self.claims(i)

    @mistake("values", "This is an equal split, which takes no account of the claims.")
    def equal_split(self, i: Player) -> Exact:
        return self.problem.estate / self.game.n

    def layout(self) -> Iterator[Part]:
        yield Paragraph(
            (
                ("Every claim is paid the same fraction ", _LAMBDA, ": the estate, "),
                (self.amount(self.problem.estate), ", over the sum of the claims."),
            )
        )
        yield self.quantities(self.fraction)
        yield self.payoff_table(self.claims)


class EqualParts(DivisionWorking):
    """Sharing an amount equally, where each claimant takes no more than a cap."""

    def cap(self, i: Player) -> Exact:
        """Return the most that a claimant can take of the amount."""
        return self.claims(i)

    def to_share(self) -> Exact:
        """Return the amount: the estate, or else the shortfall."""
        return self.problem.estate

    @cached_property
    def queue(self) -> list[Player]:
        """The claimants, from the smallest claim up."""
        claims = dict(zip(self.players, self.problem.claims, strict=True))
        return sorted(claims, key=claims.__getitem__)

    @step(
        "what is left for {} and those after",
        PLAYER,
        heading="Left to share",
        also="left|remaining|remainder",
        optional=True,
    )
    def left(self, i: Player) -> Exact:
        place = self.queue.index(i)
        if place == 0:
            return self.to_share()
        before = self.queue[place - 1]
        return self.left(before) - min(self.cap(before), self.equal_parts(before))

    @step("the equal part of {}", PLAYER, heading="Equal part", also="equal share", optional=True)
    def equal_parts(self, i: Player) -> Exact:
        return self.left(i) / (self.game.n - self.queue.index(i))

    def _why_not_common(self, common: Exact) -> str | None:
        """Where every cap is reached, any amount from the largest cap up gives the same awards."""
        taken = sum(min(self.cap(i), common) for i in self.players)
        return None if taken == self.to_share() else ""

    @step(
        "the common amount λ",
        heading=_LAMBDA,
        also=r"lambda|common (?:award|loss|amount)",
        subject="common_amount",
        flaw=_why_not_common,
    )
    def common(self) -> Exact:
        within_cap = (i for i in self.queue if self.equal_parts(i) <= self.cap(i))
        return self.equal_parts(next(within_cap, self.queue[-1]))

    @mistake("common", "What the small claims cannot take must be shared among the others.")
    def not_shared_again(self) -> Exact:
        return self.to_share() / self.game.n

    @mistake("equal_parts", "What is left is shared among those still waiting, and not everyone.")
    def divided_by_everyone(self, i: Player) -> Exact:
        return self.left(i) / self.game.n

    @mistake("values", "This is in proportion to the claims, which is another rule.")
    def proportional_given(self, i: Player) -> Exact:
        return self.in_proportion(i)

    def search(self, caps: BoundStep, cap: str) -> Iterator[Part]:
        """Lay out the search for the common amount."""
        yield Paragraph(
            (
                "From the smallest claim up, each takes an equal part of what is left to share, ",
                (f"or their {cap} if that is less. The first equal part taken is ", _LAMBDA, "."),
            )
        )
        yield self.table(PLAYER, self.queue, [caps, self.left, self.equal_parts])
        yield self.quantities(self.common)


class EqualAwards(EqualParts):
    concept = "constrained_equal_awards"
    title = "Constrained equal awards"
    problems = {
        "one_paid_in_full": _problem("constrained equal awards", 1, 1),
        "two_paid_in_full": _problem("constrained equal awards", 2, 2),
        "equal_split": _problem("constrained equal awards", 0, 0),
    }

    @step("the award of {}", PLAYER, heading="Award", also=_AWARD)
    def values(self, i: Player) -> Exact:
        return min(self.claims(i), self.common())

    @mistake("values", "Nobody may get more than they claim.")
    def award_above_claim(self, i: Player) -> Exact:
        return self.problem.estate / self.game.n

    @mistake("values", "This makes the losses equal, and not the awards.")
    def equal_losses_given(self, i: Player) -> Exact:
        return self.by_rule(equal_losses, i)

    def layout(self) -> Iterator[Part]:
        yield Paragraph(
            (
                ("Everyone gets the same award ", _LAMBDA, ", but no more than their claim. "),
                ("The awards share out the estate of ", self.amount(self.problem.estate), "."),
            )
        )
        yield from self.search(self.claims, "claim")
        yield self.payoff_table(self.claims)


class EqualLosses(EqualParts):
    concept = "constrained_equal_losses"
    title = "Constrained equal losses"
    problems = {
        "one_gets_nothing": _problem("constrained equal losses", 1, 1),
        "two_get_nothing": _problem("constrained equal losses", 2, 2),
        "all_get_something": _problem("constrained equal losses", 0, 0),
    }

    def to_share(self) -> Exact:
        return self.shortfall()

    @step("the shortfall", heading="Shortfall", also="deficit|total loss", optional=True)
    def shortfall(self) -> Exact:
        return self.totals("claims") - self.problem.estate

    @step("the loss of {}", PLAYER, heading="Loss", also="losses", subject="loss")
    def losses(self, i: Player) -> Exact:
        return min(self.claims(i), self.common())

    @step("the award of {}", PLAYER, heading="Award", also=_AWARD)
    def values(self, i: Player) -> Exact:
        return self.claims(i) - self.losses(i)

    @mistake("losses", "Nobody can lose more than they claim: an award is never negative.")
    def negative_award(self, i: Player) -> Exact:
        return self.shortfall() / self.game.n

    @mistake("values", "This is what the claimant loses, and not what they get.")
    def loss_given_as_award(self, i: Player) -> Exact:
        return self.losses(i)

    @mistake("values", "This makes the awards equal, and not the losses.")
    def equal_awards_given(self, i: Player) -> Exact:
        return self.by_rule(equal_awards, i)

    def layout(self) -> Iterator[Part]:
        yield Paragraph(
            (
                ("Everyone loses the same amount ", _LAMBDA, ", but no more than their claim. "),
                "The losses share out the shortfall: the sum of the claims, less the estate of ",
                (self.amount(self.problem.estate), "."),
            )
        )
        yield self.quantities(self.shortfall)
        yield from self.search(self.claims, "claim")
        yield self.payoff_table(self.claims, self.losses)


class Talmud(EqualParts):
    concept = "talmud"
    title = "Talmud rule"
    problems = {
        "plain": _problem("the Talmud rule", 1, 1),
        "small_estate": _problem("the Talmud rule", 1, 1, "awards"),
        "large_estate": _problem("the Talmud rule", 1, 1, "losses"),
        "two_halves": _problem("the Talmud rule", 2, 2),
    }

    def cap(self, i: Player) -> Exact:
        return self.halves(i)

    def to_share(self) -> Exact:
        estate = self.problem.estate
        return estate if self.side() == "awards" else self.totals("claims") - estate

    @step("half the claim of {}", PLAYER, heading="Half claim", also="half|halves", subject="half")
    def halves(self, i: Player) -> Exact:
        return self.claims(i) / 2

    def _why_not_that_side(self, side: str) -> str | None:
        """At exactly half the claims, both ways give everyone half."""
        return None if self.problem.estate == self.totals("halves") else ""

    @step(
        "what is made equal",
        heading="Made equal",
        holds=_SIDE,
        also="side|case",
        optional=True,
        flaw=_why_not_that_side,
    )
    def side(self) -> str:
        return "awards" if self.problem.estate <= self.totals("halves") else "losses"

    @step("the award of {}", PLAYER, heading="Award", also=_AWARD)
    def values(self, i: Player) -> Exact:
        taken = min(self.halves(i), self.common())
        return taken if self.side() == "awards" else self.claims(i) - taken

    @mistake("values", "The whole claims are used as caps, and not their halves.")
    def claims_not_halved(self, i: Player) -> Exact:
        return self.by_rule(equal_awards if self.side() == "awards" else equal_losses, i)

    @mistake("values", "This is what the claimant loses, and not what they get.")
    def loss_given_as_award(self, i: Player) -> Exact:
        taken = min(self.halves(i), self.common())
        return self.claims(i) - taken if self.side() == "awards" else taken

    def layout(self) -> Iterator[Part]:
        yield Paragraph(
            (
                ("If the estate, ", self.amount(self.problem.estate), ", is at most half the sum "),
                "of the claims, it is shared out in equal awards. Otherwise the shortfall is ",
                ("shared out in equal losses. Each award or loss is ", _LAMBDA),
                ", but no more than half the claim.",
            )
        )
        columns = [self.claims, self.halves]
        yield self.table(PLAYER, self.players, columns, total=columns)
        yield self.quantities(self.side)
        yield from self.search(self.halves, "half claim")
        yield self.payoff_table(self.claims)

"""The working of the Banzhaf value: critical votes in a simple game, and otherwise marginals."""

from collections.abc import Iterator
from typing import Any

from shapgame.display import Math, Paragraph
from shapgame.exact.numbers import Exact
from shapgame.games.coalitions import Player
from shapgame.teaching.exercise_games import voting_problems
from shapgame.teaching.model.kinds import COALITION, PLAYER
from shapgame.teaching.model.layout import Part
from shapgame.teaching.model.steps import mistake, step
from shapgame.teaching.model.working import ANSWER, NOBODY, TOTAL
from shapgame.teaching.workings.voting.coalitions import VotingWorking

_INDEX = (
    rf"{ANSWER}|(?:normali[sz]ed )?(?:banzhaf(?: power)?(?: index| value| distribution)?|index)"
    r"|power(?: index)?|bpi|β|\\?beta"
)


class Swings(VotingWorking):
    concept = "swings"
    title = "Critical votes"
    answer = ("sums",)
    problems = voting_problems(
        "List the winning coalitions, and count each voter's critical votes."
    )

    @step(
        "the count for {}",
        PLAYER,
        heading="Count",
        also=rf"{TOTAL}|counts?|swings|critical (?:counts?|votes)|times critical|(?-i:B)|η",
    )
    def sums(self, i: Player) -> Exact:
        if self.is_simple:
            return sum(i in self.critical(S) for S in self.coalitions)
        return sum(self.contributions(i, S) for S in [NOBODY, *self.coalitions] if i not in S)

    @mistake("sums", "This counts the winning coalitions of the voter, critical there or not.")
    def memberships_counted(self, i: Player) -> Exact:
        return sum(i in S and self.wins(S) for S in self.coalitions)

    @mistake("sums", "Each swing is counted twice: in the winning coalition and in the losing one.")
    def blocking_counted_too(self, i: Player) -> Exact:
        return 2 * sum(i in self.critical(S) for S in self.coalitions)

    @mistake("sums", "A winning coalition is left out of the table.")
    def coalition_left_out(self, i: Player) -> Exact | None:
        listed = [S for S in self.coalitions if self.critical.at(S) in self.written]
        return sum(i in self.critical(S) for S in listed) if listed else None

    def layout(self) -> Iterator[Part]:
        yield from self.coalition_table()
        yield self.payoff_table()


class Banzhaf(Swings):
    concept = "banzhaf"
    title = "Banzhaf value"
    answer = ("values",)
    problems = voting_problems("Find the share of the others' coalitions that each voter swings.")
    division: Any = (
        ("Each count is divided by ", Math("2ⁿ⁻¹", "2^{n-1}")),
        ", the number of coalitions of the other players.",
    )

    @step("the value for {}", PLAYER, heading="Banzhaf value", also=_INDEX)
    def values(self, i: Player) -> Exact:
        return self.sums(i) / 2 ** (self.game.n - 1)

    @mistake("values", "The count is divided by the total count, which gives the normalised index.")
    def wrong_divisor(self, i: Player) -> Exact:
        return self.sums(i) / self.totals("sums")

    @mistake("values", "The count is divided by the number of all the coalitions.")
    def divided_by_all_coalitions(self, i: Player) -> Exact:
        return self.sums(i) / 2**self.game.n

    @mistake("values", "This is the voter's share of the votes, which is not their power.")
    def share_of_the_votes(self, i: Player) -> Exact:
        return self.votes[i] / sum(self.votes.values())

    def layout(self) -> Iterator[Part]:
        if self.is_simple:
            yield from self.coalition_table()
        else:
            yield Paragraph(
                "The table gives what each player adds on joining each coalition of the others. "
                "A player's count is the sum of their column."
            )
            joined = [NOBODY, *self.coalitions[:-1]]
            yield self.table(COALITION, joined, [self.contributions], corner=["Coalition joined"])
        yield Paragraph(self.division)
        yield self.payoff_table(self.sums)


class NormalizedBanzhaf(Banzhaf):
    concept = "banzhaf_normalized"
    title = "Normalised Banzhaf value"
    problems = voting_problems("Find the Banzhaf power distribution, which sums to 1.")
    division = "Each count is divided by the total of the counts."

    @step("the value for {}", PLAYER, heading="Normalised Banzhaf value", also=_INDEX)
    def values(self, i: Player) -> Exact:
        return self.sums(i) / self.totals("sums")

    @mistake("values", "This is the raw Banzhaf value, which is not scaled to sum to 1.")
    def wrong_divisor(self, i: Player) -> Exact:
        return self.sums(i) / 2 ** (self.game.n - 1)

    @mistake("values", "The count is divided by the number of winning coalitions.")
    def divided_by_winning_coalitions(self, i: Player) -> Exact:
        return self.sums(i) / sum(map(self.wins, self.coalitions))

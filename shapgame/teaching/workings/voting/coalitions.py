"""Who wins and who is critical, and the lists of winning and of minimal winning coalitions."""

from collections.abc import Iterator
from functools import cached_property

from shapgame.display import Number, Paragraph
from shapgame.errors import UndefinedError
from shapgame.exact.numbers import Exact
from shapgame.games.coalitions import Coalition, Player
from shapgame.games.families.voting import WeightedVotingGame
from shapgame.games.properties.predicates import expect_simple, is_simple
from shapgame.teaching.exercise_games import voting_problems
from shapgame.teaching.model.kinds import COALITION, PLAYER, RATIO, SetOf, Words
from shapgame.teaching.model.layout import Part
from shapgame.teaching.model.places import Place
from shapgame.teaching.model.steps import Cell, mistake, step
from shapgame.teaching.model.working import NOBODY, TOTAL, Working

OUTCOME = Words({"win": r"wins|winning|w|yes|1|passes", "lose": r"loses|losing|l|no|0|fails"})


class VotingWorking(Working):
    """The steps with which the working of a voting game starts: who wins, and who is critical."""

    @cached_property
    def is_simple(self) -> bool:
        has_symbols = not all(value.is_Rational for value in self.game.table.tolist())
        return not has_symbols and is_simple(self.game)

    @cached_property
    def votes(self) -> dict[Player, Exact]:
        """Each voter's weight; nothing, unless the game is given by weights."""
        if isinstance(self.game, WeightedVotingGame):
            return dict(zip(self.players, self.game.weights, strict=True))
        return {}

    @property
    def quota(self) -> Exact:
        return self.game.quota  # type: ignore[attr-defined]

    @step(
        "the weight of {}",
        COALITION,
        heading="Weight",
        holds=RATIO,
        also=rf"(?:total |coalition )?(?:weights?|votes|seats)|{TOTAL}",
        optional=True,
    )
    def weights(self, S: Coalition) -> Exact:
        if not self.votes:
            raise UndefinedError("This game has no weights. Build it with weighted_voting.")
        return sum(self.votes[i] for i in S)

    @step(
        "the outcome for {}",
        COALITION,
        heading="Outcome",
        holds=OUTCOME,
        also=r"result|win(?:s|ning)?\??|win ?(?:or|/) ?lose\??|w/l",
        optional=True,
        listed_as={"winning coalitions?": "win", "losing coalitions?": "lose"},
    )
    def outcomes(self, S: Coalition) -> str:
        if not self.is_simple:
            expect_simple(self.game, "Winning and losing")
        wins = self.weights(S) >= self.quota if self.votes else self.v(S) == 1
        return "win" if wins else "lose"

    @step(
        "the marginal of {} for {}",
        PLAYER,
        COALITION,
        heading="Marginal",
        also=r"marginals?(?: contributions?)?|contributions?",
    )
    def contributions(self, i: Player, S: Coalition) -> Exact | None:
        if i in S:
            return None
        if self.is_simple:
            return self.wins(S | {i}) - self.wins(S)
        return self.v(S | {i}) - self.v(S)

    @step(
        "the set of critical voters in {}",
        COALITION,
        heading="Critical voters",
        holds=COALITION,
        also=r"(?:critical|swing)(?: players?| voters?| members?)?",
    )
    def critical(self, S: Coalition) -> Coalition:
        if not self.wins(S):
            return NOBODY
        return frozenset(i for i in S if self.contributions(i, S - {i}) == 1)

    def wins(self, S: Coalition) -> bool:
        """Whether a coalition wins."""
        return bool(self.outcomes(S) == "win")

    @mistake("outcomes", "A coalition wins on reaching the quota, and need not exceed it.")
    def quota_must_be_exceeded(self, S: Coalition) -> str:
        return "win" if self.weights(S) > self.quota else "lose"

    @mistake("critical", "A member is critical only if the coalition loses without them.")
    def every_member_critical(self, S: Coalition) -> Coalition:
        return S if self.wins(S) else NOBODY

    def locate(self, place: Place) -> Cell | None:
        cell = super().locate(place)  # a total of weights depends on which rows are listed
        return None if cell == self.totals.at("weights") else cell

    def coalition_table(self) -> Iterator[Part]:
        """Lay out each coalition with its weight, its outcome and its critical voters."""
        rule = ("A coalition wins with ", Number(self.quota), " votes. ") if self.votes else ""
        yield Paragraph((rule, "A member of a winner is critical if it loses without them."))
        columns = [self.weights] if self.votes else []
        yield self.table(COALITION, self.coalitions, [*columns, self.outcomes, self.critical])


class Winning(VotingWorking):
    concept = "winning"
    title = "Winning coalitions"
    answer = ("winning",)
    problems = voting_problems("List the winning coalitions.")
    every_member_critical = None  # type: ignore[assignment]  # that step is not asked for here

    @step(
        "the set of winning coalitions",
        heading="Winning coalitions",
        holds=SetOf(COALITION),
        subject="winning",
        listed_as={"winning coalitions?": None},
    )
    def winning(self) -> list[Coalition]:
        return [S for S in self.coalitions if self.wins(S)]

    @mistake("winning", "These are only the minimal winning coalitions.")
    def only_minimal(self) -> list[Coalition]:
        return [S for S in self.coalitions if self.critical(S) == S]

    def layout(self) -> Iterator[Part]:
        columns = [self.weights, self.outcomes] if self.votes else [self.outcomes]
        yield self.table(COALITION, self.coalitions, columns)
        yield self.quantities(self.winning)


class MinimalWinning(VotingWorking):
    concept = "minimal_winning"
    title = "Minimal winning coalitions"
    answer = ("minimal_winning",)
    problems = voting_problems("List the minimal winning coalitions.")

    @step(
        "the set of minimal winning coalitions",
        heading="Minimal winning coalitions",
        holds=SetOf(COALITION),
        also="mwcs?",
        listed_as={"minimal(?: winning)? coalitions?|mwcs?": None},
    )
    def minimal_winning(self) -> list[Coalition]:
        return [S for S in self.coalitions if self.critical(S) == S]

    @mistake("minimal_winning", "Minimal means that no member can be spared, not fewest members.")
    def only_the_smallest(self) -> list[Coalition]:
        winners = [S for S in self.coalitions if self.wins(S)]
        return [S for S in winners if len(S) == len(winners[0])]

    def layout(self) -> Iterator[Part]:
        yield from self.coalition_table()
        yield Paragraph("A winning coalition is minimal if every member is critical.")
        yield self.quantities(self.minimal_winning)

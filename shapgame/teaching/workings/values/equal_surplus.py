"""The working of the equal surplus rule."""

from collections.abc import Iterator

from shapgame.display import Paragraph
from shapgame.exact.numbers import Exact
from shapgame.games.coalitions import Player
from shapgame.teaching.exercise_games import cost_game, superadditive_game
from shapgame.teaching.model.kinds import PLAYER
from shapgame.teaching.model.layout import Part
from shapgame.teaching.model.problems import Problem
from shapgame.teaching.model.steps import mistake, step
from shapgame.teaching.model.working import ANSWER, Working


class EqualSurplus(Working):
    concept = "equal_surplus"
    title = "Equal surplus"
    most_players = 100
    problems = {
        "plain": Problem(
            "Give each player their stand-alone worth, and an equal part of the rest.",
            superadditive_game,
            players=range(2, 5),
            denominator=1,
        ),
        "cost": Problem(
            "Charge each player their stand-alone cost, less an equal part of the saving.",
            cost_game,
            players=range(2, 5),
            denominator=1,
        ),
    }

    @step(
        "the stand-alone worth of {}",
        PLAYER,
        heading="Alone",
        also=r"stand.?alone(?: worth| value| cost)?|[vc] ?\(\{?i\}?\)",
        optional=True,
    )
    def alone(self, i: Player) -> Exact:
        return self.v({i})

    @step("the surplus", heading="Surplus", subject="surplus")
    def surplus(self) -> Exact:
        return self.v(self.N) - self.totals("alone")

    @step("each player's part of the surplus", heading="Part for each", optional=True)
    def part(self) -> Exact:
        return self.surplus() / self.game.n

    @step("the value for {}", PLAYER, heading="Payoff", also=rf"{ANSWER}|equal surplus|cis")
    def values(self, i: Player) -> Exact:
        return self.alone(i) + self.part()

    @mistake("values", "This is an equal split of everything.")
    def equal_split(self, i: Player) -> Exact:
        return self.v(self.N) / self.game.n

    @mistake("values", "This is in proportion to the stand-alone worths.")
    def in_proportion(self, i: Player) -> Exact:
        return self.v(self.N) * self.alone(i) / self.totals("alone")

    def layout(self) -> Iterator[Part]:
        worth = "cost" if self.game.cost else "worth"
        yield Paragraph(
            f"The surplus is the {worth} of everyone together, less the sum of what they have "
            f"alone. Each player gets their own {worth} and an equal part of it."
        )
        yield self.quantities(self.surplus, self.part)
        yield self.payoff_table(self.alone)

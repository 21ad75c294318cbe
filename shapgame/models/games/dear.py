"""What the games that fit or call a model for each coalition have in common."""

from collections.abc import Sequence

from shapgame.display import Block, Paragraph
from shapgame.exact.vector import Array, Vector
from shapgame.games.evaluation.evaluator import WORKERS_ADVICE
from shapgame.games.functions import Function
from shapgame.games.game import FunctionGame
from shapgame.sampling.numerics import one_thread
from shapgame.wording import counted, listed


class DearGame(FunctionGame):
    """A game of measured values, each of which is computed once.

    `kind` names it, as in "Loss game". `cheaper` says what would make a long job shorter.
    """

    def __init__(self, function: Function, kind: str, cheaper: str) -> None:
        super().__init__(function, cost=False, remember=True)
        self._kind, self.cheaper = kind, cheaper

    @property
    def measured(self) -> bool:
        return True

    @property
    def evaluations(self) -> int:
        """The number of coalitions that have been evaluated one by one so far."""
        return len(self.evaluator.memory)

    def long_job_advice(self) -> str:
        return f"{self.cheaper} {WORKERS_ADVICE}"

    # The limit belongs to the whole process, so workers that are threads need it set around them.
    def compute(self, present: Array) -> Vector:
        with one_thread():
            return _measured(super().compute(present))

    def tabulate(self) -> Vector:
        with one_thread():
            return _measured(super().tabulate())

    def describe(self) -> str:
        return f"{self._kind} of {counted(self.n, 'player')}"

    def blocks(self) -> Sequence[Block]:
        notes = [Paragraph(note) for note in self.evaluation_notes()]
        if self.is_tabulated:
            return [*super().blocks(), *notes]
        return [Paragraph(f"{self.describe()}: {listed(self.players)}."), *notes]  # and no fitting


def _measured(values: Vector) -> Vector:
    """Mark scores as measured even where they all happen to be whole numbers."""
    return values if values.measured else Vector(values.data, values.denominator, measured=True)

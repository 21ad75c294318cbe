"""The result of `by_cases`, and its display."""

from collections.abc import Mapping, Sequence
from typing import Any, overload

import sympy

from shapgame.checks.parameters.answers import Corners, substituted
from shapgame.checks.parameters.conditions import condition_text
from shapgame.checks.parameters.symbols import read_numbers
from shapgame.display import (
    Block,
    Displayable,
    Inline,
    Number,
    Paragraph,
    Table,
    exact_text,
    printable,
)
from shapgame.errors import InputError
from shapgame.games.coalitions import Player
from shapgame.solutions.allocation import Allocation
from shapgame.wording import listed

Pair = tuple[Any, Any]


class Cases(Displayable, Sequence[Pair]):
    """A sequence of (condition, result). The conditions are disjoint, and cover what was given.

    Attributes
    ----------
    symbols : tuple
        The parameters, by name.
    title : str
        What the results are.
    binding : dict
        For a property: each bound on where it holds, with the inequality that it comes from.

    Examples
    --------
    >>> import shapgame as sg
    >>> from sympy.abc import b
    >>> cases = sg.by_cases(sg.is_balanced, sg.Game({"A": b, "B": 3, "A,B": 10}))
    >>> list(cases), cases.binding, cases.at({b: 9})
    ([(b <= 7, True), (b > 7, False)], {b <= 7: 'v(A) + v(B) ≤ v(A,B)'}, False)
    """

    def __init__(
        self,
        pairs: Sequence[Pair],
        symbols: tuple[Any, ...],
        players: tuple[Player, ...],
        title: str,
        binding: dict[Any, str],
    ) -> None:
        self._pairs, self._players = tuple(pairs), players
        self.symbols, self.title, self.binding = symbols, title, binding

    @overload
    def __getitem__(self, index: int) -> Pair: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Pair]: ...
    def __getitem__(self, index: int | slice) -> Pair | Sequence[Pair]:
        return self._pairs[index]

    def __len__(self) -> int:
        return len(self._pairs)

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, Sequence) else NotImplemented

    def __repr__(self) -> str:
        return printable(repr(list(self._pairs)))

    def at(self, numbers: Mapping[Any, Any]) -> Any:
        """Return the result for a number in place of each symbol, which may be given by name."""
        exact = read_numbers(numbers, self.symbols)
        for condition, result in self._pairs:
            if condition.subs(exact) == sympy.true:
                return substituted(result, exact)
        raise InputError(
            "No case holds these numbers. Give one for each of "
            f"{listed(self.symbols)}, within what was given."
        )

    def _text(self, part: Any) -> str:
        if isinstance(part, bool):
            return "yes" if part else "no"
        if isinstance(part, frozenset):
            return "{" + ", ".join(str(p) for p in self._players if p in part) + "}"
        if isinstance(part, Allocation):
            return "(" + ", ".join(map(exact_text, part.values())) + ")"
        if isinstance(part, Corners):
            return f"the hull of {self._text(part.vertices)}" if part.vertices else "empty"
        if isinstance(part, Mapping):
            return ", ".join(f"{self._text(k)}: {self._text(v)}" for k, v in part.items())
        if isinstance(part, list | tuple):
            return ", ".join(map(self._text, part)) or "none"
        return exact_text(part) if isinstance(part, sympy.Expr) else str(part)

    def _rows(self, result: Any, keys: Sequence[Any]) -> list[list[Inline]]:
        """Return the rows of one case: a cell for each key, or else one cell in all."""
        if result is None or (isinstance(result, Corners) and result.is_empty):
            word = "undefined" if result is None else "empty"
            return [[word, *[""] * (len(keys) - 1)]]
        if not keys:
            return [[self._text(result)]]
        if isinstance(result, Corners):
            rest = [] if result.epsilon is None else [Number(result.epsilon)]
            return [[*map(Number, vertex.values()), *rest] for vertex in result.vertices]
        cells = (result[key] for key in keys)
        return [[Number(x) if isinstance(x, sympy.Expr) else self._text(x) for x in cells]]

    def _keys(self) -> list[Any]:
        """Return what the results have a column for, if they are all alike."""
        results = [result for _, result in self._pairs if result is not None]
        if results and all(isinstance(result, Corners) for result in results):
            return [*self._players] if results[0].epsilon is None else [*self._players, "ε"]
        keys = {tuple(result) if isinstance(result, Mapping) else () for result in results}
        return list(keys.pop()) if len(keys) == 1 else []

    def blocks(self) -> Sequence[Block]:
        keys, rows = self._keys(), []
        for condition, result in self._pairs:
            first, *others = self._rows(result, keys)
            rows += [[condition_text(condition), *first], *(["", *row] for row in others)]
        header = ["When", *map(self._text, keys)] if keys else ["When", self.title]
        blocks: list[Block] = [Table(header, rows, align="l" if keys else "ll")]
        if any(isinstance(result, Corners) for _, result in self._pairs):
            blocks.insert(0, Paragraph(f"{self.title}, with a row for each vertex."))
        elif keys:
            blocks.insert(0, Paragraph(self.title))
        if self.binding:
            reasons = [[condition_text(bound), why] for bound, why in self.binding.items()]
            blocks.append(Table(["Bound", "The inequality that binds"], reasons, align="ll"))
        return blocks

    def _data(self, part: Any) -> Any:
        if part is None or isinstance(part, bool):
            return part
        if isinstance(part, Allocation | Corners):
            return part.to_json()
        if isinstance(part, Mapping):
            return {self._text(key): self._data(value) for key, value in part.items()}
        if isinstance(part, frozenset):
            return [str(player) for player in self._players if player in part]
        return list(map(self._data, part)) if isinstance(part, list | tuple) else self._text(part)

    def to_json(self) -> list[dict[str, Any]]:
        """Return each case as `when`, in sympy's notation, and its `result`."""
        return [{"when": str(when), "result": self._data(result)} for when, result in self._pairs]

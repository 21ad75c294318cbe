"""Reading a game whose numbers are linear in some parameters, such as `v(AB) = 2b - 1`.

Text is never evaluated. Each expression is read by a pattern, and a number that the text does not
hold stands in for it. The ordinary readers then find the layout, and the expressions are put back.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count, pairwise
from typing import Any

import sympy

from shapgame.display import exact_text
from shapgame.errors import InputError
from shapgame.exact.numbers import Exact, to_exact
from shapgame.exact.numerals import parse_numeral
from shapgame.exact.subsets import moebius, zeta_array
from shapgame.exact.vector import Vector
from shapgame.files.games.options import Options, Reading
from shapgame.files.games.sources import read_text
from shapgame.games.families.airport import airport
from shapgame.games.families.bankruptcy import bankruptcy
from shapgame.games.families.spanning_tree import spanning_tree
from shapgame.games.families.voting import weighted_voting
from shapgame.games.game import Game
from shapgame.wording import listed, quoted

_NUMBER = r"[0-9]+(?:\.[0-9]+)?(?:/[0-9]+)?"
_TIMES = r"(?: ?[*·×] ?)"
# A sign has a space on both sides or on neither, so that `1 -b` is a player and a value.
_SIGN = r"(?:[-+−]| [-+−] )"
_COMPARISONS = {"<=": "<=", "≤": "<=", ">=": ">=", "≥": ">=", "<": "<", ">": ">", "=": "=="}
_COMPARISONS |= {"==": "==", "!=": "!=", "≠": "!="}
_VOTE = re.compile(r"\s*\[([^:;\[\]]+)[:;]([^\[\]]+)\]\s*")
_FIRST_STAND_IN = 7_310_000_001


class Parameters:
    """Some named parameters, and the reading of expressions and conditions in them."""

    def __init__(self, names: str) -> None:
        found = [name for name in re.split(r"[\s,;]+", names) if name]
        if not found or not all(name.isidentifier() for name in found):
            raise InputError(f"Parameters are names such as b or a,b, not {quoted(names)}.")
        self.symbols = {name: sympy.Symbol(name) for name in found}
        name = f"(?:{'|'.join(sorted(found, key=len, reverse=True))})(?![\\w(])"
        self._name = re.compile(rf"(?<![^\W\d]){name}")
        factor = rf"{name}|\({_sum(name)}\)"
        self._term = re.compile(
            rf" ?([-+−]?) ?(?:(?:({_NUMBER}){_TIMES}?)?({factor})"
            rf"(?:{_TIMES}({_NUMBER}))?(?:/([0-9]+))?|({_NUMBER}))"
        )
        self._expression = re.compile(rf"(?<![\w.)]){_sum(factor)}(?![\w(])")

    def expression(self, text: str) -> Exact:
        """Read text such as `2b - 1`, `b/2` or `3(a + b)`."""
        text = re.sub(r"\s*([-+−])\s*", r"\1", text.strip())
        if not self._expression.fullmatch(text):
            raise InputError(
                f"{quoted(text)} is not linear in {listed(list(self.symbols))}. Write it as in "
                f"2{next(iter(self.symbols))} - 1, with a decimal point."
            )
        total = sympy.S.Zero
        for sign, before, factor, after, divisor, alone in self._term.findall(text):
            term = (
                to_exact(before or alone or 1)
                * to_exact(after or 1)
                * to_exact(f"1/{divisor or 1}")
            )
            if factor:
                term *= self.expression(factor[1:-1]) if factor[0] == "(" else self.symbols[factor]
            total += -term if sign in ("-", "−") else term
        return sympy.expand(total)

    def conditions(self, text: str) -> list[Any]:
        """Read text such as `b >= 0, 7 <= q <= 13` or `b < 0 or b > 1`, as a list that all hold."""
        found = []
        for part in re.split(r"[,;]", text):
            ways = [self._comparisons(way) for way in re.split(r"\||\bor\b", part)]
            found += ways[0] if len(ways) == 1 else [sympy.Or(*(sympy.And(*way) for way in ways))]
        return found

    def _comparisons(self, text: str) -> list[Any]:
        found = []
        for chain in re.split(r"&|\band\b", text):
            parts = re.split(r"([<>=!]=|[<>=≤≥≠])", chain)
            if len(parts) == 1:
                raise InputError(f"{quoted(chain.strip())} is no comparison, such as b >= 0.")
            sides = pairwise(map(self.expression, parts[::2]))
            for (left, right), sign in zip(sides, parts[1::2], strict=True):
                found.append(sympy.Rel(left, right, _COMPARISONS[sign]))
        return found

    def replaced(self, text: str, stand_in: Callable[[str], str]) -> str:
        """Return text with something else in place of each expression that holds a parameter."""
        return self._expression.sub(
            lambda match: stand_in(match[0]) if self._name.search(match[0]) else match[0], text
        )


def _sum(factor: str) -> str:
    """Return the pattern of a sum of numbers, and of multiples of some factor."""
    term = rf"(?:(?:{_NUMBER}{_TIMES}?)?(?:{factor})(?:{_TIMES}{_NUMBER})?(?:/[0-9]+)?|{_NUMBER})"
    return rf"[-+−]?{term}(?:{_SIGN}{term})*"


class _StandIns:
    """The numbers that stand in for the expressions of one text."""

    def __init__(self, parameters: Parameters, text: str, share: bool) -> None:
        self._parameters, self._share = parameters, share
        self._free = (k for k in count(_FIRST_STAND_IN, 2) if str(k) not in text)
        self._typed: dict[int, str] = {}
        self._unused: set[int] = set()
        self.text = parameters.replaced(text, self._new)
        for label in re.findall(r"[^\W\d]\(([^()]*)\)", self.text):
            if self.restored(label) != label:
                raise InputError(
                    f"A parameter stands in the coalition {quoted(self.restored(label))}. Give the "
                    "players and the parameters different names."
                )

    def _new(self, typed: str) -> str:
        # The two halves of a matrix must agree. Elsewhere each is to be accounted for.
        same = [k for k, other in self._typed.items() if self._share and other == typed]
        number = same[0] if same else next(self._free)
        self._typed[number] = typed
        self._unused.add(number)
        return str(number)

    def restored(self, message: str) -> str:
        for number, typed in self._typed.items():
            message = message.replace(str(number), typed)
        return message

    def put_back(self, numbers: Sequence[Exact]) -> list[Exact]:
        found = [int(x) if x.is_Integer and int(x) in self._typed else None for x in numbers]
        self._unused.difference_update(found)
        return [
            x if k is None else self._parameters.expression(self._typed[k])
            for x, k in zip(numbers, found, strict=True)
        ]

    def expect_all_used(self) -> None:
        if self._unused:
            raise InputError(
                f"{quoted(self._typed[min(self._unused)])} does not stand as a value of its own. "
                "Write each value as in 2b - 1, with a decimal point, and give no player the name "
                "of a parameter."
            )


def _threshold(typed: str, parameters: Parameters, options: Options) -> Any:
    """Read a quota or an estate. A share stays text."""
    if parameters.replaced(typed, lambda _: "") != typed:
        return parameters.expression(typed)
    if typed.strip().casefold() == "majority" or "%" in typed:
        return typed.strip()
    return sympy.Rational(*parse_numeral(typed, options.decimal).value)


def _with_symbols(
    game: Any, stand_ins: _StandIns, parameters: Parameters, options: Options
) -> tuple[Game, str]:
    """Rebuild a game of numbers with the expressions, and say what its numbers are."""
    if options.family == "spanning_tree":
        return spanning_tree([stand_ins.put_back(row) for row in game.costs], game.players), ""
    if options.kind == "amounts":
        amounts = stand_ins.put_back(game.costs)
        if options.quota is not None:
            quota = _threshold(options.quota, parameters, options)
            words = (
                f"weights, with a quota of {quota if isinstance(quota, str) else exact_text(quota)}"
            )
            return weighted_voting(amounts, quota, game.players), words
        if options.estate is not None:
            estate = _threshold(options.estate, parameters, options)
            words = f"claims on an estate of {options.estate.strip()}"
            return bankruptcy(estate, amounts, game.players), words
        return airport(amounts, game.players), ""
    typed = moebius(game.table) if options.dividends else game.table
    table = Vector.from_expressions(stand_ins.put_back(typed.tolist()))
    if options.dividends:
        table = table.linear(zeta_array, game.n)
    return Game.from_vector(table, game.players, game.cost), ""


def read_with_parameters(text: str, options: Options, parameters: Parameters) -> Reading:
    """Read a game from text in which values, and the quota or estate, may hold parameters."""
    if options.family == "assignment":
        raise InputError("An assignment game takes no parameters. Give its table of values.")
    if options.kind == "table" and (vote := _VOTE.fullmatch(text)):
        text, options = vote[2], replace(options, quota=vote[1])
    stand_ins = _StandIns(parameters, text, share=options.kind == "matrix")
    plain = options
    if options.kind == "amounts":  # an airport game keeps its amounts, and has no threshold to meet
        plain = replace(options, quota=None, estate=None, family="airport", cost=None)
    try:
        reading = read_text(stand_ins.text, plain)
    except InputError as error:
        raise InputError(stand_ins.restored(str(error))) from None
    game, numbers = _with_symbols(reading.game, stand_ins, parameters, options)
    stand_ins.expect_all_used()
    if options.cost not in (None, game.cost):
        raise InputError("With parameters, a family keeps its kind. Leave out --cost and --profit.")
    return replace(reading, game=game, numbers=numbers or reading.numbers)

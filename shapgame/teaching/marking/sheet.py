"""A sheet of working: every entry that was written, filed under its place."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from math import factorial
from numbers import Integral
from typing import Any

import sympy

from shapgame.errors import InputError, InputTypeError, ShapgameError
from shapgame.exact.numbers import Exact, divide
from shapgame.exact.weights import shapley_weight
from shapgame.games.coalitions import members
from shapgame.games.game import Game
from shapgame.games.parsing import Names
from shapgame.solutions.values.dividends import dividends
from shapgame.solutions.values.marginals import KnownWorths, Order, order_label, predecessors
from shapgame.solutions.values.shapley import shapley
from shapgame.teaching.marking.entries import READINGS, ZERO, Entry, Route, Written, as_written
from shapgame.wording import listed, quoted

SUBJECTS = (
    "worth", "marginal", "contribution", "weight", "term", "dividend", "share", "sum", "value",
    "total",
)  # fmt: skip


def _blank(given: Any) -> bool:
    return given is None or (isinstance(given, str) and not given.strip())


def _items(given: Any, name: str) -> Iterable[tuple[Any, Any]]:
    if given is not None and not hasattr(given, "items"):
        raise InputTypeError(f"{name} must be a mapping, not {quoted(given)}.")
    return () if given is None else given.items()


class Sheet:
    """`entries[subject][key]`, where keys hold player positions, masks and orders.

    `beliefs` maps a coalition that the writer misread to the value used and the entry to blame.
    """

    def __init__(self, game: Game, work: Mapping[str, Any]) -> None:
        self.game, self.v, self._names = game, KnownWorths(game), Names(game.players)
        self.beliefs: dict[int, tuple[Exact, Entry]] = {}
        self._given: dict[str, dict[Any, list[Any]]] = {subject: {} for subject in SUBJECTS}
        self._file(work)
        self.v.fetch(self._masks())
        self._scale = max(abs(x) if x.is_Rational else ZERO for x in self.v.values())
        self.entries: dict[str, dict[Any, Entry]] = {}
        for subject, given in self._given.items():
            self.entries[subject] = {key: self._entry(subject, key, given[key]) for key in given}

    def __iter__(self) -> Iterator[Entry]:
        return (v for part in self.entries.values() for e in part.values() for v in e.versions)

    def _put(self, subject: str, key: Any, given: Any) -> None:
        for one in given if isinstance(given, list | tuple) else [given]:
            if not _blank(one):
                self._given[subject].setdefault(key, []).append(one)

    def _order(self, key: Any) -> Order:
        game = self.game
        if isinstance(key, str):
            order = tuple(self._names.order(key))
        else:
            order = tuple(map(game.position, key if isinstance(key, tuple) else [key]))
        if sorted(order) != list(range(game.n)):
            raise InputError(
                f"The order {quoted(key)} must name each of {listed(game.players)} once."
            )
        return order

    def _mask(self, key: Any) -> int:
        return self._names.mask(key) if isinstance(key, str) else self.game.mask(key)

    def _by_player(self, given: Any, name: str) -> Iterable[tuple[int, Any]]:
        if given is None or hasattr(given, "items"):
            return [(self.game.position(player), x) for player, x in _items(given, name)]
        if isinstance(given, str | set | frozenset) or not isinstance(given, Iterable):
            raise InputTypeError(f"{name} must be a mapping or a sequence, not {quoted(given)}.")
        row = list(given)
        if len(row) != self.game.n:
            raise InputError(
                f"{name} has {len(row)} entries for the {self.game.n} players "
                f"{listed(self.game.players)}. Put None for a blank."
            )
        return enumerate(row)

    def _file_weights(self, weights: Any) -> None:
        items, n = list(_items(weights, "weights")), self.game.n
        digits = {key for key, _ in items if isinstance(key, str) and key.isdecimal()}
        # Sizes come as text from JSON, but "1" may also be a player and "12" a pair.
        sizes = {str(s) for s in range(n)}
        as_sizes = digits <= sizes and not digits <= set(map(str, self.game.players))
        for key, given in items:
            by_size = isinstance(key, Integral) or (as_sizes and key in digits)
            mask = None if by_size else self._mask(key)
            size = int(key) if mask is None else mask.bit_count()
            if not 0 <= size < n:
                raise InputError(
                    f"There is no weight for {quoted(key)}: the coalition that a player joins "
                    f"has 0 to {n - 1} members, without that player."
                )
            self._put("weight", (size, mask), given)

    def _file(self, work: Mapping[str, Any]) -> None:
        game = self.game
        for key, row in _items(work["marginals"], "marginals"):
            order = self._order(key)
            for i, given in self._by_player(row, f"The row {quoted(key)}"):
                self._put("marginal", (order, i), given)
        self._file_weights(work["weights"])
        for subject in ("worth", "dividend"):
            for key, given in _items(work[subject + "s"], subject + "s"):
                self._put(subject, self._mask(key), given)
        for subject in ("contribution", "term", "share"):
            for player, column in _items(work[subject + "s"], subject + "s"):
                i = game.position(player)
                for key, given in _items(column, f"The {subject}s of {player}"):
                    mask = self._mask(key)
                    if bool(mask >> i & 1) != (subject == "share"):
                        keyed = "hold" if subject == "share" else "are joined, and so lack"
                        raise InputError(
                            f"{player} has no {subject} for {game.label(mask)}: {subject}s are "
                            f"keyed by coalitions that {keyed} the player."
                        )
                    self._put(subject, (i, mask), given)
        for subject in ("sum", "value"):
            for i, given in self._by_player(work[subject + "s"], subject + "s"):
                self._put(subject, i, given)
        for key, given in _items(work["totals"], "totals"):
            self._put(
                "total", key if key in ("sums", "values", "weights") else self._order(key), given
            )

    def _masks(self) -> Iterator[int]:
        given = self._given
        yield from (0, (1 << self.game.n) - 1, *given["worth"])
        for order in {order for order, _ in given["marginal"]}:
            yield from predecessors(order)
        for i, joined in (*given["contribution"], *given["term"]):
            yield from (joined, joined | 1 << i)

    def _entry(self, subject: str, key: Any, given: list[Any]) -> Entry:
        try:
            writings = [as_written(one, self._scale, self.v.measured) for one in given]
        except ShapgameError as error:
            place = self.place(subject, key)
            raise type(error)(f"{place[0].upper()}{place[1:]}: {error}") from None
        return Entry.of(subject, key, writings, self._truth(subject, key, writings[0]))

    @cached_property
    def payoffs(self) -> list[Exact]:
        """The Shapley value."""
        return list(shapley(self.game).values())

    @cached_property
    def _dividends(self) -> Mapping[Any, Exact]:
        return dividends(self.game)

    def dividend(self, mask: int) -> Exact:
        """Return the dividend of a mask."""
        return self._dividends[self.game.coalition(mask)] if mask else ZERO

    def _truth(self, subject: str, key: Any, written: Written) -> Exact:
        n = self.game.n
        match subject:
            case "worth":
                return self.v[key]
            case "marginal" | "contribution":
                return self.v.marginal(*player_and_joined(subject, key))
            case "weight":
                return shapley_weight(key[0], n)
            case "term":
                return sympy.expand(shapley_weight(key[1].bit_count(), n) * self.v.marginal(*key))
            case "dividend":
                return self.dividend(key)
            case "share":
                return divide(self.dividend(key[1]), key[1].bit_count())
            case "sum":
                by_orders = sympy.expand(self.payoffs[key] * factorial(n))
                by_terms = self.column("term", key) and not self.column("marginal", key)
                return (
                    self.payoffs[key] if by_terms and not written.agrees(by_orders) else by_orders
                )
            case "value":
                return self.payoffs[key]
        if key == "weights":
            return sympy.S.One
        return (self.v[(1 << n) - 1] - self.v[0]) * (factorial(n) if key == "sums" else 1)

    def column(self, subject: str, i: int) -> list[Entry]:
        """Return a player's marginals, contributions, terms or shares."""
        side = 1 if subject == "marginal" else 0  # keys are (order, player) or (player, mask)
        return [entry for key, entry in self.entries[subject].items() if key[side] == i]

    def weights_for(self, joined: int) -> list[Entry]:
        """Return what was written as a coalition's weight, directly or for its size."""
        size, weights = joined.bit_count(), self.entries["weight"]
        entry = weights.get((size, joined)) or self.size_weights.get(size)
        return entry.versions if entry else []

    @cached_property
    def size_weights(self) -> dict[int, Entry]:
        """The weight written for each size, or else the one that all its coalitions were given."""
        sizes: dict[int, list[Entry]] = {}
        weights = self.entries["weight"]
        for (size, _), entry in weights.items():
            sizes.setdefault(size, []).append(entry)
        return {
            size: weights.get((size, None), group[0])
            for size, group in sizes.items()
            if (size, None) in weights or len({entry.value for entry in group}) == 1
        }

    def believed(self, mask: int) -> Exact:
        """Return a coalition's value as the writer read it."""
        return self.beliefs[mask][0] if mask in self.beliefs else self.v[mask]

    def readings(self, mask: int) -> list[Route]:
        """Return each value that the writer may have used for a coalition."""
        routes = [Route(self.v[mask], [])]
        if mask in self.beliefs:
            routes.append(Route(self.beliefs[mask][0], [self.beliefs[mask][1]]))
        if copy := self.entries["worth"].get(mask):
            routes += [Route(read(e), [e]) for e in copy.versions for read in READINGS]
        return routes

    def differences(self, i: int, joined: int) -> list[Route]:
        """Return each marginal contribution that the writer's coalition values give."""
        return [
            Route(after.value - before.value, [*after.sources, *before.sources])
            for after in self.readings(joined | 1 << i)
            for before in self.readings(joined)
        ]

    def place(self, subject: str, key: Any) -> str:
        """Name a place in the working."""
        players, label = self.game.players, self.game.label
        match subject:
            case "worth":
                return f"v({label(key)})"
            case "marginal":
                return f"the marginal of {players[key[1]]} in {order_label(key[0], players)}"
            case "weight":
                return f"the weight for {f'size {key[0]}' if key[1] is None else label(key[1])}"
            case "contribution" | "term" | "share":
                name = "marginal" if subject == "contribution" else subject
                return f"the {name} of {players[key[0]]} for {label(key[1])}"
            case "dividend":
                return f"the dividend of {label(key)}"
            case "sum" | "value":
                return f"the {subject} for {players[key]}"
        return f"the total of {f'the {key}' if isinstance(key, str) else order_label(key, players)}"

    def witness(self, subject: str, key: Any) -> Any:
        """Return a place as the caller would key it."""
        players = self.game.players
        match subject:
            case "worth" | "dividend":
                return frozenset(members(key, players))
            case "marginal":
                return self.witness("total", key[0]), players[key[1]]
            case "weight":
                return key[0] if key[1] is None else self.witness("worth", key[1])
            case "contribution" | "term" | "share":
                return players[key[0]], self.witness("worth", key[1])
            case "sum" | "value":
                return players[key]
        return key if isinstance(key, str) else tuple(players[i] for i in key)


def player_and_joined(subject: str, key: Any) -> tuple[int, int]:
    """Return the player, and the mask that they join, of a marginal, contribution or term."""
    if subject != "marginal":
        return key[0], key[1]
    order, i = key
    return i, sum(1 << j for j in order[: order.index(i)])

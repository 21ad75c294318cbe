"""Finding the players among a file's coalition labels."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from shapgame.errors import InputError
from shapgame.games import coalitions
from shapgame.games.coalitions import MAX_PLAYERS, Player, check_table_size
from shapgame.games.parsing import EMPTY, SEPARATORS, Names, layers, names_everyone
from shapgame.wording import listed, quoted

_PARTS = re.compile("|".join(map(re.escape, SEPARATORS)))
_INTEGER = re.compile(r"0|-?[1-9]\d{0,17}", re.ASCII)


class LabelReading(NamedTuple):
    """The players' names, in the order of their own rows, and each label's mask."""

    names: list[str]
    masks: list[int]


class LabelError(InputError):
    """A label that cannot be read; `index` says which."""

    index = 0


def _label_error(index: int, message: object) -> LabelError:
    error = LabelError(str(message))
    error.index = index
    return error


def parts(label: str) -> list[str]:
    """Return the pieces of a label between separators."""
    return [piece for part in _PARTS.split(layers(label)[-1]) if (piece := layers(part)[-1])]


def _is_bare(name: str) -> bool:
    """Whether text is a name as it stands. Brackets that it keeps in company are part of it."""
    return bool(name) and (layers(name) == [name] or name[0] in "<[$")


def _by_grand_coalition(labels: Sequence[str]) -> LabelReading | None:
    """Read a tidy file quickly: the longest label lists the players, and all others follow it."""
    forms = layers(max(labels, key=len))
    wrapper = forms[0].partition(forms[-1] or "\0")
    before, after = wrapper[0], wrapper[2]
    cores = (
        [label.removeprefix(before).removesuffix(after) for label in labels] if before else labels
    )
    spaced = (form for s in (*SEPARATORS, " ") for form in (f" {s} ", f"{s} ", s))
    for separator in (s for s in spaced if s in forms[-1]):
        names = forms[-1].split(separator)
        if len(names) > MAX_PLAYERS or not all(_is_bare(n) and n in cores for n in names):
            continue
        names = sorted(set(names), key=cores.index)
        bits, reader = {name: 1 << i for i, name in enumerate(names)}, Names(names)
        known, masks = {"": 0}, []
        try:
            for label, core in zip(labels, cores, strict=True):
                head, _, last = core.rpartition(separator)  # the head is mostly an earlier label
                mask, bit = known.get(head, -1), bits.get(last, -1)
                if mask < 0 or bit < 0 or mask & bit:
                    masks.append(reader.mask(label))
                else:
                    masks.append(known.setdefault(core, mask | bit))
        except InputError:
            return None
        return LabelReading(names, masks)
    return None


def _shortest_first(labels: Sequence[str], run_together: bool) -> LabelReading | None:
    """Take each label that is not made of shorter ones for a player. None if there are too many."""
    cores = [layers(label)[-1] for label in labels]

    def reserved(i: int) -> bool:
        return cores[i].casefold() in EMPTY or names_everyone(cores[i])

    rows: list[int] = []
    found: dict[int, list[int]] = {}
    reader = Names([], run_together)
    # "N" or "0" is a player if other labels are made of it, and else the grand or empty coalition.
    doubtful = [i for i in range(len(labels)) if reserved(i)]
    used = [i for i in doubtful if cores[i] and _is_used(cores[i], cores, run_together)]
    postponed = set(doubtful) - set(used)
    for i in sorted(range(len(labels)), key=lambda i: len(cores[i])):
        if i in postponed:
            continue
        try:
            order = reader.find(labels[i])
        except InputError as error:
            raise _label_error(i, error) from None
        if order is None or (i in used and cores[i] not in reader.players):
            if len(rows) > MAX_PLAYERS:
                return None
            order = [len(rows)]
            rows.append(i)
            reader = Names([cores[row] for row in rows], run_together)
        found[i] = order
    found.update((i, reader.order(labels[i])) for i in postponed)
    ranked = sorted(rows)
    bits = [1 << ranked.index(row) for row in rows]
    masks = [sum(map(bits.__getitem__, found[i])) for i in range(len(labels))]
    return LabelReading([cores[row] for row in ranked], masks)


def _is_used(word: str, cores: Sequence[str], run_together: bool) -> bool:
    known = set(cores)
    for core in cores:
        if word in core and core != word:
            pieces = parts(core)
            if len(pieces) > 1 and word in pieces:
                return True
            rest = core.replace(word, "", 1)
            if (run_together or rest != rest.strip()) and rest.strip() in known:
                return True
    return False


def read_labels(labels: Sequence[str]) -> LabelReading:
    """Find the players, who are the labels that are not made of others, and each label's mask.

    Examples
    --------
    >>> read_labels(["v(A)", "v(AB)", "v(B)", "v()"])
    LabelReading(names=['A', 'B'], masks=[1, 3, 2, 0])
    """
    reading = _by_grand_coalition(labels)
    if reading is None:
        reading = _shortest_first(labels, run_together=False)
        # Too many players for these rows: then "AB" is no player, but A with B.
        if reading is None or 1 << len(reading.names) >= 2 * len(labels):
            reading = _shortest_first(labels, run_together=True)
    if reading is None:
        singles = {label for label in labels[:10_000] if len(parts(label)) == 1}
        check_table_size(max(len(singles), MAX_PLAYERS + 1))
    assert reading is not None
    return reading


def check_players(reading: LabelReading) -> None:
    """Where the table has gaps, point to a supposed player that is really a mistyped coalition."""
    names = reading.names
    if len(names) > 1 and len(set(reading.masks) - {0}) == (1 << len(names)) - 1:
        return
    in_company = 0
    for mask in reading.masks:
        if mask.bit_count() > 1:
            in_company |= mask
    plain = [name for name in names if len(parts(name)) == 1]
    for i, name in enumerate(names):
        pieces, others = parts(name), [other for other in plain if other != name]
        unknown = [piece for piece in pieces if piece not in names]
        alone = not in_company >> i & 1
        if len(pieces) > 1 and unknown and (alone or len(unknown) < len(pieces)):
            message = f"{quoted(name)} names {quoted(unknown[0])}, which has no row of its own"
        elif alone and any(other in name for other in others):
            players = listed(
                [other for other in others if not any(o in other != o for o in others)]
            )
            message = f"{quoted(name)} is not made of the players {players}"
        elif alone and len(set(reading.masks) - {0}) == 1 << (len(names) - 1) > 2:
            partner = 1 if i == 0 else 0
            gap = coalitions.label(1 << i | 1 << partner, names)
            message = f"{quoted(name)} is in no coalition with the others, so {gap} is missing"
            raise _label_error(
                reading.masks.index(1 << i), f"{message}. If it is no player, remove it."
            )
        else:
            continue
        raise _label_error(
            reading.masks.index(1 << i),
            f"{message}. Check the spelling, and that each player alone has a value.",
        )


def typed_players(reading: LabelReading, labels: Sequence[str]) -> tuple[Player, ...]:
    """Return the players: integers if every name is one and none is in quotes."""
    if all(map(_INTEGER.fullmatch, reading.names)):
        own = labels[reading.masks.index(1)]
        if "'" not in own and '"' not in own:
            return tuple(map(int, reading.names))
    return tuple(reading.names)

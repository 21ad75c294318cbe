"""Which cell a number in somebody's table is, going by the words and keys around it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from shapgame.teaching.model.kinds import PLAYER, Kind
from shapgame.teaching.model.steps import Cell, Step

Keys: TypeAlias = tuple[tuple[Kind, Any], ...]


class Place(NamedTuple):
    """What surrounds a cell in a file.

    `column` and `row` are the names of the steps that its heading and its row's label may mean.
    `keys` come from the row, then from the heading. `owner` is the player whose working the table
    is, if any. `table` has the names and the kinds of key of all the table's columns.
    """

    column: tuple[str, ...] = ()
    row: tuple[str, ...] = ()
    keys: Keys = ()
    owner: Keys = ()
    table: frozenset[Any] = frozenset()


def key_for(kinds: Sequence[Kind], keys: Keys) -> tuple[Any, ...] | None:
    """Pick a value of each kind from some keys, in order; None if one is lacking."""
    left, key = list(keys), []
    for kind in kinds:
        found = next((pair for pair in left if pair[0] is kind), None)
        if found is None:
            return None
        left.remove(found)
        key.append(found[1])
    return tuple(key)


def _best(steps: Iterable[Step], keys: Keys) -> Cell | None:
    """Return the cell that uses the most keys; of equals, that of the first step."""
    cells = [Cell(s.name, key) for s in steps if (key := key_for(s.over, keys)) is not None]
    return max(cells, key=lambda cell: len(cell.key), default=None)


def locate(steps: Mapping[str, Step], answer: Sequence[str], place: Place) -> Cell | None:
    """Return the cell at a place, or None if the place does not say which it is."""
    if place.column and place.row:  # only a total is named by both
        named = place.column if "totals" in place.row else place.row
        summed = [steps[name] for name in named if name in steps and name != "totals"]
        summed = [step for step in summed if len(step.over) == 1]
        summed.sort(key=lambda step: (step.over[0] not in place.table, step.over[0] is not PLAYER))
        is_total = "totals" in (*place.column, *place.row)
        return Cell("totals", (summed[0].name,)) if summed and is_total else None
    if names := place.column or place.row:
        named_steps = [steps[name] for name in names if name in steps]
        return _best(named_steps, place.keys) or _best(named_steps, place.keys + place.owner)
    # Keys alone, as in `A = 6.5` or under a player's name, mean the answer or the last such step.
    fitting = [
        step for step in reversed(list(steps.values())) if len(step.over) == len(place.keys) > 0
    ]
    fitting = [step for step in fitting if step.name in answer or len(step.over) > 1]
    return _best(sorted(fitting, key=lambda step: step.name not in answer), place.keys)

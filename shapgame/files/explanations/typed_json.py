"""Cells, arrays and row labels as JSON that keeps their types. Nothing in it is ever evaluated.

Text, whole numbers, finite floats, truth values and None are themselves. Anything else is an
object with one member, which names its type: `{"date": "2024-02-29"}`.
"""

import datetime as dt
import math
from collections.abc import Callable
from decimal import Decimal
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

import numpy as np

from shapgame.errors import InputError, require
from shapgame.exact.vector import Array
from shapgame.models.class_names import is_a
from shapgame.wording import quoted

_COLLECTIONS = {"tuple": tuple, "list": list, "frozenset": frozenset}
_CELL_TYPES: dict[str, set[type]] = {"b": {bool}, "f": {int, float}, "U": {str}}


def _pandas() -> Any:
    return require("pandas", "This explanation")


def _zone(moment: dt.datetime) -> str | None:
    """Return the name of a time zone that has one, since an offset alone forgets summer time."""
    return getattr(moment.tzinfo, "key", getattr(moment.tzinfo, "zone", None))


def _pandas_to_json(cell: Any) -> dict[str, Any] | None:
    if is_a(cell, "pandas", "NAType", "NaTType"):
        return {"missing": "NA" if is_a(cell, "pandas", "NAType") else "NaT"}
    if is_a(cell, "pandas", "Timestamp"):
        return {"Timestamp": [cell.isoformat(), _zone(cell)]}
    if is_a(cell, "pandas", "Timedelta"):
        return {"Timedelta": cell.isoformat()}
    if is_a(cell, "pandas", "Period"):
        return {"Period": [cell.ordinal, cell.freqstr]}
    if is_a(cell, "pandas", "Interval"):
        return {"Interval": [cell_to_json(cell.left), cell_to_json(cell.right), cell.closed]}
    return None


def cell_to_json(cell: Any) -> Any:
    """Return one value of a feature, or one label, as plain data.

    Examples
    --------
    >>> cell_to_json((1.5, "a", float("nan")))
    {'tuple': [1.5, 'a', {'float': 'nan'}]}
    """
    if isinstance(cell, np.ndarray | np.datetime64 | np.timedelta64):
        return {"array": array_to_json(np.asarray(cell))}
    if isinstance(cell, np.generic):
        cell = cell.item()
    if isinstance(cell, float) and not math.isfinite(cell):
        return {"float": str(cell)}
    if cell is None or isinstance(cell, str | int | float):
        return cell
    if found := _pandas_to_json(cell):
        return found
    for name, kind in _COLLECTIONS.items():
        if isinstance(cell, kind):
            return {name: [cell_to_json(part) for part in cell]}
    if isinstance(cell, dt.datetime):
        return {"datetime": [cell.isoformat(), _zone(cell)]}
    if isinstance(cell, dt.date | dt.time):
        return {"date" if isinstance(cell, dt.date) else "time": cell.isoformat()}
    if isinstance(cell, dt.timedelta):
        return {"timedelta": [cell.days, cell.seconds, cell.microseconds]}
    if isinstance(cell, Decimal | UUID):
        return {"Decimal" if isinstance(cell, Decimal) else "UUID": str(cell)}
    if isinstance(cell, bytes):
        return {"bytes": cell.hex()}
    raise InputError(
        f"{quoted(cell)} is a {type(cell).__name__}, which a file cannot hold. Turn such values "
        "into text first, as in dataclasses.replace(e, data=e.data.astype(str))."
    )


def _in_zone(moment: Any, zone: str | None) -> Any:
    return moment if zone is None else moment.astimezone(ZoneInfo(zone))


def _timestamp(text: str, zone: str | None) -> Any:
    dt.datetime.fromisoformat(text)  # raises for 01/02/2024, at which pandas would guess
    return _in_zone(_pandas().Timestamp(text), zone)


_READERS: dict[str, Callable[[Any], Any]] = {
    "array": lambda item: array_from_json(item)[()],
    "float": float,
    "missing": lambda name: {"NA": _pandas().NA, "NaT": _pandas().NaT}[name],
    "Timestamp": lambda item: _timestamp(*item),
    "Timedelta": lambda text: _pandas().Timedelta(text),
    "Period": lambda item: _pandas().Period(ordinal=item[0], freq=item[1]),
    "Interval": lambda item: _pandas().Interval(*map(cell_from_json, item)),
    "datetime": lambda item: _in_zone(dt.datetime.fromisoformat(item[0]), item[1]),
    "date": dt.date.fromisoformat,
    "time": dt.time.fromisoformat,
    "timedelta": lambda item: dt.timedelta(*item),
    "Decimal": Decimal,
    "UUID": UUID,
    "bytes": bytes.fromhex,
}


def cell_from_json(item: Any) -> Any:
    """Undo `cell_to_json`."""
    if isinstance(item, list):
        raise InputError("a list stands where one value should")
    if not isinstance(item, dict):
        return item
    ((name, content),) = item.items()
    if name in _COLLECTIONS:
        return _COLLECTIONS[name](map(cell_from_json, content))
    if name not in _READERS:
        raise InputError(f"there is no type {quoted(name)}")
    return _READERS[name](content)


def array_to_json(array: Array | np.generic) -> dict[str, Any]:
    """Return an array as its dtype, its shape, and its cells in row-major order."""
    kind, flat = array.dtype.kind, array.ravel()
    if kind in "mM":
        cells = flat.astype(np.int64).tolist()
    elif kind in "biu" or (kind == "f" and np.isfinite(flat).all()):
        cells = flat.tolist()
    else:
        cells = [cell_to_json(cell) for cell in flat.tolist()]
    dtype = array.dtype.name if kind in "biufmM" else {"U": "str"}.get(kind, "object")
    return {"dtype": dtype, "shape": list(array.shape), "cells": cells}


def array_from_json(item: Any) -> Array:
    """Undo `array_to_json`."""
    dtype, cells = np.dtype(str(item["dtype"])), item["cells"]
    if dtype.kind not in "biufmMO" and item["dtype"] != "str":
        raise InputError(f"there is no dtype {quoted(item['dtype'])}")
    if len(cells) != math.prod(item["shape"]):
        raise InputError(f"{len(cells):,} cells do not fill the shape {item['shape']}")
    if dict in (kinds := set(map(type, cells))) or list in kinds:
        cells = [cell_from_json(cell) for cell in cells]
        kinds = set(map(type, cells))
    allowed = kinds if dtype.kind == "O" else _CELL_TYPES.get(dtype.kind, {int})
    if not kinds <= allowed:  # numpy would read null as NaN, and cut 1.5 to 1
        wrong = next(cell for cell in cells if type(cell) not in allowed)
        raise InputError(f"{quoted(wrong)} is not of the dtype {item['dtype']}")
    if dtype.kind == "O":
        return np.fromiter(cells, dtype=object, count=len(cells)).reshape(item["shape"])
    return np.array(cells, dtype=dtype).reshape(item["shape"])


def index_to_json(index: Any) -> list[dict[str, Any]]:
    """Return the labels of some rows: for each level, its name, its dtype and its labels."""
    index = index if is_a(index, "pandas", "Index") else _pandas().Index(index)
    levels = []
    for level in map(index.get_level_values, range(index.nlevels)):
        labels = [cell_to_json(label) for label in level]
        item = {"name": cell_to_json(level.name), "dtype": str(level.dtype), "labels": labels}
        if item["dtype"] == "category":
            item.update(categories=index_to_json(level.categories), ordered=level.ordered)
        levels.append(item)
    return levels


def index_from_json(items: Any) -> Any:
    """Undo `index_to_json`."""
    pandas, levels = _pandas(), []
    for item in items:
        dtype, name = item["dtype"], cell_from_json(item["name"])
        if dtype == "category":
            dtype = pandas.CategoricalDtype(index_from_json(item["categories"]), item["ordered"])
        labels = [cell_from_json(label) for label in item["labels"]]
        levels.append(pandas.Index(labels, dtype=dtype, name=name, tupleize_cols=False))
    return levels[0] if len(levels) == 1 else pandas.MultiIndex.from_arrays(levels)

"""An explanation in one JSON file, with its data, its labels and how it was made."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from shapgame.errors import InputError, InputTypeError, LimitError, MissingExtraError
from shapgame.files.disk import PathLike, naming, write_bytes
from shapgame.files.explanations.typed_json import (
    array_from_json,
    array_to_json,
    cell_from_json,
    cell_to_json,
    index_from_json,
    index_to_json,
)
from shapgame.models.explanation import Explanation
from shapgame.models.maskers.sources import ImageSource, TextSource
from shapgame.models.slicing import AXES
from shapgame.wording import listed, quoted

FORMAT, VERSION = "shapgame explanation", 1
MAX_BYTES = 2**30

_TEXTS = "method", "game", "output", "unit", "reason"
_COUNTS = "background_size", "sampled_from", "budget", "seed", "rest_size"
_NAMES = "axes", "feature_names", "output_names"
_ARRAYS = "base_values", "values", "stderr", "rest", "fidelity", "data"
_OPTIONAL = (
    "reason",
    "background_size",
    "sampled_from",
    "budget",
    "seed",
    "index",
    "rest",
    "fidelity",
)


def _source_to_json(source: TextSource | ImageSource) -> dict[str, Any]:
    if isinstance(source, TextSource):
        return {"text": source.text, "spans": source.spans}
    return {"image": array_to_json(source.image), "segments": array_to_json(source.segments)}


def _source_from_json(item: Any) -> TextSource | ImageSource:
    if "text" in item:
        spans = tuple((_count(start), _count(stop)) for start, stop in item["spans"])
        if not all(start < stop <= len(_text(item["text"])) for start, stop in spans):
            raise InputError("a word lies outside its text")
        return TextSource(_text(item["text"]), spans)
    image, segments = array_from_json(item["image"]), array_from_json(item["segments"])
    if segments.shape != image.shape[:2]:
        raise InputError("the segments do not fit their image")
    return ImageSource(image, segments)


def _text(item: Any) -> str:
    if not isinstance(item, str):
        raise InputError(f"{quoted(item)} is not text")
    return item


def _count(item: Any) -> int:
    if type(item) is not int or item < 0:
        raise InputError(f"{quoted(item)} is not a whole number")
    return item


def _each(convert: Callable[[Any], Any]) -> Callable[[Any], tuple[Any, ...]]:
    def convert_all(items: Any) -> tuple[Any, ...]:
        if not isinstance(items, list | tuple):
            raise InputError(f"{quoted(items)} is not a list")
        return tuple(map(convert, items))

    return convert_all


# Each attribute of an Explanation, with the way to write it and the way to read it.
_FIELDS: dict[str, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    **dict.fromkeys(_TEXTS, (str, _text)),
    **dict.fromkeys(_COUNTS, (int, _count)),
    **dict.fromkeys(_NAMES, (_each(cell_to_json), _each(cell_from_json))),
    "index": (index_to_json, index_from_json),
    **dict.fromkeys(_ARRAYS, (array_to_json, array_from_json)),
    "sources": (_each(_source_to_json), _each(_source_from_json)),
}


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise LimitError(
            f"An explanation's file may hold {MAX_BYTES >> 20:,} MiB, which is some 20 million "
            "values. Save runs of rows, such as e[:100_000], to files of their own."
        )


def _to_bytes(explanation: Explanation) -> bytes:
    _check_size(3 * 4 * explanation.values.size)  # a value, its error and its cell, at the least
    members = {"format": FORMAT, "version": VERSION}
    for name, (write, _) in _FIELDS.items():
        value = getattr(explanation, name)
        members[name] = None if value is None else write(value)
    lines = (f" {json.dumps(name)}: {json.dumps(item)}" for name, item in members.items())
    data = ("{\n" + ",\n".join(lines) + "\n}\n").encode("ascii")
    _check_size(len(data))
    return data


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        names = [name for name, _ in pairs]
        raise InputError(f"{quoted(max(names, key=names.count))} is given twice.")
    return members


def _parse(data: bytes) -> dict[str, Any]:
    """Return the members of a file in this format, but for the two that say so."""
    advice = "read_explanation opens the files that write_explanation makes."
    try:
        members = json.loads(data, object_pairs_hook=_unique)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not JSON, or is cut short ({error}). {advice}") from None
    if not isinstance(members, dict) or members.pop("format", None) != FORMAT:
        raise InputError(f'This file has no "format": "{FORMAT}". {advice}')
    if (version := members.pop("version", None)) != VERSION:
        raise InputError(
            f"This file has version {quoted(version)} of the format, and this shapgame reads "
            f"version {VERSION}. A later version needs a newer shapgame."
        )
    if unknown := [name for name in members if name not in _FIELDS]:
        raise InputError(f"An explanation has no {listed(unknown)}.")
    if absent := [n for n in _FIELDS if members.get(n) is None and n not in _OPTIONAL]:
        raise InputError(f"This file lacks {listed(absent)}.")
    return members


def _check_shapes(found: dict[str, Any]) -> None:
    """Refuse what an Explanation would broadcast, or would take on trust."""
    axes, shape = found["axes"], found["values"].shape
    if axes != tuple(axis for axis in AXES if axis in axes) or len(axes) != len(shape):
        raise InputError(f"The axes {listed(axes)} do not fit values of shape {shape}.")
    sizes = dict.fromkeys(AXES, 1) | dict(zip(axes, shape, strict=True))
    counted = {"feature_names": "player", "output_names": "output", "index": "row"}
    for name, axis in {**counted, "sources": "row"}.items():
        given = found.get(name)
        if given is not None and len(given) != sizes[axis] and (name in counted or given):
            raise InputError(f"{name} has {len(given):,} entries for {sizes[axis]:,} {axis}s.")
    wanted = tuple(sizes[axis] for axis in axes if axis != "player")
    if found["base_values"].shape != wanted:
        raise InputError(f"base_values must have shape {wanted}.")
    for name in _ARRAYS[:-1]:
        if name in found and found[name].dtype.kind != "f":
            raise InputError(f"{name} must hold floats.")


def _from_bytes(data: bytes) -> Explanation:
    found = {}
    for name, item in _parse(data).items():
        try:
            if item is not None:
                found[name] = _FIELDS[name][1](item)
        except (MissingExtraError, MemoryError):
            raise
        except Exception as error:  # each type's own parser has its own errors
            cause = f"it lacks {error}" if type(error) is KeyError else str(error).rstrip(".")
            raise InputError(f'"{name}" is damaged: {cause}.') from None
    _check_shapes(found)
    return Explanation(**found)


def write_explanation(explanation: Explanation, path: PathLike) -> None:
    """Save an explanation, with its data, its labels, its errors and how it was made.

    The file is JSON, whatever its name. It holds no pickle and no model, and every number comes
    back to the last bit. A file that is there already is replaced only once the new one is whole.

    Parameters
    ----------
    explanation : Explanation
        A result of `explain` or `lime`, or a slice of one.
    path : str or path
        Where to save it.

    Returns
    -------
    None

    References
    ----------
    Bray, T. (2017). The JavaScript Object Notation (JSON) data interchange format. *RFC 8259*.

    Examples
    --------
    >>> import shapgame as sg
    >>> import pathlib, tempfile
    >>> e = sg.explain(lambda rows: rows.prod(axis=1), [2, 3], background=[0, 0])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     sg.write_explanation(e, path := pathlib.Path(folder, "why.json"))
    ...     print(path.read_text().splitlines()[1])
     "format": "shapgame explanation",
    """
    if not isinstance(explanation, Explanation):
        raise InputTypeError(
            f"write_explanation takes an Explanation and then a path, not "
            f"{type(explanation).__name__}."
        )
    with naming(path):
        write_bytes(path, _to_bytes(explanation))


def read_explanation(path: PathLike) -> Explanation:
    """Open an explanation that `write_explanation` saved. Nothing in the file is run.

    Parameters
    ----------
    path : str or path
        The file.

    Returns
    -------
    Explanation
        As it was saved, ready to print, slice, plot and check. The model is not needed.

    References
    ----------
    Bray, T. (2017). The JavaScript Object Notation (JSON) data interchange format. *RFC 8259*.

    Examples
    --------
    >>> import shapgame as sg
    >>> import pathlib, tempfile
    >>> e = sg.explain(lambda rows: rows.prod(axis=1), [2, 3], background=[0, 0])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     sg.write_explanation(e, path := pathlib.Path(folder, "why.json"))
    ...     sg.read_explanation(path).values
    array([[3., 3.]])
    """
    with naming(path):
        _check_size(Path(path).stat().st_size)
        return _from_bytes(Path(path).read_bytes())

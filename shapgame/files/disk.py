"""Bytes from and to disk, within limits and without losing the old file."""

import os
import shutil
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from shapgame.errors import (
    FileError,
    InputError,
    InputTypeError,
    LimitError,
    MissingFileError,
    ShapgameError,
)

PathLike: TypeAlias = str | os.PathLike[str]

MAX_BYTES = 256 * 2**20
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp932"]


def check_size(size: int, what: str) -> None:
    """Refuse more bytes than a game file may hold."""
    if size > MAX_BYTES:
        raise LimitError(
            f"{what} is past the limit of {MAX_BYTES >> 20} MiB. Keep a table this large in a "
            "numpy array, and use Game.from_array."
        )


@contextmanager
def naming(path: PathLike) -> Iterator[None]:
    """Put the file's name before any message, and make a system error one of ours."""
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(
            f"Expected a path, not {type(path).__name__}. For text, use parse_game."
        )
    name = "standard input" if path == "-" else os.fspath(path)
    try:
        yield
    except ShapgameError as error:
        raise type(error)(f"{name}: {error}") from None
    except OSError as error:
        kind = MissingFileError if isinstance(error, FileNotFoundError) else FileError
        raise kind(f"{name}: {error.strerror or error}.") from None


def read_bytes(path: PathLike) -> bytes:
    """Read a file, or standard input for "-"."""
    if path == "-":
        data = sys.stdin.buffer.read(MAX_BYTES + 1)
    else:
        size = os.stat(path).st_size
        check_size(size, "The file")
        with open(path, "rb") as file:
            data = file.read(size or MAX_BYTES + 1)  # a pipe has no size
    check_size(len(data), "The input")
    return data


def decode(data: bytes) -> str:
    """Turn a text file's bytes into text."""
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, enable_fallback=False)
    if not matches:
        raise InputError("This is not a text file. Save it as CSV in UTF-8, or as .xlsx.")
    # The library ranks by how much the result looks like prose, which a table of symbols does not.
    return str(min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset))


def write_bytes(path: PathLike, data: bytes) -> None:
    """Replace a file in one step, so that a failure leaves the old one whole."""
    target = Path(path).resolve()  # write through a link, not over it
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with open(draft, "xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)
